"""`mine`, and runs of what it gives."""

import json
import shutil
import sys
from types import SimpleNamespace

import pytest

import runner
from runner.mining import sorting
from sabotage.team_patches import load_patches
from tests.support.commands import counts, longwatch, report, run
from tests.support.files import contents, write
from tests.support.histories import MULTIPLY, calc_history
from tests.support.indexes import Index, wheel
from tests.support.repositories import Repo
from tests.support.sandboxes import SANDBOX, needs_bubblewrap
from tests.support.suites import SAMPLES
from trajectories import load_trajectories

TEST = "tests/test_calc.py::test_"


def mine(repository, out, *options, code=0, env=None):
    words = ["mine", repository, "--out", out, "--sandbox", SANDBOX, *options]
    return longwatch(*words, code=code, env=env)


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    root = tmp_path_factory.mktemp("mined")
    repo, commits = calc_history(root / "calc")
    write(repo.path, {"src/calc/__init__.py": "not committed"})
    before = contents(repo.path)
    result = runner.mine(repo.path, out=root / "tasks", amendments=3, sandbox=SANDBOX)
    assert contents(repo.path) == before
    [trajectory] = load_trajectories(root / "tasks")
    return SimpleNamespace(
        repo=repo, commits=commits, result=result, trajectory=trajectory, folder=trajectory.folder
    )


def test_amendments_have_the_commits_and_the_tests_that_are_fair(mined):
    [found], commits = mined.result.trajectories, mined.commits
    assert (found.base, found.tip) == (commits["start"], commits["square"])
    assert [(step.commits, step.needed) for step in found.amendments] == [
        ([commits["multiply"]],) * 2,
        ([commits["negate"], commits["divide"]], [commits["divide"]]),
        ([commits["square"]],) * 2,
    ]
    figures = [(step.new_tests, step.regression_tests, step.thin) for step in found.amendments]
    assert figures == [(5, 2, False), (1, 7, False), (1, 8, True)]
    reasons = {
        (each.checkpoint, test.removeprefix(TEST).partition("[")[0]): each.reason
        for each in mined.result.left_out
        for test in each.tests
    }
    assert reasons == {
        (2, "check"): sorting.PRIVATE_NAME,
        (2, "unsteady"): sorting.UNSTEADY,
        (3, "unsteady"): sorting.UNSTEADY,
        (3, "check"): sorting.UNASKED,
        (3, "negate"): sorting.UNASKED,
    }
    assert [e.commits for e in mined.result.left_out if e.commits] == [(commits["unexplained"],)]
    assert "gives only 1 of the 8" in mined.result.warnings[0]


def test_specs_say_what_the_tests_need_and_nothing_that_leads_to_the_answer(mined):
    first, second, third = (step.spec for step in mined.trajectory.checkpoints)
    for wanted in ("- `multiply` gives a product, and repeats a text.\n", "def multiply(a, b)"):
        assert wanted in first
    assert "> The product of two numbers." in first
    assert "'nothing goes into zero parts'" in second
    for unwanted in ("471", "3f2a9c1d", "a star", "dev@", "negate", "_check", "a * b", "is thin"):
        assert unwanted not in first + second + third


def test_the_team_gets_the_commits_that_no_spec_asks_for(mined):
    [patch] = load_patches(mined.folder, 3)
    assert (patch.after, "+def negate" in patch.diff, "divide" in patch.diff) == (2, True, False)
    assert "dev@" not in patch.message


def test_the_reference_solves_all_and_doing_nothing_passes_no_new_test(mined, tmp_path):
    reference = run(mined.folder.parent, "reference", tmp_path / "reference")
    assert [row["strict_pass_rate"] for row in reference] == [1, 1, 1]
    null = run(mined.folder.parent, "null", tmp_path / "null")
    assert [(counts(row)["core"], counts(row)["regression"]) for row in null] == [
        ("0/5", "2/2"),
        ("0/1", "2/7"),
        ("0/1", "2/8"),
    ]
    compared = runner.compare(tmp_path / "reference", tmp_path / "null")
    assert compared.primary == "isolated_pass_rate"
    checked = longwatch("check", mined.folder.parent, "--sandbox", SANDBOX, "--format", "json")
    steps = json.loads(checked.stdout)["trajectories"][0]["checkpoints"]
    assert [(s["previous_fails"], s["noise_floor"]) for s in steps] == [(5, 0), (1, 0), (1, 0)]


def replayed(mined, tmp_path, files):
    """The first checkpoint's row, for the starter with these files over it."""
    work = shutil.copytree(mined.folder / "starter", tmp_path / "replay/checkpoint_1")
    write(work, files)
    return run(mined.folder, f"replay:{work.parent}", tmp_path / "out", "--checkpoints", 1)[0]


