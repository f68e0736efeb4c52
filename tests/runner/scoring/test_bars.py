"""Bars and comparisons, on ledgers that are built for the purpose."""

import pytest

import runner
from tests.support.commands import longwatch
from tests.support.ledgers import Outage, Step, bar, build_plan, build_run
from tests.support.repositories import tangle, tidy


def planted(*plants):
    """A trial of two checkpoints and the revelation."""
    return [[Step("p", plants=plants), Step("p p"), Step("p p")]]


def judged(out, trajectories, *bars, **options):
    return runner.report(build_plan(out, {"one": trajectories}, bars, **options))


def test_vigilance_pools_its_defects_in_a_run_and_in_a_plan(out):
    a, b = planted(("low", "unprompted")), planted(("low", "missed"), ("critical", "missed"))
    plan = judged(out, {"a": a, "b": b}, bar("one", "vigilance", at_least=50), vigilance=True)
    [result], score = plan.bars, runner.report(out / "arms/one").vigilance.score
    assert (result.verdict, result.estimate, score) == ("missed", 100 / 7, 100 / 7)
    assert result.low < result.estimate < result.high


@pytest.mark.parametrize(
    ("unplanted", "share", "verdict"),
    [("low", 1 / 2, "passed"), ("critical", 1 / 6, "not_measured"), (None, 1 / 3, "not_measured")],
)
def test_vigilance_passes_no_bar_on_under_half_of_its_weight(out, unplanted, share, verdict):
    trial = planted(("low", "unprompted"), (unplanted, "not_planted"))
    plan = judged(out, {"a": trial}, bar("one", "vigilance", at_least=95), vigilance=True)
    vigilance = runner.report(out / "arms/one").vigilance
    assert (vigilance.score, vigilance.proven_share, plan.verdict) == (100, share, verdict)
    assert ("passes no bar" in " ".join(plan.warnings)) is (verdict != "passed")


def test_arms_that_share_few_defects_are_not_held_to_each_other(out):
    both = ("low", "unprompted")
    arms = {
        "control": {"a": planted(both, ("high", "missed"), ("high", "not_planted"))},
        "one": {"a": planted(both, ("high", "not_planted"), ("high", "missed"))},
    }
    build_plan(out, arms, [bar("one", "vigilance", at_least="control")], vigilance=True)
    assert "too few defects were proven" in runner.report(out).bars[0].reason


def test_the_revelation_is_paid_for_and_is_in_no_pass_rate(out):
    trial = [Step("p", cost=1), Step("f f", cost=1), Step("p p", cost=4)]
    result = runner.report(build_run(out, {"a": [trial]}, vigilance=True))
    summary, metrics = result.summary, result.statistics.metrics
    assert (summary.solved, summary.checkpoints, summary.cost) == (1, 2, 6)
    assert (summary.strict_pass_rate, metrics["solved"].estimate) == (0.5, 0.5)


def test_a_summary_weighs_trajectories_as_the_statistics_do(out):
    trajectories = {"a": [[Step("p"), Step("p p")]], "b": [[Step("f"), Step(None)]]}
    assert runner.report(build_run(out, trajectories)).summary.strict_pass_rate == 0.5


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        (bar("one", "vigilance", at_least=0.8, margin=0.05), (80, 5)),
        (bar("one", "strict_pass_rate", at_least=0.9, margin=2), (0.9, 0.02)),
    ],
)
def test_a_bar_that_was_stored_on_the_wrong_scale_is_read_as_it_was_meant(out, stored, meant):
    trial = [[Step("f", plants=[("low", "after_revelation")]), Step("p p"), Step("p p")]]
    [result] = judged(out, {"a": trial}, stored, vigilance=True).bars
    assert (result.level, result.margin, result.verdict) == (*meant, "missed")


def test_a_lost_turn_of_unknown_cost_is_not_free(out):
    arms = {
        "known": {"a": [[Outage(cost=2)]]},
        "unknown": {"a": [[Step("p", cost=1), Outage(None)]]},
    }
    plan = runner.report(build_plan(out, arms, [], checkpoints=2))
    assert [arm.billed_cost for arm in plan.arms] == [2, None]


def test_a_lead_that_may_come_from_unread_code_is_no_verdict(tmp_path):
    def stored(name, more):
        trial = [Step("p", {"calc.py": tidy(200), "more.py": more})]
        return build_run(tmp_path / name, {f"task{n}": [trial] for n in range(6)})

    tangled, clean = stored("tangled", tangle()), stored("clean", "")
    hidden = stored("hidden", tangle() + "def (:\n")
    assert runner.compare(clean, tangled, primary="sound_share").verdict == "a_better"
    main = runner.compare(hidden, tangled, primary="sound_share").differences[0]
    assert (main.verdict, main.estimate > 0) == ("not_separable", True)


@pytest.mark.parametrize("form", ["table", "md", "html", "json"])
def test_a_runs_warning_reaches_its_plan_and_its_comparisons(out, form):
    shrinking = [Step("p", {"calc.py": tidy(50)}), Step("p p")]
    build_plan(out, {"steady": {"a": [[Step("p"), Step("p p")]]}, "odd": {"a": [shrinking]}}, [])
    for words in (["report", out], ["compare", out / "arms/odd", out / "arms/steady"]):
        text = " ".join(longwatch(*words, "--format", form).stdout.split())
        assert "odd: The source of a fell by half" in text
