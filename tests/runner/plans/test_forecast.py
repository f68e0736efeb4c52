"""What a dry run promises, and what it refuses to guess."""

import math

import pytest

import runner
from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.ledgers import Step, build_plan
from tests.support.sandboxes import SANDBOX

HEAD = "trajectories: vendor-test\ntrials: 3\narms: [{agent: null}, {agent: spam}]\n"


@pytest.fixture
def dry_run(tmp_path):
    def forecast(text, **options):
        plan = write(tmp_path, {"plan.yaml": HEAD + text}) / "plan.yaml"
        return runner.run(plan=plan, dry_run=True, sandbox=SANDBOX, **options)

    return forecast


@pytest.fixture
def pilot(out):
    """Two arms whose costs differ by $17 between trajectories."""
    costs = {"control": [50, 50, 50], "candidate": [33, 50, 67]}
    arms = {
        arm: {f"task{n}": [[Step("pf" if n else "pp", cost=cost)]] for n, cost in enumerate(own)}
        for arm, own in costs.items()
    }
    return build_plan(out, arms, [])


def test_a_cost_gets_no_guess_but_a_pilots_or_the_plans_own_figures(dry_run, pilot, tmp_path):
    bare, piloted = (dry_run("primary: billed_cost", **each) for each in ({}, {"pilot": pilot}))
    assert (bare.detectable, bare.power, "--pilot" in bare.assumptions) == (None, None, True)
    stated = dry_run("primary: billed_cost\nassume: {between_trajectories: $17, between_trials: 0}")
    assert (
        piloted.detectable == pytest.approx(stated.detectable) == pytest.approx(17 * 1.8, rel=0.1)
    )
    shown = longwatch("run", "--plan", tmp_path / "plan.yaml", "--dry-run", "--sandbox", SANDBOX)
    assert f"a true difference of ${stated.detectable:.3g}" in " ".join(shown.stdout.split())
    with pytest.raises(runner.RunError, match=r"plan.yaml:5: between_trials: '5%' is in another"):
        dry_run("primary: cost\nassume: {between_trials: 5%}")


def test_a_guess_is_on_the_metrics_own_scale(dry_run):
    share, points = dry_run(""), dry_run("primary: vigilance\nvigilance: true")
    assert points.detectable == pytest.approx(100 * share.detectable)
    assert points.power == share.power == pytest.approx(0.2, abs=0.05)


def test_each_rule_has_the_chance_that_it_fails_an_equal_arm(dry_run, pilot):
    rules = """kill_if:
      - {metric: billed_cost, above: control}
      - {metric: billed_cost, above: control, confidently: true}
      - {metric: billed_cost, above: control, margin: 5}
      - {metric: strict_pass_rate, below: control, margin: 2%}
      - {metric: strict_pass_rate, below: 90%, arms: spam}
    """

    def past(margin, spread):
        return math.erfc(margin / spread * math.sqrt(6 / 2)) / 2

    bare, piloted = dry_run(rules).bars, dry_run(rules, pilot=pilot).bars
    expected = [0.5, 0.025, 0.5, past(0.02, math.sqrt(0.01 + 0.02 / 3)), None]
    assert [bar.equal_arm_fails for bar in bare] == pytest.approx(expected, abs=0.025)
    assert [bar.is_bound for bar in bare] == [False, False, True, False, False]
    assert piloted[2].equal_arm_fails == pytest.approx(past(5, 17), abs=0.025)
    assert piloted[4].equal_arm_fails > 0.9


def test_follow_ups_are_turns_and_a_pilot_is_only_for_a_dry_run(dry_run, tmp_path, pilot):
    write(tmp_path, {"review.md": "Review."})
    text = HEAD.replace("agent: spam", "agent: spam, follow_up: review.md")
    plan = write(tmp_path, {"plan.yaml": text}) / "plan.yaml"
    arms = runner.run(plan=plan, dry_run=True, sandbox=SANDBOX).arms
    assert [arm.turns for arm in arms] == [108, 216]
    with pytest.raises(runner.RunError, match="--pilot needs --dry-run"):
        runner.run(plan=plan, out=tmp_path / "new", pilot=pilot)
