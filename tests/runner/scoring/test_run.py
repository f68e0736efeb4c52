"""A run's figures, from ledgers that are built for the purpose."""

import pytest

import runner
from tests.support.commands import report
from tests.support.ledgers import Outage, Step, build_run

SOLVED = [Step("pp"), Step("pp pp")]
FAILS_SECOND = [Step("pp"), Step("pp ff")]


def test_rates_and_regressions(decayed):
    result = report(decayed)
    rows, broken = result["checkpoints"], ["test_checkpoint_1.py::test_functionality"]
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


def scored(out, *trials, **settings):
    return runner.report(build_run(out, {"calc": trials}, **settings))


def test_what_was_not_measured_is_in_no_mean(out):
    result = scored(out, [Step("pf"), Step(None)])
    assert [(row.status, row.reason) for row in result.checkpoints] == [
        ("graded", None),
        ("not_measured", "the grader failed"),
    ]
    assert (result.summary.strict_pass_rate, result.complete) == (0.5, False)
    assert result.statistics.metrics["strict_pass_rate"].missing == 1


def test_what_the_agent_never_reached_counts_as_unsolved(out):
    result = scored(out, [Step("pp", ends_trial=True)], checkpoints=2)
    assert [row.status for row in result.checkpoints] == ["graded", "not_reached"]
    assert (result.summary.strict_pass_rate, result.complete) == (0.5, True)


def test_a_lost_turn_is_billed_apart_and_holds_up_the_rest(out):
    result = scored(out, [Step("pp", cost=1.5), Outage(cost=0.25)], checkpoints=3)
    summary = result.summary
    assert (summary.cost, summary.discarded_turns, summary.discarded_cost) == (1.5, 1, 0.25)
    assert [row.reason for row in result.checkpoints] == [None, "down", "waits for checkpoint 2"]


def test_one_unknown_cost_leaves_the_total_unknown(out):
    assert scored(out, [Step("pp", cost=1), Step("pp pp")]).summary.cost is None


def test_repeats_and_horizons(out):
    statistics = scored(out, SOLVED, SOLVED, FAILS_SECOND).statistics
    chances = [(each.pass_at_k.estimate, each.pass_all_k.estimate) for each in statistics.repeats]
    assert chances == list(map(pytest.approx, [(2 / 3, 2 / 3), (1, 1 / 3), (1, 0)]))
    horizons = [(each.reliability, each.amendments, each.censored) for each in statistics.horizons]
    assert horizons == [(0.5, 1, True), (0.8, 0, False)]


def test_trajectories_weigh_the_same_whatever_their_number_of_tests(out):
    result = runner.report(build_run(out, {"few": [[Step("f")]], "many": [[Step("ppp")]]}))
    rate = result.statistics.metrics["strict_pass_rate"]
    assert (rate.estimate, rate.n, rate.by_trajectory) == (0.5, 2, {"few": 0, "many": 1})


def test_the_noise_floor_is_the_better_of_null_and_spam_at_each_checkpoint(out):
    build_run(out, {"calc": [SOLVED]})
    build_run(out / "baselines/null", {"calc": [[Step("pf"), Step("ff ff")]]})
    build_run(out / "baselines/spam", {"calc": [[Step("ff"), Step("ff pf")]]})
    result = runner.report(out)
    assert result.statistics.metrics["strict_pass_rate"].noise_floor == (1 / 2 + 1 / 4) / 2
    assert any("noise floor is high" in remark for remark in result.assessment.fragile)


@pytest.mark.parametrize(
    ("settings", "isolation"),
    [({}, "bwrap"), ({"in_process": True}, "none"), ({"agent": "manual"}, "none")],
)
def test_only_an_agent_in_a_sandbox_is_called_isolated(out, settings, isolation):
    result = scored(out, SOLVED, isolation="bwrap", **settings)
    is_isolated = isolation != "none"
    assert (result.isolation, result.isolated) == (isolation, is_isolated)
    assert any("in a sandbox" in remark for remark in result.assessment.solid) is is_isolated
    assert any("Not isolated" in warning for warning in result.warnings) is not is_isolated
