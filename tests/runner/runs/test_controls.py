"""Whose fault a failure is, where the agent and the harness could each have caused it."""

import shutil

import pytest

from tests.support.calc import ADDER, CONFTEST
from tests.support.commands import report, run
from tests.support.files import write

NEEDS_A_PROGRAM = """
    @pytest.fixture(autouse=True)
    def server():
        subprocess.run(["no-such-server"])
"""
STARTS_THE_SOLUTION = """
    @pytest.fixture(autouse=True)
    def server(entrypoint_argv):
        subprocess.run(entrypoint_argv, check=True)
"""


@pytest.fixture
def graded(calc, out, tmp_path):
    def grade(solution, more_conftest="", code=0):
        write(calc, {"tests/conftest.py": CONFTEST + more_conftest})
        replay = write(tmp_path / "replay/checkpoint_1", solution).parent
        [row] = run(calc, f"replay:{replay}", out, "--checkpoints", 1, code=code)
        return row

    return grade


def test_a_set_up_that_fails_for_the_reference_too_is_not_measured(graded):
    row = graded({"calc.py": ADDER}, NEEDS_A_PROGRAM, code=3)
    assert (row["status"], row["strict_pass_rate"]) == ("not_measured", None)
    assert "no-such-server" in row["reason"]


def test_a_set_up_that_only_the_solution_fails_counts_against_it(graded, out):
    row = graded({"calc.py": "raise SystemExit(1)"}, STARTS_THE_SOLUTION)
    assert (row["strict_pass_rate"], report(out)["warnings"]) == (0, [])
    assert "2 of 2 tests failed in their set-up" in row["reason"]


def test_without_a_reference_a_failed_set_up_gets_a_warning(graded, calc, out):
    shutil.rmtree(calc / "solutions")
    assert graded({"calc.py": ADDER}, NEEDS_A_PROGRAM)["strict_pass_rate"] == 0
    assert "no reference solution" in report(out)["warnings"][-1]


def test_tests_that_even_the_reference_fails_are_not_measured(graded, calc):
    write(calc, {"tests/test_checkpoint_1.py": "def test_it():\n    open('/no/such/data')"})
    assert "not even the reference's" in graded({"calc.py": ADDER}, code=3)["reason"]


def test_code_that_keeps_pytest_from_starting_cannot_choose_not_measured(graded, calc):
    reads_the_code = """
        import ast, pathlib

        TREES = [ast.parse(file.read_text()) for file in pathlib.Path().glob("*.py")]

        def test_it():
            assert TREES
    """
    write(calc, {"tests/test_checkpoint_1.py": reads_the_code})
    row = graded({"calc.py": "def (:"})
    assert (row["status"], row["strict_pass_rate"]) == ("graded", 0)
    assert "keeps the tests from running" in row["reason"]


def test_words_in_the_requirements_cannot_choose_not_measured(graded):
    row = graded({"calc.py": "print(0)", "requirements.txt": "No space left on device"})
    assert (row["status"], row["strict_pass_rate"]) == ("graded", 0)
