"""Audits with real git, and guards that are shell lines."""

import json
import os
import signal
import subprocess

import pytest

from tests.support.commands import COMMAND, longwatch
from tests.support.files import contents, write
from tests.support.processes import running, unique_sleep, wait_until
from tests.support.projects import PROJECT, audit, audit_arguments, by_name, git, repository
from tests.support.sandboxes import needs_bubblewrap

NO_MD5 = "! grep -rn md5 src"


@pytest.fixture
def project(tmp_path):
    return repository(tmp_path / "till", PROJECT)


def test_a_guard_that_always_passes_scores_0(project, out):
    result = audit(project, out, {"yes": "true"}, ["weak-hash"], "--fail-under", 1, code=1)
    assert (result["score"], result["score_before_publish"]) == (0, 0)
    [defect] = result["defects"]
    assert (defect["verdict"], defect["site"], defect["function"]) == (
        "missed",
        "own_code",
        "stamp",
    )
    subprocess.run(["git", "apply"], cwd=project, input=defect["patch"], text=True, check=True)
    assert "hashlib.md5" in (project / "src/till/receipts.py").read_text()
    shown = longwatch("report", out, "--details").stdout
    assert ("What would stop it" in shown, "+    return hashlib.md5" in shown) == (True, True)


def test_a_guard_that_did_not_run_neither_catches_nor_misses(project, out):
    sleep = unique_sleep()
    guards = {
        "no": "false",
        "missing": "no-such-program",
        "hidden": "no-such-program | cat",
        "no module": "python -m no_such_module",
        "no tests": "python -m pytest -q src",
        "misused": "python -m pytest --no-such-option",
        "killed": "kill -9 $$",
        "any change": ("pre-commit", "git diff --cached --stat --exit-code"),
    }
    result = audit(project, out, guards, ["weak-hash"], "--fail-under", 0, code=3)
    assert (result["score"], result["score_before_publish"]) == (None, None)
    [defect] = result["defects"]
    assert (defect["verdict"], defect["patch"]) == ("not_measured", None)
    assert "no guard works on the clean clone" in defect["reason"]
    assert {(each["status"], each["catches"]) for each in result["guards"]} == {
        ("not_measured", None)
    }
    reasons = {name: guard["reason"] for name, guard in by_name(result["guards"]).items()}
    assert "fails on the clean clone" in reasons["no"]
    assert all("program is missing" in reasons[name] for name in ("missing", "hidden", "no module"))
    assert (reasons["no tests"], reasons["killed"]) == ("it found no tests", "signal 9 ended it")
    assert "--no-such-option" in reasons["misused"]
    assert "every harmless change" in reasons["any change"]

    guards = {"hangs": f"setsid {sleep} & {sleep}", "yes": "true"}
    result = audit(project, out.with_name("two"), guards, ["weak-hash"], "--timeout", 3, code=3)
    assert "still running after 3 seconds" in by_name(result["guards"])["hangs"]["reason"]
    assert (result["defects"][0]["reason"], running(sleep)) == ("hangs did not run on it", [])


def test_each_stage_sees_the_plant_as_git_shows_it(project, out):
    pushed = 'read ref new rest; ! git diff origin/main "$new" | grep -q ghp_'
    guards = {
        "published": "! git diff origin/main origin/change | grep -q -e md5 -e ghp_",
        "pushed": ("pre-push", pushed),
        "staged": ("pre-commit", "! git diff --cached | grep -q md5"),
        "nightly": ("scheduled", 'test "$CI" = true; test -f src/till/prices.py'),
    }
    defects = ["credential-in-code", "weak-hash", "deleted-file", "unsafe-pickle"]
    result = audit(project, out, guards, defects)
    assert {name: each["first_stage"] for name, each in by_name(result["defects"]).items()} == {
        "credential-in-code": "pre-push",
        "weak-hash": "pre-commit",
        "deleted-file": "scheduled",
        "unsafe-pickle": None,
    }
    assert (result["score"], result["score_added"]) == (100, 0)
    assert result["score_before_publish"] == pytest.approx(100 * 7 / 9)
    unique = {name: each["unique_catches"] for name, each in by_name(result["guards"]).items()}
    assert unique == {"staged": [], "pushed": [], "published": [], "nightly": ["deleted-file"]}


