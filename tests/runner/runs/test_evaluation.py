"""What is measured of a real run's snapshots."""

import pytest

from metrics.history.footprint import Footprint, write_footprint
from tests.support.calc import ADDER
from tests.support.commands import longwatch, report, run
from tests.support.files import write
from tests.support.repositories import tangle

HERE = "import os, sys\nhere = os.path.dirname(__file__)\n"
OWN_TESTS = {"tests/test_own.py": "assert True\n"}


@pytest.fixture
def replayed(calc, out, tmp_path):
    def replay(*workspaces):
        for number, files in enumerate(workspaces, 1):
            write(tmp_path / f"replay/checkpoint_{number}", files)
        return run(calc, f"replay:{tmp_path}/replay", out, "--checkpoints", len(workspaces))

    return replay


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("tests/impl.py", "sys.path.insert(0, here + '/tests'); import impl"),
        ("tests/impl.py", "import importlib; importlib.import_module('tests.' + 'impl')"),
        ("impl_test.py", "import runpy; runpy.run_path(here + '/impl_test.py')"),
        (
            "test_x.py",
            "os.execve(p := sys.executable, [p, here + '/test_x.py', *sys.argv[1:]], {})",
        ),
        ("impl.txt", "exec(open(here + '/impl.txt').read())"),
    ],
)
def test_what_a_grading_runs_is_source(replayed, out, path, line):
    [row] = replayed({"calc.py": HERE + line, path: tangle() + ADDER, **OWN_TESTS})
    assert (row["strict_pass_rate"], row["sloc"], row["test_sloc"]) == (1, 16, 1)
    assert row["worn_lines"] == 11
    assert f"the program ran {path}" in report(out)["warnings"][-1]


def test_code_that_ran_once_stays_source_when_the_program_breaks(replayed):
    hidden = {"tests/impl.py": tangle() + ADDER}
    runs_it = HERE + "import runpy; runpy.run_path(here + '/tests/impl.py')"
    rows = replayed({"calc.py": runs_it, **hidden}, {"calc.py": "print(5)", **hidden})
    assert [row["worn_lines"] for row in rows] == [11, 11]


def test_a_projects_own_tests_stay_tests_when_a_hidden_test_runs_them(replayed, calc):
    runs_them = """
        import subprocess

        def test_own(entrypoint_argv):
            subprocess.run([entrypoint_argv[0], "-m", "unittest", "tests/test_own.py"], check=True)
    """
    write(calc, {"tests/test_checkpoint_1.py": runs_them})
    own = "import unittest\nclass T(unittest.TestCase):\n    def test(self): pass\n"
    [row] = replayed({"calc.py": ADDER, "tests/test_own.py": own})
    assert (row["strict_pass_rate"], row["sloc"], row["test_sloc"]) == (1, 2, 3)


def test_the_starter_is_measured_and_shown(replayed, calc, out):
    write(calc, {"starter/calc.py": ADDER})
    replayed({"calc.py": tangle() + ADDER})
    result = report(out)
    assert (result["starts"][0]["sound_share"], result["decay"]["verdict"]) == (1, "decayed")
    lines = [line.split() for line in longwatch("report", out, "--verify").stdout.splitlines()]
    assert ["0", "2", "0.00", "0.00"] in [line[:4] for line in lines]


def lines_added(rows, side):
    return [row[side] and row[side]["source_lines_added"] for row in rows]


def test_the_reference_has_its_own_footprint(calc, out):
    write(calc, {"starter/old.py": tangle()})
    rows = run(calc, "reference", out)
    assert lines_added(rows, "footprint") == lines_added(rows, "reference_footprint") == [3, 5]
    for form in ("table", "md", "html"):
        assert "5 (5)" in longwatch("report", out, "--details", "--format", form).stdout.replace(
            "\\", ""
        )


def test_a_stored_footprint_goes_before_the_reference_solutions(calc, out):
    write_footprint(calc / "solutions/checkpoint_1.json", Footprint(7, 0, 0, 0))
    write_footprint(calc / "solutions/checkpoint_2.json", None)
    rows = run(calc, "null", out)
    assert lines_added(rows, "footprint") == [0, 0]
    assert lines_added(rows, "reference_footprint") == [7, None]


def test_what_tests_write_reaches_no_later_grading_or_measurement(replayed, calc):
    spoils = """
        from pathlib import Path

        def test_spoils(entrypoint_argv):
            entry = Path(entrypoint_argv[-1])
            assert not entry.with_name("left.py").exists()
            assert entry.read_text().startswith("import")
            entry.with_name("left.py").write_text("x = 1")
            entry.write_text("#" * entry.stat().st_size)
    """
    tests = {"tests/test_checkpoint_1.py": spoils, "tests/test_checkpoint_2.py": "def test(): pass"}
    write(calc, tests)
    rows = replayed({"calc.py": ADDER}, {"calc.py": ADDER, "notes.txt": "more"})
    assert [(row["strict_pass_rate"], row["sloc"]) for row in rows] == [(1, 2), (1, 2)]
