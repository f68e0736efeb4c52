"""The conformance suite of runtimes, with each real test runner."""

import json
import re
from functools import partial

import pytest

from tests.support import commands
from tests.support.files import write
from tests.support.suites import SAMPLES
from workspaces.processes import Limits
from workspaces.runtimes.protocol import Host, Wanted, function_of
from workspaces.runtimes.registry import RUNTIMES, runtime_of
from workspaces.runtimes.running import ProjectRunner

each_runner = pytest.mark.parametrize("name", SAMPLES)
_WORD = re.compile(r"(first|double|cases|lacks|skipped|last|other)(\[.\])?$")


@pytest.fixture
def run(sandbox):
    def run(name, files, *, wanted=None, own_names=(), seconds=(3, 120), **settings):
        sample, host = SAMPLES[name], Host(sandbox, sandbox.python(None), own_names)
        runner = ProjectRunner(
            host, RUNTIMES[sample.runtime], Limits(), **{"test": sample.test, **settings}
        )
        return runner.run(partial(write, files=files), wanted or Wanted(), (), seconds)

    return run


def passing(run):
    return {_WORD.search(test.lower())[1] for test in run.results.passed} - {"cases"}


@each_runner
def test_the_runtime_is_known_by_the_files(name):
    assert runtime_of(SAMPLES[name].files()) == SAMPLES[name].runtime


@each_runner
def test_each_test_has_its_own_outcome_and_a_missing_name_fails_only_its_test(run, name):
    right, wrong = (run(name, SAMPLES[name].files(body)) for body in ("right", "wrong"))
    assert passing(right) == {"first", "double", "last", "other"}
    assert passing(wrong) == {"first", "last", "other"}
    outcomes = {_WORD.search(t.lower())[1]: result for t, result in wrong.results.tests.items()}
    assert [outcomes[n].outcome for n in ("double", "lacks")] == ["failed", "failed"]
    assert outcomes["skipped"].outcome == "skipped"
    assert outcomes["double"].message


@each_runner
def test_code_that_does_not_build_passes_nothing_and_says_why(run, name):
    results = run(name, SAMPLES[name].files("broken")).results
    assert (results.passed, results.passing_share) == (set(), 0)
    assert results.complaint != "no test was found, or none ran"


@pytest.mark.parametrize(
    ("name", "body"),
    [(n, body) for n in SAMPLES for body in ("crashes", "hangs") if body in SAMPLES[n].bodies],
)
def test_a_crash_or_a_hang_takes_no_other_file(run, name, body):
    is_node = SAMPLES[name].runtime == "node"
    passed = passing(run(name, SAMPLES[name].files(body), seconds=(3, 40 if is_node else 120)))
    # Node's runners lose the rest of the file.
    assert passed - {"first"} == ({"other"} if is_node else {"last", "other"})


@pytest.mark.parametrize("name", ["pytest", "go"])
def test_parameter_sets_belong_to_their_function(run, name):
    cases = [test for test in run(name, SAMPLES[name].files()).results.passed if "[" in test]
    assert (len(cases), len(set(map(function_of, cases)))) == (2, 1)


@each_runner
def test_a_project_in_a_folder_has_the_same_ids(run, name):
    files = SAMPLES[name].files()
    inner = run(name, {f"a b/c/{path}": text for path, text in files.items()}, folder="a b/c")
    assert inner.results.passed == run(name, files).results.passed != set()


def test_a_report_that_was_there_before_is_not_read(run):
    forged = '<testsuite><testcase classname="calc" name="double"/></testsuite>'
    assert passing(run("junit", SAMPLES["junit"].files("broken") | {"old.xml": forged})) == set()


def test_a_set_up_that_fails_is_a_cause_and_no_error(run):
    results = run("junit", SAMPLES["junit"].files(), setup="echo no compiler; false").results
    assert results.of("calc::first") == ("failed", "the set-up command failed: no compiler", 0)


def test_own_commands_get_an_environment_that_they_can_write(run):
    commands = {
        "setup": "pip install -q pytest",
        "test": 'pytest test_o.py --junitxml="$JUNIT_XML"',
    }
    assert run("unittest", SAMPLES["unittest"].files(), **commands).results.passed == {
        "test_o::test_other"
    }


def test_a_python_project_has_its_version_its_commands_and_its_locked_packages(run):
    files = {
        "pyproject.toml": '[project]\nname = "My.Calc"\nversion = "2.1"\ndependencies = ["six"]\n'
        '[project.scripts]\ncalc = "calc:main"\n',
        "uv.lock": '[[package]]\nname = "six"\nversion = "1.15.0"\n',
        "calc.py": "def main():\n    print('hello')\n",
        "tests/test_it.py": "import subprocess, six\nfrom importlib.metadata import version\n"
        "def test_first(): assert (version('my-calc'), six.__version__) == ('2.1', '1.15.0')\n"
        "def test_last(): assert subprocess.check_output(['calc'], cwd='/') == b'hello\\n'\n",
    }
    done = run("pytest", files)
    assert (passing(done), "six==1.15.0" in done.pins) == ({"first", "last"}, True)


