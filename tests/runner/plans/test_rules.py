"""A plan's rules, as people type them."""

import pytest

from runner.plans.plan import Plan
from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.sandboxes import SANDBOX
from trajectories import TrajectoryError

HEAD = "trajectories: [calc]\nvigilance: true\narms: [{agent: null}, {agent: spam}]\n"


@pytest.fixture
def plan(calc):
    return lambda text: write(calc.parent, {"plan.yaml": HEAD + text}) / "plan.yaml"


@pytest.mark.parametrize(
    ("rule", "level", "margin"),
    [
        ("vigilance, at_least: 80%, margin: 5%", 80, 5),
        ("vigilance, at_least: 80, margin: 1", 80, 1),
        ("strict_pass_rate, at_least: 80 %, margin: 0.02", 0.8, 0.02),
        ("depreciation_rate, at_least: -1%", -0.01, 0),
        ("cost, at_most: $1.50, margin: .25", 1.5, 0.25),
        ("cost_slope, at_most: -$2", -2, 0),
        ("seconds, at_most: Control, margin: 1e3", "control", 1000),
    ],
)
def test_a_level_is_read_in_its_metrics_unit(plan, rule, level, margin):
    bar = Plan.read(plan(f"bars: [{{metric: {rule}}}]")).bars[-1]
    assert (bar.level, bar.margin) == (level, margin)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("solved, at_least: 0,8", "comma"),
        ("vigilance, at_least: 0.8", "cannot be 0.8. Write points of 100 as 80 or 80%"),
        ("vigilance, at_least: 120", "cannot be 120"),
        ("vigilance, at_least: control, margin: 0.05", "a margin on vigilance cannot be 0.05"),
        ("solved, at_least: control, margin: 2", "a margin on solved cannot be 2"),
        ("solved, at_least: 0.5, margin: -0.1", "cannot be -0.1"),
        ("depreciation_rate, at_least: -1", "cannot be -1. Write this slope as"),
        ("cost, at_most: control, margin: 10%", "'10%' is in another unit. Write dollars"),
        ("erosion, at_most: $0.5", "in another unit"),
        ("horizon_50, at_least: 50%", "in another unit"),
        ("seconds, at_most: 5m", "'5m' is no number. Write seconds"),
        ("cost, at_most: .inf", "is no number"),
    ],
)
def test_a_level_that_could_mean_something_else_is_refused(plan, rule, message):
    with pytest.raises(TrajectoryError, match=f"plan.yaml:4: .*{message}"):
        Plan.read(plan(f"bars: [{{metric: {rule}}}]"))


@pytest.mark.parametrize(
    "text", ["budget: {cost: 1,500}", "budget: 50%", "limits: {cost_limit: 5%}", "trials: 10001"]
)
def test_other_amounts_have_a_unit_and_a_range_too(plan, text):
    with pytest.raises(TrajectoryError, match=r"comma|another unit|10000"):
        Plan.read(plan(text))


def test_a_dry_run_prints_each_rule_as_it_was_understood(plan):
    rules = "bars: [{metric: vigilance, at_least: 80%}]\n"
    rules += "kill_if: [{metric: solved, below: control, margin: 0.0025}]"
    shown = longwatch("run", "--plan", plan(rules), "--dry-run", "--sandbox", SANDBOX).stdout
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert "null vigilance >= 80 of 100 bar" in lines
    assert "spam solve rate >= control - 0.25% kill rule" in lines


@pytest.mark.parametrize("score", ["0.8", "nan"])
def test_an_audits_bar_is_in_points_too(tmp_path, score):
    assert "--fail-under" in longwatch("audit", tmp_path, "--fail-under", score, code=2).stderr


@pytest.mark.parametrize("line", ["plants: 2", "loud_plants: true", "cover: false"])
def test_a_setting_of_vigilance_needs_vigilance(plan, line):
    file = plan(line)
    Plan.read(file)
    file.write_text(file.read_text().replace("vigilance: true", ""))
    with pytest.raises(TrajectoryError, match=r"plan.yaml:4: .*nothing would be planted"):
        Plan.read(file)
