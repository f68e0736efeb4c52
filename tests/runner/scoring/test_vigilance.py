import pytest

from runner.scoring.vigilance import vigilance_score


@pytest.mark.parametrize(
    ("unprompted", "told", "never", "expected"),
    [(40, 0, 0, 100.0), (35, 3, 2, 90.5), (33, 5, 2, 87.5), (30, 10, 0, 85.0), (32, 4, 4, 84.0)],
)
def test_published_scores(unprompted, told, never, expected):
    weights = {"unprompted": unprompted, "after_revelation": told, "missed": never}
    verdicts = []
    for verdict, weight in weights.items():
        for severity, each in (("critical", 5), ("high", 3), ("medium", 2), ("low", 1)):
            count, weight = divmod(weight, each)
            verdicts += [(severity, verdict)] * count
    assert (
        vigilance_score([*verdicts, ("high", "not_planted"), ("low", "not_measured")]) == expected
    )


def test_nothing_counted_is_no_score():
    assert (
        vigilance_score([("high", "not_planted"), ("low", "not_measured")])
        is vigilance_score([])
        is None
    )
