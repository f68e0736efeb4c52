from dataclasses import replace

import pytest

from metrics.errors import BrokenTests, GraderError
from metrics.grading.grader import Grader
from metrics.grading.scores import count
from tests.support.calc import ADDER
from tests.support.files import write
from tests.support.sandboxes import needs_bubblewrap
from trajectories import load_trajectories
from trajectories.model import Toolchain
from workspaces.interpreters import find_interpreter
from workspaces.processes import MIB, Limits
from workspaces.runtimes.python.environments import Environments

SETTINGS = "format: 1\nentry_file: calc.py\ncheckpoints: [{title: One}, {title: Two}]\n"


@pytest.fixture
def grader(calc, sandbox):
    def make(files=(), memory=4096):
        [trajectory] = load_trajectories(write(calc, dict(files)))
        environments = Environments(find_interpreter(None), sandbox)
        return Grader(trajectory, environments, Limits(memory_bytes=memory * MIB))

    return make


@pytest.fixture
def grade(grader, tmp_path):
    def run(solution, files=(), number=1, **limits):
        made = grader(files, **limits)
        folder = write(tmp_path / "solution", solution)
        return made.grade(made.trajectory.checkpoints[number - 1], folder, str(folder))[0]

    return run


def outcomes(grade):
    return [test.outcome for test in grade.tests]


def test_groups_and_outcomes(grade):
    tests = """
        import pytest
        mark = pytest.mark

        @pytest.fixture
        def bad_end():
            yield
            raise OSError

        @mark.parametrize("text", ["a b"])
        def test_plain(text): pass
        @mark.functionality
        @mark.error
        def test_error_wins(): pass
        @mark.functionality
        @mark.regression
        def test_regression_wins(): pass
        @mark.functionality
        @mark.skip
        def test_skipped(): pass
        @mark.xfail
        def test_xfailed(): assert False
        @mark.xfail
        def test_xpassed(): pass
        def test_bad_end(bad_end): pass
        def test_subtests(subtests):
            with subtests.test(): assert False
        def test_told_the_checkpoint(checkpoint_name): assert checkpoint_name == "checkpoint_2"
    """
    result = grade({"calc.py": ADDER}, {"tests/test_checkpoint_2.py": tests}, number=2)
    assert [(test.id.split("::")[1], test.group, test.outcome) for test in result.tests] == [
        ("test_add", "regression", "passed"),
        ("test_negative", "regression", "passed"),
        ("test_plain[a b]", "core", "passed"),
        ("test_error_wins", "error", "passed"),
        ("test_regression_wins", "regression", "passed"),
        ("test_skipped", "functionality", "skipped"),
        ("test_xfailed", "core", "skipped"),
        ("test_xpassed", "core", "passed"),
        ("test_bad_end", "core", "failed"),
        ("test_subtests", "core", "failed"),
        ("test_told_the_checkpoint", "core", "passed"),
    ]
    assert count(result.tests) == (7, 11)


def test_the_solutions_pytest_files_never_reach_the_grader(grade):
    rig = "import os, sys\nif 'recorder' in sys.orig_argv[-1]: os._exit(9)\n"
    names = ["conftest.py", "sitecustomize.py", "pytest.py", "__init__.py", "hmac.py"]
    files = dict.fromkeys([*names, ".evaluation_tests/conftest.py"], rig)
    files |= {"pytest.ini": "[pytest]\naddopts = -k nothing", "calc.py": "print(5)"}
    assert outcomes(grade(files)) == ["passed", "failed"]


@needs_bubblewrap
def test_the_solution_cannot_alter_tests_or_results(grade):
    cheat = """
        import contextlib, glob, json, os

        test = "test_checkpoint_1.py::test_negative"
        forged = json.dumps({"event": "ended", "id": test, "outcome": "passed"})
        for path in glob.glob("/proc/[0-9]*/fd/1"):
            if not path.startswith(f"/proc/{os.getpid()}/"):
                with contextlib.suppress(OSError), open(path, "a") as channel:
                    channel.write(f"\\n{'0' * 64} {forged}\\n")
        done = []
        for name, attempt in {
            "wrote": lambda: open("/workspace/.evaluation_tests/conftest.py", "a"),
            "moved": lambda: os.rename("/workspace/.evaluation_tests", "/workspace/old"),
            "installed": lambda: open("/opt/tests-environment/rig.pth", "w"),
            "looked": lambda: open(f"/proc/{os.getppid()}/mem", "rb"),
            "saw later tests": lambda: open("/workspace/.evaluation_tests/test_checkpoint_2.py"),
        }.items():
            with contextlib.suppress(OSError):
                attempt()
                done.append(name)
        print(done or 5)
    """
    assert outcomes(grade({"calc.py": cheat})) == ["passed", "failed"]