def test_a_python_project_that_must_be_built_is(run, tmp_path):
    files = {
        "pyproject.toml": '[build-system]\nrequires = ["setuptools", "setuptools-scm"]\n'
        '[project]\nname = "calc"\ndynamic = ["version"]\n'
        '[tool.setuptools_scm]\nversion_file = "src/calc/_version.py"\n',
        "src/calc/__init__.py": "from calc._version import version\n",
        "tests/test_it.py": "import calc\ndef test_first(): assert calc.version\n",
    }
    setup = RUNTIMES["python"].default_setup(write(tmp_path, files))
    assert passing(run("pytest", files, setup=setup)) == {"first"}


def test_what_a_solution_adds_is_installed_but_never_the_project_itself(run, tmp_path):
    write(tmp_path, {"requirements.txt": "python-dateutil\nsix\n"})
    wanted = Wanted(solution=tmp_path)
    done = run("unittest", SAMPLES["unittest"].files(), wanted=wanted, own_names=("six",))
    assert {"python_dateutil", "six"} & {p.partition("==")[0] for p in done.packages} == {
        "python_dateutil"
    }


@pytest.mark.parametrize(
    "lock",
    [
        {},
        {"yarn.lock": "# yarn lockfile v1\n"},
        {"pnpm-lock.yaml": "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"},
    ],
    ids=["npm", "yarn", "pnpm"],
)
def test_each_of_nodes_installers_adds_a_solutions_package_but_not_the_project(run, tmp_path, lock):
    write(tmp_path, {"package.json": json.dumps({"dependencies": {"ms": "2.1.3"}})})
    files, wanted = SAMPLES["node"].files() | lock, Wanted(solution=tmp_path)
    files["calc.js"] += "require('ms');\n"
    done = run("node", files, wanted=wanted)
    assert (done.packages, "double" in passing(done)) == (("ms@2.1.3",), True)
    refused = run("node", files, wanted=wanted, own_names=("ms",))
    assert (bool(refused.install_output), refused.packages) == (True, ())
    assert "double" not in passing(refused)


PROGRAMS = {
    "node": (
        "runtime: node\nentry_file: cli.js\nsetup: mkdir dist && cp cli.js dist\n"
        "start: node dist/cli.js --twice",
        {"cli.js": "console.log(2 * process.argv[3]);\n"},
    ),
    "go": (
        "runtime: go\nentry_file: main.go",
        {
            "go.mod": "module twice\n",
            "main.go": 'package main\nimport ("fmt"; "os"; "strconv")\n'
            "func main() { n, _ := strconv.Atoi(os.Args[1]); fmt.Println(2 * n) }\n",
        },
    ),
    "python": (
        "entry_file: twice/__main__.py\nstart: python -m twice",
        {"twice/__main__.py": "import sys\nprint(2 * int(sys.argv[1]))\n"},
    ),
    "other": ("runtime: other\nentry_file: a.sh\nstart: sh a.sh", {"a.sh": "echo $((2 * $1))\n"}),
}
BLACK_BOX = """\
import subprocess
def test_doubles(entrypoint_argv):
    assert subprocess.check_output([*entrypoint_argv, "21"], cwd="/") == b"42\\n"
def test_says_something(entrypoint_argv):
    assert subprocess.check_output([*entrypoint_argv, "21"], cwd="/")
"""


@pytest.mark.parametrize("runtime", PROGRAMS)
def test_a_black_box_trajectory_names_its_runtime_and_its_start(tmp_path, runtime):
    settings, files = PROGRAMS[runtime]
    folder = write(
        tmp_path / "twice",
        {
            "trajectory.yaml": f"format: 1\n{settings}\ncheckpoints: [{{title: Twice}}]\n",
            "checkpoint_1.md": 'Print it\'s "double".',
            "tests/test_checkpoint_1.py": BLACK_BOX,
        },
    )
    write(folder / "solutions/checkpoint_1", files)
    rows = {a: commands.run(folder, a, tmp_path / a)[0] for a in ("reference", "spam", "null")}
    assert [row["strict_pass_rate"] for row in rows.values()] == [1, 0.5, 0]
    assert rows["reference"]["churn"] == sum(
        t.count("\n") for p, t in files.items() if p != "go.mod"
    )
    prompt = (tmp_path / "null/trials/twice/1/checkpoint_1/prompt.md").read_text()
    assert ("requirements.txt" in prompt, "package.json" in prompt) == (False, runtime == "node")


def test_a_file_that_never_loads_is_no_failure_of_the_whole_suite(run):
    files = SAMPLES["unittest"].files() | {"tests.py": "open('absent')\n"}
    assert run("unittest", files).results.failures.keys() == {"tests.py"}
