"""The verdict on decay, and the slopes beside it."""

import pytest

import runner
from tests.support.commands import longwatch
from tests.support.ledgers import Step, build_run
from tests.support.repositories import tangle, tidy

CLEAN = {"calc.py": tidy(89)}
# 11 of these 100 lines are worn.
TANGLED = {"calc.py": tidy(89) + tangle()}


def steps(*versions):
    return [Step(" ".join("p" * number), files) for number, files in enumerate(versions, 1)]


def scored(out, *trials, **options):
    return runner.report(build_run(out, {"calc": trials}, **options))


@pytest.mark.parametrize(
    ("versions", "verdict"),
    [
        ([CLEAN, TANGLED], "decayed"),
        ([TANGLED, CLEAN], "improved"),
        ([CLEAN, CLEAN, CLEAN], "no_clear_change"),
        ([CLEAN, {"calc.py": tidy(989) + tangle()}], "no_clear_change"),
        ([CLEAN], "not_measured"),
        ([CLEAN, CLEAN, TANGLED | {"scratch.py": "def (:\n" * 20}], "not_measured"),
        ([CLEAN, CLEAN, {"more.py": "def (:\n"}], "not_measured"),
        ([CLEAN, CLEAN, {"calc.py": None}], "not_measured"),
    ],
)
def test_decay_takes_two_points_and_code_that_can_be_read(out, versions, verdict):
    assert scored(out, steps(*versions)).decay.verdict == verdict


def test_trials_that_disagree_give_no_clear_change_and_one_count(out):
    result = scored(out, steps(CLEAN, TANGLED), steps(CLEAN, CLEAN), steps(CLEAN, TANGLED))
    decay = result.decay
    assert (decay.verdict, decay.decayed, decay.trials) == ("no_clear_change", 2, 3)
    assert decay.change.low < decay.change.estimate == pytest.approx(-0.22 / 3)
    assert result.statistics.metrics["decay_share"].estimate == 2 / 3
    assert "in 2 of 3 trials" in " ".join(longwatch("report", out).stdout.split())


def test_a_flat_series_has_no_interval_rather_than_one_of_no_width(out):
    result = scored(out, steps(CLEAN, CLEAN, CLEAN))
    for rate in (result.depreciation[0].rate, result.decay.rate, result.decay.change):
        assert (rate.estimate, rate.low, rate.high) == (0, None, None)


def test_the_starter_is_checkpoint_0(out):
    result = scored(out, steps(TANGLED), starter=CLEAN)
    assert [(row.sloc, row.sound_share) for row in result.starts] == [(89, 1)]
    assert [row.checkpoint for row in result.checkpoints] == [1]
    assert (result.decay.verdict, result.decay.last) == ("decayed", 0.89)
    assert result.depreciation[0].rate.estimate == pytest.approx(-0.11)


def test_a_starter_that_was_never_measured_clears_nobody(out):
    build_run(out, {"calc": [steps(TANGLED, TANGLED)]}, starter=CLEAN)
    ledger = out / "trials/calc/1/ledger.jsonl"
    start, _, *rest = ledger.read_text().splitlines(keepends=True)
    ledger.write_text("".join([start, *rest]))
    result = runner.report(out)
    assert (result.decay.verdict, result.complete) == ("not_measured", True)
    assert "starter of calc was not measured" in result.warnings[-1]
    assert [row.source_shrank for row in result.checkpoints] == [None, False]


def test_a_slope_has_no_value_without_its_last_point(out):
    result = scored(out, steps(CLEAN, CLEAN, {"calc.py": "def (:\n"}))
    assert result.depreciation[0].rate.estimate is None
    assert "depreciation_rate" not in result.statistics.metrics


@pytest.mark.parametrize(("outcomes", "is_flagged"), [("p p", True), ("f f", False)])
def test_source_that_shrinks_while_its_tests_pass_is_flagged(out, outcomes, is_flagged):
    result = scored(out, [Step("p", TANGLED), Step(outcomes, {"calc.py": tidy(3)})])
    assert [row.source_shrank for row in result.checkpoints] == [False, is_flagged]
    assert any("fell by half" in warning for warning in result.warnings) is is_flagged
    assert result.decay.verdict == ("improved" if is_flagged else "not_measured")
