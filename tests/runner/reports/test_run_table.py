import csv
import io
import json

from runner.reports.figures import STYLES, percent
from runner.reports.render.tabular import to_csv
from runner.scoring.metrics import METRICS
from tests.support.commands import longwatch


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
    assert ["2", "0/1", "0/1", "0/0", "1/2", "25%", "1", "1", "4"] in [
        line.split()[:9] for line in table.splitlines()
    ]
    assert "[red]\\x1b[2J.py" in table
    assert "\x1b" not in table
    assert "scripted" in table


def test_csv_defuses_formulas():
    assert to_csv([{"reason": "=1+1", "change": -2}]) == "reason,change\n'=1+1,-2\n"


def test_percentages_never_round_to_all_or_nothing():
    assert list(map(percent, [1, 0.999, 0.001, 0, None])) == ["100%", "99%", "1%", "0%", "-"]


def test_every_metric_has_a_style():
    assert METRICS.keys() <= STYLES.keys()
