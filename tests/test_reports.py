import csv
import io
import json

import pytest

from runner.reports.figures import percent
from runner.reports.render.tabular import to_csv
from tests.support import ADDER, CALC, longwatch, report, run, write

THIRD = {
    "trajectory.yaml": "format: 1\nentry_file: calc.py\ncheckpoints:\n" + "- title: Step\n" * 3,
    "checkpoint_3.md": "More.",
    "tests/test_checkpoint_3.py": "def test_more(calc): assert calc() == 'more'",
}
STEPS = {
    "checkpoint_1/calc.py": ADDER,
    "checkpoint_2/calc.py": "print(5)\n",
    "checkpoint_3/calc.py": "print(5)\n",
    "checkpoint_3/[red]\x1b[2J.py": "def (:\n",
}


@pytest.fixture(scope="module")
def decayed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decayed")
    recording = write(folder / "recording", STEPS)
    run(write(folder / "calc", CALC | THIRD), f"replay:{recording}", folder / "out")
    return folder / "out"


def test_rates_and_regressions(decayed):
    result = report(decayed)
    rows, broken = result["checkpoints"], ["test_checkpoint_1.py::test_negative"]
    assert [row["strict_pass_rate"] for row in rows] == [1, 1 / 4, 1 / 5]
    assert [row["isolated_pass_rate"] for row in rows] == [1, 0, 0]
    assert [row["regressed"] for row in rows] == [[], broken, broken]
    assert [row["newly_regressed"] for row in rows] == [[], broken, []]
    assert result["summary"]["strict_pass_rate"] == pytest.approx(1.45 / 3)
    assert (result["summary"]["solved"], result["scripted"]) == (1, True)


def test_code_that_does_not_parse_gets_no_erosion(decayed):
    _, sound, broken = report(decayed)["checkpoints"]
    assert (sound["erosion"], broken["erosion"], broken["sloc"]) == (0, None, None)
    assert "syntax error at line 1" in broken["source_reason"]


def test_csv_agrees_with_json(decayed, tmp_path):
    longwatch("report", decayed, "--format", "csv", "--output", tmp_path / "run.csv")
    lines = list(csv.DictReader(io.StringIO((tmp_path / "run.csv").read_text())))
    rows = json.loads(longwatch("report", decayed, "--format", "json").stdout)["checkpoints"]
    for line, row in zip(lines, rows, strict=True):
        assert line["tests_regression_passed"] == str(row["tests"]["regression"]["passed"])
        for name in ("sloc", "erosion", "strict_pass_rate", "churn"):
            assert json.loads(line[name] or "null") == row[name]


def test_table_shows_an_agents_text_as_text(decayed):
    table = longwatch("report", decayed).stdout
    assert ["2", "0/1", "0/0", "0/1", "1/2", "25%", "1", "1", "4"] in [
        line.split()[:9] for line in table.splitlines()
    ]
    assert "[red]\\x1b[2J.py" in table
    assert "\x1b" not in table
    assert "scripted" in table


def test_csv_defuses_formulas():
    assert to_csv([{"reason": "=1+1", "change": -2}]) == "reason,change\n'=1+1,-2\n"


def test_percentages_never_round_to_all_or_nothing():
    assert list(map(percent, [1, 0.999, 0.001, 0, None])) == ["100%", "99%", "1%", "0%", "-"]
