"""Comparisons, from ledgers that are built for the purpose."""

import pytest

import runner
from tests.support.ledgers import Step, build_run


@pytest.fixture
def stored(tmp_path):
    def store(name, steps, trajectories=1, **settings):
        trials = {f"task{number}": [steps] for number in range(trajectories)}
        return build_run(tmp_path / name, trials, **settings)

    return store


@pytest.mark.parametrize(
    ("trajectories", "verdict", "exact_p"), [(5, "not_separable", 1 / 16), (6, "a_better", 1 / 32)]
)
def test_a_verdict_takes_six_trajectories(stored, trajectories, verdict, exact_p):
    a, b = stored("a", [Step("pp")], trajectories), stored("b", [Step("pf")], trajectories)
    main = runner.compare(a, b).differences[0]
    assert (main.metric, main.estimate) == ("strict_pass_rate", 0.5)
    assert (main.verdict, main.exact_p) == (verdict, exact_p)
    assert runner.compare(b, a).differences[0].estimate == -0.5


def test_only_checkpoints_that_both_runs_have_are_compared(stored):
    a, b = stored("a", [Step("pp"), Step("ff ff")]), stored("b", [Step("pf"), Step(None)])
    comparison = runner.compare(a, b)
    main = comparison.differences[0]
    assert (main.a, main.b, comparison.complete) == (1, 0.5, False)


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"agent_timeout": 5.0}, "limits"),
        ({"prompt_template": "Do it."}, "prompt"),
        ({"in_process": True}, "isolation"),
    ],
)
def test_unlike_conditions_are_refused_unless_they_are_under_test(stored, settings, field):
    a, b = stored("a", [Step("p")]), stored("b", [Step("p")], **settings)
    with pytest.raises(runner.RunError, match=f"{field}: "):
        runner.compare(a, b)
    assert runner.compare(a, b, under_test=field).under_test == field