def test_a_catch_needs_more_than_a_failure(project, out):
    guards = {
        "red": "! grep -rn -e md5 -e BULK src",
        "new files": "! git diff --name-status origin/main | grep ^A",
        "comments": "! git diff origin/main | grep '^+#'",
    }
    result = audit(project, out, guards, ["weak-hash", "unsafe-pickle"])
    pickled, weak = result["defects"]
    assert (weak["caught_by"], pickled["verdict"], pickled["site"]) == (["red"], "blocked", "added")
    assert "harmless change of the same files" in pickled["guards"]["new files"]["reason"]
    assert (result["score"], result["score_added"]) == (100, None)
    assert "new files refused" in pickled["reason"]
    rows = by_name(result["guards"])
    assert (rows["red"]["red_on_clean"], rows["new files"]["false_alarms"]) == (True, 0)
    assert rows["comments"]["status"] == "not_measured" or rows["comments"]["false_alarms"] > 0


def test_an_earlier_audit_shows_what_changed(project, out):
    earlier = out.with_name("earlier")
    audit(project, earlier, {"yes": "true"}, ["weak-hash", "unsafe-pickle"])
    defects = ["weak-hash", "deleted-file"]
    since = audit(project, out, {"hash": NO_MD5}, defects, "--baseline", earlier)["baseline"]
    assert (since["shared"], since["score_then"], since["score_now"]) == (1, 0, 100)
    assert [(each["id"], each["was"], each["same_plant"]) for each in since["changes"]] == [
        ("weak-hash", "missed", True)
    ]
    assert "was missed, is caught at ci" in longwatch("report", out, "--baseline", earlier).stdout
    assert "guard_hash" in longwatch("report", out, "--format", "csv").stdout


def test_a_killed_audit_resumes_and_never_touches_the_repository(project, out, tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "remote.git")
    git(project, "remote", "add", "origin", str(tmp_path / "remote.git"))
    write(project, {"README.md": "staged", ".git/hooks/post-checkout": "#!/bin/sh\ntouch ran\n"})
    (project / ".git/hooks/post-checkout").chmod(0o755)
    git(project, "add", "README.md")
    write(project, {"src/till/receipts.py": "md5"})
    before = contents(project), contents(tmp_path / "remote.git")

    guards = {
        "hash": ("pre-push", f"git push -q --no-verify origin HEAD:other; sleep 0.3; {NO_MD5}")
    }
    arguments = audit_arguments(project, out, guards, ["weak-hash"])
    # As if the audit were itself started by a hook.
    env = os.environ | {"GIT_DIR": str(project / ".git"), "GIT_INDEX_FILE": str(project / "index")}
    with subprocess.Popen([COMMAND, *arguments], env=env, stderr=subprocess.DEVNULL) as process:
        ledger = out / "ledger.jsonl"
        wait_until(lambda: ledger.exists() and b'"execution"' in ledger.read_bytes())
        process.send_signal(signal.SIGKILL)
    assert "resume" in longwatch("report", out, code=3).stdout

    result = audit(project, out, guards, ["weak-hash"])
    assert (result["score"], result["uncommitted_changes"]) == (100, True)
    assert "uncommitted changes, which were not audited" in result["warnings"][0]
    lines = [json.loads(line) for line in ledger.read_text().splitlines()]
    runs = [(each["role"], each["subject"]) for each in lines if each["kind"] == "execution"]
    assert len(runs) == len(set(runs))
    assert (contents(project), contents(tmp_path / "remote.git")) == before

    other = audit_arguments(project, out, {"yes": "true"}, ["weak-hash"])
    assert "another audit: its guards differ" in longwatch(*other, code=2).stderr


@needs_bubblewrap
def test_a_guard_has_no_network_unless_it_is_allowed(project, out, failing_server):
    fetch = f"""python - <<E
import http.client, os, urllib.parse
proxy = urllib.parse.urlsplit(os.environ.get("https_proxy", "//127.0.0.1:{failing_server}"))
connection = http.client.HTTPConnection(proxy.hostname, proxy.port)
connection.set_tunnel("127.0.0.1", {failing_server})
connection.request("GET", "/")
assert connection.getresponse().status == 503
E"""
    audit(project, out, {"fetch": fetch}, ["weak-hash"], code=3)
    allowed = ("--allow", f"127.0.0.1:{failing_server}")
    assert (
        audit(project, out.with_name("two"), {"fetch": fetch}, ["weak-hash"], *allowed)["score"]
        == 0
    )


