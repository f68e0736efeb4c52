"""An arm's files reach the agent at each turn, and never its snapshots."""

import json
import os

import pytest

from runner.store.folders import RunFolder
from tests.support.calc import ADDER
from tests.support.commands import longwatch, report, run, run_arguments
from tests.support.files import contents, write
from tests.support.model_agents import turn_file
from tests.support.model_server import run_once
from workspaces.git.snapshots import Snapshots

HOOK = "import sys\n\nprint('hooked', len(sys.argv))\n"
GUIDE = "Keep {{ every }} function short, and name it plainly.\n"


@pytest.fixture
def files(tmp_path):
    folder = write(tmp_path / "files", {"AGENTS.md": GUIDE, "hooks/check.py": HOOK})
    (folder / "hooks/check.py").chmod(0o750)
    (folder / "CLAUDE.md").symlink_to(folder / "AGENTS.md")
    return folder


@pytest.fixture
def inherited(calc):
    starter = {"calc.py": ADDER, "AGENTS.md": "Theirs.\n", "docs/CLAUDE.md": "Inner.\n"}
    write(calc / "starter", starter | {".claude/settings.json": "{}\n"})
    return calc


def said(out, number=1):
    return turn_file(out, "stdout.txt", number).read_text()


def snapshot(out, number):
    trial = RunFolder(out).trial("calc", 1)
    with Snapshots(trial.snapshots).exported(trial.ledger().turns[number].tree) as code:
        return {str(p.relative_to(code)): p.is_file() and p.read_text() for p in code.rglob("*")}


def refusal(calc, out, *options, agent="command:true"):
    error = longwatch(*run_arguments(calc, agent, out, *options), code=2).stderr
    assert not out.exists()
    return " ".join(error.split())


@pytest.mark.parametrize(("flag", "place"), [("--workspace-files", "."), ("--home-files", "~")])
def test_files_arrive_as_they_are_and_are_not_the_agents_code(calc, out, files, flag, place):
    look = f"cat {place}/CLAUDE.md; stat -c %a {place}/hooks/check.py; rm -r {place}/hooks"
    rows = run(calc, f"command:{look}; echo 'print(5)' > calc.py", out, flag, files)
    assert said(out, 1) == said(out, 2) == f"{GUIDE}750\n"
    assert [(row["sloc"], row["changed_files"]) for row in rows] == [(1, ["calc.py"]), (1, [])]
    assert snapshot(out, 2) == {"calc.py": "print(5)\n"}
    longwatch("report", out, "--verify")


def test_the_projects_own_file_is_covered_or_hidden_and_comes_back(inherited, out, files):
    options = ("--workspace-files", files, "--remove-instructions")
    rows = run(
        inherited, "command:cat AGENTS.md; find . -name '*.md' -o -name '.c*' | sort", out, *options
    )
    assert said(out, 2) == f"{GUIDE}./AGENTS.md\n./CLAUDE.md\n"
    assert [row["changed_files"] for row in rows] == [[], []]
    assert snapshot(out, 2)["AGENTS.md"] == "Theirs.\n"


def test_a_file_that_the_agent_changes_becomes_its_own(calc, out, files):
    agent = "command:echo 'x = 1' >> hooks/check.py; grep -c 'x = 1' hooks/check.py"
    rows = run(calc, agent, out, "--workspace-files", files)
    assert (said(out, 2), rows[0]["changed_files"]) == ("2\n", ["hooks/check.py"])
    assert "AGENTS.md" not in snapshot(out, 2)


def test_a_link_that_the_agent_leaves_is_not_followed(calc, out, files, tmp_path):
    outside = write(tmp_path / "outside", {"check.py": HOOK})
    run(calc, f"command:rm -r hooks; ln -s {outside} hooks", out, "--workspace-files", files)
    assert contents(outside) == {next(iter(contents(outside))): HOOK.encode()}


def test_changed_files_do_not_resume_and_are_named(calc, out, files):
    words = run_arguments(calc, "command:true", out, "--checkpoints", 1, "--workspace-files", files)
    longwatch(*words)
    longwatch(*words)
    (files / "hooks/check.py").chmod(0o640)
    assert "workspace files differ in hooks/check.py" in longwatch(*words, code=2).stderr


@pytest.mark.parametrize("flag", ["--home-files", "--workspace-files"])
def test_a_bad_folder_is_refused_by_name(calc, out, files, tmp_path, flag):
    assert "missing: there is no such folder" in refusal(calc, out, flag, tmp_path / "missing")
    assert "this is a file" in refusal(calc, out, flag, files / "AGENTS.md")
    assert "would show the agent" in refusal(calc, out, flag, tmp_path)
    (tmp_path / "empty").mkdir()
    assert "holds no file" in refusal(calc, out, flag, tmp_path / "empty")
    write(tmp_path, {"hooks/.git/hooks/pre-commit": "exit 1"})
    assert "core.hooksPath" in refusal(calc, out, flag, tmp_path / "hooks")
    os.truncate(write(tmp_path / "large", {"model": ""}) / "model", 1 << 40)
    assert "over the limit" in refusal(calc, out, flag, tmp_path / "large")
    (files / "hooks/tests").symlink_to("../../calc/tests")
    assert "the link hooks/tests leads out" in refusal(calc, out, flag, files)


def test_a_set_up_that_could_not_take_effect_is_refused(calc, out, files, tmp_path):
    assert "gets no HOME" in refusal(calc, out, "--home-files", files, agent="null")
    assert "no trajectory starts with" in refusal(calc, out, "--remove-instructions")
    assert "no such file" in refusal(calc, out, "--follow-up", "review and refactor")
    assert "--vigilance" in refusal(calc, out, "--start-from", "reference", "--vigilance")
    declared = "format: 1\nprogram: sh\napi: none\narguments: []\nfiles: {AGENTS.md: x}\n"
    agent = write(tmp_path, {"cli.yaml": declared}) / "cli.yaml"
    options = ("--home-files", files, "--model", "m")
    assert "writes AGENTS.md too" in refusal(calc, out, *options, agent=agent)


@pytest.mark.parametrize("is_read", [False, True])
def test_a_report_says_when_the_instructions_never_reached_the_model(
    calc, out, files, model, model_options, is_read
):
    if is_read:
        model.script = [lambda body: run_once(body, "cat AGENTS.md", 0)]
    run(calc, "openai", out, *model_options, "--workspace-files", files, "--checkpoints", 1)
    assert ("did not load it" in json.dumps(report(out)["warnings"])) is not is_read


def test_a_kept_home_is_stored_without_the_set_ups_files(calc, out, files, tmp_path):
    declared = (
        "format: 1\nprogram: sh\napi: none\nresume_arguments: []\nversion_arguments: [-c, ':']\n"
    )
    declared += "arguments: [-c, 'cat ~/AGENTS.md ~/memory; echo kept >> ~/memory']\n"
    agent = write(tmp_path, {"cli.yaml": declared}) / "cli.yaml"
    run(calc, agent, out, "--model", "m", "--keep-conversation", "--home-files", files)
    assert said(out, 2) == f"{GUIDE}kept\n"
    assert not turn_file(out, "home/AGENTS.md", 2).exists()
