import numpy
import pytest
from scipy.stats import t, theilslopes

from metrics.stats.trends import trend


def test_the_slope_is_scipys_and_leaves_out_what_is_unknown():
    y = numpy.random.default_rng(0).normal(size=40).cumsum()
    found = trend([*enumerate(y), (41, None)])
    assert (found.estimate, found.n) == (pytest.approx(theilslopes(y).slope), 40)


def test_two_points_give_a_slope_and_no_interval():
    assert (trend([(1, 0.5)]).estimate, trend([(1, 0.5), (1, 0.7)]).estimate) == (None, None)
    found = trend([(1, 0.5), (3, 0.7)])
    assert (found.estimate, found.low, found.high) == (pytest.approx(0.1), None, None)


@pytest.mark.parametrize("steps", range(2, 11))
def test_the_interval_uses_scipys_t_for_every_number_of_stretches(steps):
    found = trend((n, float(n == 1)) for n in range(steps + 1))
    error = (1.2 * 2 * steps / (steps - 1)) ** 0.5 / steps
    assert (found.low, found.high) == pytest.approx(t.interval(0.95, steps - 1, scale=error))


@pytest.mark.parametrize(("length", "memory"), [(6, 1), (100, 1), (100, 0.9), (100, 0)])
def test_the_interval_covers_the_drift_of_a_correlated_series(length, memory):
    chance, covered = numpy.random.default_rng(1), 0
    for _ in range(400):
        noise = [0]
        for step in chance.normal(size=length):
            noise.append(memory * noise[-1] + step)
        found = trend((n, 0.3 * n + value) for n, value in enumerate(noise[1:]))
        covered += found.low <= 0.3 <= found.high
    assert covered >= 0.93 * 400