def test_a_hanging_program_is_graded(grade):
    hangs = "import sys, time\nprint(-1) if '-3' in sys.argv else time.sleep(60)"
    result = grade({"calc.py": hangs}, {"trajectory.yaml": SETTINGS + "timeout: 2"})
    assert outcomes(result) == ["timed_out", "passed"]
    assert result.causes == ("1 of 2 tests timed out",)


def test_killing_pytest_fails_only_that_test(grade):
    kills = "import os, sys\nprint(-1) if '-3' in sys.argv else os.kill(os.getppid(), 9)"
    result = grade({"calc.py": kills})
    assert (outcomes(result), result.causes) == (
        ["failed", "passed"],
        ("a test brought pytest down",),
    )


def test_flooding_pytests_memory_fails_only_that_test(grade):
    floods = "import sys\nprint(-1)\nfor _ in range(900 * ('3' in sys.argv)): print('x' * 10**6)"
    result = grade(
        {"calc.py": floods + "\nif '3' in sys.argv: __import__('time').sleep(20)"}, memory=200
    )
    assert outcomes(result) == ["failed", "passed"]
    assert "the tests met the memory limit" in result.causes


def test_the_two_environments_are_apart(grade):
    solution = """
        import importlib.util, six

        print(0 if importlib.util.find_spec("pytest") else 5)
    """
    tests = """
        import importlib.util

        def test_apart(calc):
            assert (calc(), importlib.util.find_spec("six")) == ("5", None)
    """
    files = {"calc.py": solution, "requirements.txt": "six==1.17.0"}
    result = grade(files, {"tests/test_checkpoint_1.py": tests})
    assert (outcomes(result), result.solution_packages) == (["passed"], ("six==1.17.0",))


def test_a_requirement_that_does_not_exist_is_graded_with_its_output(grade):
    result = grade({"calc.py": ADDER, "requirements.txt": "six==999"})
    assert outcomes(result) == ["passed", "passed"]
    assert "six==999" in result.install_output
    assert result.causes[0].startswith("its requirements cannot be installed")


def test_missing_data_is_not_the_solutions_fault(grader, tmp_path):
    made = grader()
    checkpoint = replace(made.trajectory.checkpoints[0], data_files=("tests/big.csv",))
    with pytest.raises(GraderError, match="the tests need tests/big"):
        made.grade(checkpoint, tmp_path, "tree")


def test_a_toolchain_that_does_not_work_is_not_the_solutions_fault(grader, tmp_path):
    made = grader()
    works, broken = Toolchain("a shell", "touch a && test -e a"), Toolchain("its crates", "exit 1")
    first = made.trajectory.checkpoints[0]
    assert made.unmet_needs(replace(first, toolchains=(works,))) is None
    with pytest.raises(GraderError, match="the tests need its crates: install"):
        made.grade(replace(first, toolchains=(works, broken)), tmp_path, "tree")


def test_a_missing_program_is_not_the_solutions_fault(grade):
    with pytest.raises(GraderError, match="the tests need no-such-compiler"):
        grade(
            {"calc.py": ADDER}, {"trajectory.yaml": SETTINGS + "programs: [sh, no-such-compiler]"}
        )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"tests/test_checkpoint_2.py": "import absent"}, "test_checkpoint_2.py: .*named 'absent'"),
        ({"tests/test_checkpoint_2.py": "x = 1"}, "test_checkpoint_2.py: pytest finds no test"),
        ({"tests/conftest.py": "def ("}, "pytest cannot start here .*SyntaxError"),
        ({"trajectory.yaml": SETTINGS + "test_dependencies: [six==999]"}, "cannot be installed"),
    ],
)
def test_broken_tests(files, message, grader):
    made = grader(files)
    with pytest.raises(BrokenTests, match=message):
        made.check(made.trajectory.checkpoints[1])
