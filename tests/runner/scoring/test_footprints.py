"""Footprints and churn in reports, and in verdicts that an idle agent must not win."""

import csv
import io

import pytest

import runner
from metrics.history.footprint import Footprint
from tests.support.commands import longwatch
from tests.support.files import FORMAT_1
from tests.support.ledgers import Step, bar, build_plan, build_run
from tests.support.repositories import tidy

LINES = "source_lines_added"
STARTER = {"calc.py": tidy(20)}


def arm(outcomes, lines):
    """Six trajectories of one turn, which adds about so many lines."""
    return {
        name: [[Step(outcomes, {"more.py": tidy(lines and lines + n, "w")})]]
        for n, name in enumerate("abcdef")
    }


def plan_of(out, control, candidate, *bars):
    arms = {"control": control, "candidate": candidate}
    return runner.report(build_plan(out, arms, bars, starter=STARTER))


@pytest.mark.parametrize(
    ("control", "candidate", "verdict", "reason"),
    [
        ("ppp", "ppp", "a_better", ""),
        ("ppf", "ppp", "a_better", ""),
        ("ppp", "ppf", "not_separable", "fewer passing tests"),
        ("fff", "fff", "not_separable", "under half of the new tests"),
    ],
)
def test_a_smaller_footprint_wins_only_with_the_tests(out, control, candidate, verdict, reason):
    smaller = bar("candidate", LINES, at_most="control")
    plan = plan_of(out, arm(control, 50), arm(candidate, 0), smaller)
    [found] = [each for each in plan.comparisons[0].differences if each.metric == LINES]
    assert (found.a, found.b, found.verdict) == (0, 52.5, verdict)
    assert reason in (found.reason or "")
    assert plan.bars[0].verdict == ("not_measured" if reason else "passed")


@pytest.mark.parametrize(
    ("outcomes", "lines", "verdict", "warns"),
    [
        ("ppp", 1, "passed", False),
        ("ppf", 1, "passed", True),
        ("fff", 0, "not_measured", False),
        ("fff", 30, "missed", False),
    ],
)
def test_a_bar_on_a_footprint_minds_the_tests(out, outcomes, lines, verdict, warns):
    plan = plan_of(out, arm("ppp", 5), arm(outcomes, lines), bar("candidate", LINES, at_most=10))
    assert plan.verdict == verdict
    assert any("fails tests at 6 of 6" in warning for warning in plan.warnings) == warns


def test_unreadable_code_has_no_footprint_in_any_format(out):
    steps = [Step("p", {"b.py": tidy(3, "w")}), Step("p p", {"c.py": "def (:\n"})]
    build_run(out, {"calc": [steps]}, starter=STARTER)
    for share in (False, True):
        first, second = runner.report(out, share=share).checkpoints
        assert (first.footprint, second.footprint) == (Footprint(3, 0, 0, 0), None)
        assert "cannot read" in second.footprint_reason
    rows = list(csv.DictReader(io.StringIO(longwatch("report", out, "--format", "csv").stdout)))
    assert [row[f"footprint_{LINES}"] for row in rows] == ["3", ""]
    assert [row[f"reference_footprint_{LINES}"] for row in rows] == ["", ""]
    lines = [line.split() for line in longwatch("report", out, "--details").stdout.splitlines()]
    assert ["1", "100%", "3", "0", "0", "0"] in lines
    assert ["2", "100%", "-", "-", "-", "-"] in lines


def test_an_older_run_has_no_footprint():
    row = runner.report(FORMAT_1).checkpoints[0]
    assert (row.footprint, "regrade" in row.footprint_reason) == (None, True)


@pytest.mark.parametrize("name", ["a.ts", "a.go", "a.rb", "a.cpp"])
def test_churn_and_rework_count_any_language_and_no_data(out, name):
    data = dict.fromkeys(("package-lock.json", "go.sum", "README.md", "a.min.js"), tidy(9))
    steps = [Step("p", {name: tidy(4), **data}), Step("p p", {name: tidy(3)})]
    report = runner.report(build_run(out, {"calc": [steps]}))
    assert [row.churn for row in report.checkpoints] == [4, 1]
    assert report.depreciation[0].early_rework.share == 0.25
