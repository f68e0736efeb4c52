"""The gate as CI and a commit hook call it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.commands import COMMAND, longwatch
from tests.support.files import ROOT, contents, write
from tests.support.gates import branch_of, gate, violated
from tests.support.repositories import Repo, tangle

ODD = "src/a, b%.py"
WAIVER = '[[waivers]]\npath = "waived.py"\nreason = "Old {0} [x](y)\\n::stop-commands::z"\n'


@pytest.fixture
def branch(tmp_path):
    repo = branch_of(tmp_path / "repo", {"longwatch.toml": WAIVER})
    repo.commit({ODD: "x = 1\n" + tangle("new", 14), "waived.py": tangle("kept", 13)})
    return repo


def clone(repo, *options):
    folder = repo.path.with_name("clone")
    repo.git("clone", "-q", "-b", "topic", *options, f"file://{repo.path}", folder)
    return folder


@pytest.mark.parametrize(
    ("options", "env"),
    [
        ((), {"GITHUB_BASE_REF": ""}),
        (("--base", "main"), {"GITHUB_BASE_REF": "other"}),
        ((), {"GITHUB_BASE_REF": "main"}),
        ((), {"SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/main"}),
    ],
)
def test_the_base_is_found_where_only_origin_has_it(branch, options, env):
    done = longwatch("gate", *options, "--format", "json", cwd=clone(branch), env=env, code=1)
    assert json.loads(done.stdout)["base_name"] == "origin/main"


def test_a_target_that_is_missing_is_never_replaced_by_main(branch):
    done = longwatch("gate", branch.path, env={"GITHUB_BASE_REF": "release"}, code=2)
    assert "no commit 'release'" in done.stderr
    fork = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": branch.git("rev-parse", "HEAD~")}
    longwatch("gate", branch.path, env=fork | {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "x"}, code=1)


@pytest.mark.parametrize("options", [(), ("--no-single-branch",)])
def test_a_shallow_clone_is_told_how_to_fetch(branch, options):
    said = longwatch("gate", clone(branch, "--depth=1", *options), code=2).stderr
    assert "fetch-depth: 0" in said


def test_staged_reads_the_index_alone_and_writes_nothing(tmp_path):
    repo = branch_of(tmp_path)
    write(repo.path, {"c.py": tangle("new", 14)})
    gate(repo, "--staged", code=0)
    repo.git("add", "c.py")
    repo.git("mv", "a.py", "moved.py")
    write(repo.path, {"c.py": "x = 1\n"})
    before = contents(repo.path)
    assert violated(gate(repo, "--staged", code=1)) == [("over-threshold", "new")]
    assert contents(repo.path) == before
    assert "Leave out" in longwatch("gate", repo.path, "--staged", "--base=main", code=2).stderr


def test_staged_checks_a_first_commit_and_not_what_a_merge_brings(tmp_path):
    first = Repo(tmp_path / "first")
    gate(first, "--staged", code=0)
    write(first.path, {"a.py": tangle()})
    first.git("add", "-A")
    gate(first, "--staged", code=1)
    repo = branch_of(tmp_path / "merging")
    repo.git("merge", "--no-commit", "--no-ff", "main")
    assert "A merge is staged" in gate(repo, "--staged", code=0)["warnings"][0]


@pytest.mark.parametrize("how", [["--all"], ["b.py"]])
def test_the_hook_sees_the_index_that_git_makes_for_one_commit(how, tmp_path):
    repo = branch_of(tmp_path)
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    write(repo.path, {".git/hooks/pre-commit": f"#!/bin/sh\n{hook['entry']}\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    env = os.environ | {"PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}"}

    def commit(branches):
        write(repo.path, {"b.py": tangle("growing", branches)})
        git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-m."]
        return subprocess.run([*git, *how], cwd=repo.path, env=env, capture_output=True, text=True)

    refused = commit(30)
    assert (refused.returncode, "growing rises" in refused.stderr) == (1, True)
    assert commit(12).returncode == 0


def report(repo, form, *options):
    return longwatch("gate", repo.path, "--format", form, *options, code=1).stdout


def test_sarif_has_each_place_from_the_top_and_suppresses_what_is_waived(branch):
    [run] = json.loads(report(branch, "sarif"))["runs"]
    failing, waived = run["results"]
    assert failing["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a%2C%20b%25.py", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 2, "endLine": 16},
    }
    assert failing["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert (failing["level"], failing["suppressions"]) == ("error", [])
    assert waived["suppressions"][0]["justification"].startswith("Old {0}")
    assert r"Old {{0}} \[x\](y)" in waived["message"]["text"]
    [run] = json.loads(report(branch, "sarif", "--path", "src"))["runs"]
    assert run["results"] == [failing]


def test_githubs_annotations_hold_no_command_but_ours(branch):
    failing, waived, verdict = report(branch, "github").splitlines()
    assert failing == (
        "::error file=src/a%2C b%25.py,line=2,endLine=16,title=Longwatch%3A over-threshold::"
        "new is new, with complexity 15, above 10."
    )
    assert waived.startswith("::notice file=waived.py")
    assert verdict == "::error title=Longwatch::The branch is past your limits."


def test_gitlabs_fingerprints_differ_and_stay_when_lines_move(branch):
    before = json.loads(report(branch, "gitlab"))
    branch.commit({ODD: tangle("new", 14)})
    after = json.loads(report(branch, "gitlab"))
    assert [each["severity"] for each in before] == ["major", "info"]
    assert after[0]["location"] == {"path": ODD, "lines": {"begin": 1, "end": 15}}
    assert len({each["fingerprint"] for each in before + after}) == 2


def test_a_failed_figure_and_an_unread_change_are_never_an_empty_report(tmp_path):
    repo = branch_of(tmp_path)
    repo.commit({"a.py": tangle("old")})
    [issue] = json.loads(report(repo, "gitlab", "--max-sound-share-fall", 0))
    assert (issue["check_name"], issue["location"]["path"]) == ("longwatch/figure", "a.py")
    repo.commit({"a.py": "def (:\n"})
    [run] = json.loads(longwatch("gate", repo.path, "--format", "sarif", code=3).stdout)["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False
    assert [each["ruleId"] for each in run["results"]] == ["not-measured"]


def test_the_action_deepens_a_shallow_clone_and_reports_three_ways(branch, tmp_path):
    folder = clone(branch, "--depth=1")
    (tmp_path / "longwatch/bin").mkdir(parents=True)
    (tmp_path / "longwatch/bin/longwatch").symlink_to(COMMAND)
    env = {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    env |= {"GITHUB_BASE_REF": "main", "BASE": "", "FOLDER": "", "SARIF": "gate.sarif"}
    _, *steps = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))["runs"]["steps"]
    shell = ["bash", "-eo", "pipefail", "-c"]
    fetched, checked = (
        subprocess.run([*shell, s["run"]], cwd=folder, env=os.environ | env, capture_output=True)
        for s in steps
    )
    assert (fetched.returncode, checked.returncode) == (0, 1)
    assert checked.stdout.startswith(b"::error file=src/")
    assert "past your limits" in (tmp_path / "summary").read_text()
    assert len(json.loads((folder / "gate.sarif").read_bytes())["runs"][0]["results"]) == 2