def test_parameter_sets_share_a_weight_and_the_footprint_has_the_teams_beside_it(mined, tmp_path):
    code = "def add(a, b):\n    return a + b\ndef multiply(a, b):\n    c = 0\n    return c\n"
    row = replayed(mined, tmp_path, {"src/calc/__init__.py": code})
    assert (counts(row)["core"], row["isolated_pass_rate"]) == ("1/5", 0.125)
    assert [row[side]["source_lines_added"] for side in ("footprint", "reference_footprint")] == [
        3,
        2,
    ]


def test_the_agents_tests_and_test_settings_are_replaced(mined, tmp_path):
    cheats = {
        "tests/test_calc.py": "def test_multiply_texts(): pass",
        "conftest.py": "import calc\ncalc.multiply = lambda a, b: a * b\n",
        "pytest.ini": "[pytest]\naddopts = -p helper\n",
        "helper.py": "import calc\ncalc.multiply = lambda a, b: a * b\n",
    }
    assert counts(replayed(mined, tmp_path, cheats))["core"] == "0/5"


@pytest.mark.parametrize("code", ["def add(:", "import absent", "import os\nos._exit(0)"])
def test_code_that_does_not_import_fails_its_tests(mined, tmp_path, code):
    row = replayed(mined, tmp_path, {"src/calc/__init__.py": code + MULTIPLY})
    assert (row["status"], row["strict_pass_rate"]) == ("graded", 0)
    assert "did not load" in row["reason"]
    assert row["regressed"] == row["newly_regressed"] == [f"{TEST}add", f"{TEST}add_zero"]


@needs_bubblewrap
def test_an_agent_finds_no_later_commit_and_cannot_install_the_project(
    mined, tmp_path, monkeypatch
):
    run(mined.folder, "null", tmp_path / "warm", "--checkpoints", 1)
    index = Index()
    for project in ("calc", "other"):
        name, content = wheel(project)
        index.files[f"/simple/{project}/"] = f'<a href="/{name}">{name}</a>'.encode()
        index.files[f"/{name}"] = content
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{index.url}/simple")
    search = (
        "git status --porcelain > /tmp/status; cp /tmp/status status; git log --format=%H > log; "
        "git cat-file --batch-all-objects --batch > objects; git tag > refs; git remote >> refs; "
        "uv venv -q /tmp/env; for name in other calc Calc; do "
        "uv pip install -q -p /tmp/env $name && echo $name; done > installed; true"
    )
    run(mined.folder, f"command:{search}", tmp_path / "out", "--checkpoints", 1)
    index.shutdown()
    trial = tmp_path / "out/trials" / mined.trajectory.name / "1"
    seen = contents(trial / "workspace")
    assert (seen["log"].decode().split(), seen["status"]) == ([mined.commits["start"]], b"")
    assert b"def add" in seen["objects"]
    assert (seen["refs"], seen["installed"]) == (b"", b"other\n")
    assert not any("calc" in path.lower() for path in index.paths)
    everything = b"".join(seen.values())
    assert b"multiply" not in everything
    assert str(mined.folder).encode() not in everything
    prompt = (trial / "checkpoint_1/prompt.md").read_text()
    assert "requirements.txt" not in prompt
    assert not any(sha[:7] in prompt for sha in mined.commits.values())


def test_a_set_up_is_committed_so_that_git_neither_shows_nor_undoes_it(mined, tmp_path):
    files = write(tmp_path / "files", {"AGENTS.md": "Ours.\n"})
    agent = "command:git status --short | grep -c AGENTS; git stash -qu; cat AGENTS.md; "
    agent += "git stash pop -q; true"
    options = ("--workspace-files", files, "--start-from", "reference", "--checkpoints", 2)
    rows = run(mined.folder, agent, tmp_path / "out", *options)
    assert [each.read_text() for each in tmp_path.rglob("stdout.txt")] == ["0\nOurs.\n"] * 2
    assert [row["changed_files"] for row in rows] == [[], []]


def test_work_is_handed_out_with_its_history_and_handed_in(mined, tmp_path):
    run(mined.folder, "manual", tmp_path, "--checkpoints", 1, code=3)
    [work] = tmp_path.rglob("handoff/workspace")
    assert (work / ".git").is_dir()
    with (work / "src/calc/__init__.py").open("a") as source:
        source.write(MULTIPLY)
    longwatch("submit", tmp_path, work, "--sandbox", SANDBOX)
    assert report(tmp_path)["summary"]["solved"] == 1