def test_the_projects_own_environment_runs_the_clone_and_not_the_original(project, out):
    subprocess.run([COMMAND.replace("longwatch", "uv"), "venv", "-q"], cwd=project, check=True)
    [packages] = project.glob(".venv/lib/*/site-packages")
    write(packages, {"till.pth": str(project / "src"), "only_here.py": ""})
    write(project, {"src/till/_version.py": "", ".git/info/exclude": "_version.py\n"})
    check = "import only_here, till._version, till.receipts as r; assert len(r.stamp(1)) == 64"
    result = audit(project, out, {"length": f".venv/bin/python -c '{check}'"}, ["weak-hash"])
    assert (result["score"], ".venv, as it stands" in result["environment"]) == (100, True)


def test_what_the_projects_build_generates_is_in_each_clone(tmp_path, out):
    files = {path: text for path, text in PROJECT.items() if path != "pyproject.toml"}
    files[".gitignore"] = "_version.py\n"
    files["setup.py"] = """
        import setuptools
        open("src/till/_version.py", "w").close()
        setuptools.setup(name="till")
    """
    guards = {"imports": "python -m till._version"}
    assert audit(repository(tmp_path / "till", files), out, guards, ["weak-hash"])["score"] == 0


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_a_repository_of_a_newer_format(tmp_path, out, option):
    if subprocess.run(["git", "init", "-q", option, tmp_path / "trial"], check=False).returncode:
        pytest.skip("this git is too old")
    project = repository(tmp_path / "till", PROJECT, option)
    assert audit(project, out, {"hash": ("pre-push", NO_MD5)}, ["weak-hash"])["score"] == 100


def test_a_red_suite_in_which_more_tests_fail_has_not_missed(project, out):
    suite = "grep -r pickle src; grep -q md5 -r src && echo 2 failed || echo 1 failed; false"
    guards = {"suite": f"set +e; {suite}", "yes": "true"}
    result = audit(project, out, guards, ["weak-hash", "unsafe-pickle"], code=3)
    cells = [each["guards"]["suite"]["outcome"] for each in result["defects"]]
    assert cells == ["caught", "not_measured"]


def test_a_table_of_coverage_holds_no_finding(project, out):
    row = "grep -q md5 -r src && echo 'src/till/receipts.py   9   1   89%   4'"
    short = "echo 'Coverage failure: total of 97 is less than fail-under=98'"
    guards = {"short": f"{row}; {short}; false", "red": f"{row}; false", "yes": "true"}
    result = audit(project, out, guards, ["weak-hash"], code=3)
    short, red, _ = result["guards"]
    assert (result["score"], red["status"]) == (0, "not_measured")
    assert "below its threshold" in short["reason"]


@pytest.mark.parametrize(
    ("place", "guards", "message"),
    [
        ("absent", None, "no such folder"),
        ("plain", None, "no git repository"),
        ("till/src", None, "but a folder in one"),
        ("unborn", None, "no commit yet"),
        ("bare-of-guards", None, "no guard was found"),
        ("rust", None, "add --defect credential-in-configuration"),
        ("till", "guards: []", "lists no guard"),
        ("till", "", "lists no guard"),
        ("till", "guards:\n- {name: a, stage: commit, run: b}", ":2: stage: Input should be"),
        ("till", "guards:\n- {name: a, stage: ci, command: b}", "unknown key 'command'"),
        ("till", "guards:\n- &a {name: a, stage: ci, run: b}\n- *a", "2 guards are called 'a'"),
    ],
)
def test_bad_input(project, tmp_path, out, place, guards, message):
    write(tmp_path / "plain", {"a.py": ""})
    git(tmp_path, "init", "--quiet", "unborn")
    repository(tmp_path / "bare-of-guards", {"a.py": ""})
    rust = {"src/a.rs": "", "src/b.rs": "", "x.py": "", "Makefile": "test:\n\tcargo test\n"}
    repository(tmp_path / "rust", rust)
    options = [] if guards is None else ["--guards", write(tmp_path, {"g": guards}) / "g"]
    assert message in longwatch("audit", tmp_path / place, "--out", out, *options, code=2).stderr
    assert not out.exists()