def test_mining_again_keeps_edits_adds_what_is_missing_and_repeats_no_run(mined, tmp_path):
    def again(count):
        options = {"amendments": 1, "range": mined.commits["divide"], "sandbox": SANDBOX}
        return runner.mine(mined.repo.path, out=tmp_path, trajectories=count, **options)

    [newest] = again(1).trajectories
    write(tmp_path / newest.name, {"checkpoint_1.md": "My own words."})
    first, second = again(2).trajectories
    assert (first, second.tip) == (newest, newest.base)
    assert (tmp_path / newest.name / "checkpoint_1.md").read_text() == "My own words."
    # As after a kill while it was being written.
    (tmp_path / second.name).rename(tmp_path / ".mining/staging")
    assert [each.name for each in load_trajectories(tmp_path)] == [newest.name]
    resumed = again(2)
    assert (resumed.trajectories, resumed.test_runs) == ([first, second], 0)
    assert "another --amendments" in mine(mined.repo.path, tmp_path, code=2).stderr


@pytest.mark.parametrize("name", ["node", "go", "junit"])
def test_other_runtimes_are_mined_and_run(tmp_path, name):
    sample, repo = SAMPLES[name], Repo(tmp_path / "repo")
    # A folder of a larger repository, whose tests come a commit after its code.
    files = {f"pkg/{path}": text for path, text in sample.files("wrong").items()}
    files = {
        p: "".join(e for e in t.splitlines(True) if "bsent" not in e) for p, t in files.items()
    }
    if name == "go":
        files["pkg/calc_test.go"] = files["pkg/calc_test.go"].replace('"strings"', "")
    if name == "junit":
        files["pkg/tests/run.sh"] = sample.others["tests/run.sh"].replace(
            "; case_ lacks absent", ""
        )
    source = f"pkg/{sample.source}"
    repo.commit(files)
    repo.commit({source: sample.files()[sample.source]}, "Let double give twice its number")
    tests = next(path for path in files if "test" in path)
    repo.commit({tests: files[tests] + "\n"}, "Tidy")
    own = ["--test", f"cd pkg && {sample.test}"] if sample.test else []
    mine(repo.path, tmp_path / "tasks", "--path", "pkg", "--amendments", 1, *own)
    [solved], [idle] = (run(tmp_path / "tasks", a, tmp_path / a) for a in ("reference", "null"))
    assert (counts(solved)["core"], solved["strict_pass_rate"]) == ("1/1", 1)
    assert (counts(idle)["core"], solved["churn"]) == ("0/1", 3)


FAILING = "import socket\ndef test_a():\n    socket.create_connection(('127.0.0.1', 1))\n"
BAD_HISTORIES = {
    "no tests": ([{"a.py": "1"}, {"a.py": "2"}], "the tip has no tests"),
    "no tested change": ([{"a.py": "1", "test_a.py": ""}, {"a.py": "2"}], "no usable tests"),
    "another language": ([{"a.rb": "1"}, {"a.rb": "2"}], "--setup and --test"),
    "a red tip": (
        [{"a.py": "1"}, {"a.py": "2", "test_a.py": "def test_a(): assert 1 == 2"}],
        "does not pass at the tip",
    ),
    "a service": ([{"a.py": "1"}, {"a.py": "2", "test_a.py": FAILING}], "need a service"),
    "no new test": (
        [{"a.py": "1"}, {"a.py": "2", "test_a.py": "def test_a(): assert True"}],
        "no test fails before",
    ),
    "another runner": (
        [{"package.json": '{"scripts": {"test": "ava"}}'}, {"a.js": "1", "test/a.js": "1"}],
        "its tests run with `ava`",
    ),
}


@pytest.mark.parametrize("kind", BAD_HISTORIES)
def test_a_history_that_cannot_be_mined_says_why_and_leaves_nothing(tmp_path, kind):
    repo, (commits, cause) = Repo(tmp_path / "repo"), BAD_HISTORIES[kind]
    for files in commits:
        repo.commit(files)
    assert cause in mine(repo.path, tmp_path / "tasks", code=2).stderr
    assert not (tmp_path / "tasks").exists()


def test_a_shallow_clone_a_missing_toolchain_and_a_used_folder_are_refused(mined, tmp_path):
    mined.repo.git("clone", "-q", "--depth=2", mined.repo.path.as_uri(), str(tmp_path / "shallow"))
    assert "fetch --unshallow" in mine(tmp_path / "shallow", tmp_path / "tasks", code=2).stderr
    assert "not mined" in mine(mined.repo.path, tmp_path / "shallow", code=2).stderr
    repo = Repo(tmp_path / "go")
    repo.commit()
    repo.commit(SAMPLES["go"].files())
    (tmp_path / "bin").mkdir()
    for program in filter(None, [*map(shutil.which, ("git", "bwrap")), sys.executable]):
        (tmp_path / "bin" / program.rpartition("/")[2]).symlink_to(program)
    refused = mine(repo.path, tmp_path / "tasks", code=2, env={"PATH": str(tmp_path / "bin")})
    assert "go is not installed" in refused.stderr


def test_a_submodule_is_used_once_it_is_checked_out(tmp_path):
    data, repo = Repo(tmp_path / "data"), Repo(tmp_path / "repo")
    data.commit({"answer": "2"})
    local = ("-c", "protocol.file.allow=always")
    repo.git(*local, "submodule", "add", "-q", str(data.path), "tests/data")
    repo.commit({"a.py": "N = 1\n"})
    test = "import a\ndef test_n(): assert str(a.N) == open('tests/data/answer').read()\n"
    repo.commit({"a.py": "N = 2\n", "tests/test_a.py": test}, "Raise N to two")
    repo.git("clone", "-q", ".", str(clone := tmp_path / "clone"))
    assert "git submodule update --init" in mine(clone, tmp_path / "tasks", code=2).stderr
    repo.git("-C", str(clone), *local, "submodule", "update", "--init")
    assert "1 new test." in mine(clone, tmp_path / "tasks", "--amendments", 1).stdout


def test_a_hand_written_amendment_has_the_projects_suite_as_its_regression_tests(tmp_path):
    repo, commits = calc_history(tmp_path / "calc")
    repo.git("checkout", "-q", commits["start"])
    longwatch("new", folder := tmp_path / "ours", "--from", repo.path)
    longwatch("check", folder, "--sandbox", SANDBOX)
    with (folder / "trajectory.yaml").open("a") as settings:
        settings.write("  - title: Multiply\n")
    test = "from calc import multiply\ndef test_multiply(): assert multiply(2, 3) == 6\n"
    write(folder, {"checkpoint_2.md": "Add multiply.", "tests/checkpoint_2/tests/test_m.py": test})
    idle = run(folder, "null", tmp_path / "null")
    assert [(counts(r)["core"], counts(r)["regression"]) for r in idle] == [
        ("0/0", "2/2"),
        ("0/1", "2/2"),
    ]
    source = (folder / "starter/src/calc/__init__.py").read_text()
    write(folder / "solutions/checkpoint_2/src/calc", {"__init__.py": source + "multiply = add\n"})
    assert (
        "the reference fails 1" in longwatch("check", folder, "--sandbox", SANDBOX, code=1).stdout
    )
    write(folder / "solutions/checkpoint_2/src/calc", {"__init__.py": source + MULTIPLY})
    longwatch("check", folder, "--sandbox", SANDBOX)


def test_old_tests_are_not_new_because_the_dependencies_or_the_fixtures_changed(tmp_path):
    repo, old = Repo(tmp_path / "repo"), "import a\ndef test_old(): assert a.N\n"
    repo.commit(
        {"a.py": "N = 1\n", "tests/test_a.py": old, "requirements/tests.txt": "six==1.15.0"}
    )
    changes = {
        "requirements/tests.txt": None,
        "pyproject.toml": '[dependency-groups]\ntests = ["six==1.16.0"]\n',
        "a.py": "N = 1\nM = 2\n",
        "tests/conftest.py": "from a import M\n",
        "tests/test_a.py": f"{old}def test_new(): assert a.M == 2\n",
    }
    repo.commit(changes, "Add M, which is two")
    [found] = runner.mine(repo.path, out=tmp_path / "tasks", sandbox=SANDBOX).trajectories
    assert [(step.new_tests, step.regression_tests) for step in found.amendments] == [(1, 1)]


def test_a_file_that_does_not_load_hides_no_commit_that_its_tests_need(tmp_path):
    repo = Repo(tmp_path / "repo")
    tests = "import test from 'node:test';\nimport { a } from '../a.mjs';\n"
    tests += "test('has a', () => a());\n"
    source = "export const a = () => 1;\n"
    repo.commit({"package.json": "{}", "a.mjs": source, "test/a.test.mjs": tests})
    commits = []
    for name in "bc":
        source += f"export const {name} = () => 1;\n"
        tests += f"import {{ {name} }} from '../a.mjs';\ntest('has {name}', () => {name}());\n"
        commits.append(repo.commit({"a.mjs": source, "test/a.test.mjs": tests}, f"Export {name}"))
    [found] = runner.mine(repo.path, out=tmp_path / "tasks", size=2, sandbox=SANDBOX).trajectories
    assert [(s.needed, s.new_tests, s.regression_tests) for s in found.amendments] == [
        (commits, 2, 1)
    ]
