"""Whether two arms differ, from their difference in each cluster."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import stdev

import numpy
from numpy.typing import NDArray
from scipy.special import stdtr

from metrics.stats.clusters import TINY, cluster_mean, evened, unseen_share
from metrics.stats.estimates import CONFIDENCE, Estimate

ALPHA = round(1 - CONFIDENCE, 9)
FEWEST_CLUSTERS = math.ceil(math.log2(2 / ALPHA))

_ALL_SIGNS_UP_TO = 14
_POWER, _SIMULATIONS = 0.8, 1000

_Table = NDArray[numpy.float64]


@dataclass(frozen=True)
class Paired:
    """A paired test's result.

    `t_p` is from Student's paired test, and `exact_p` from flipping the differences' signs.
    """

    mean: Estimate
    t_p: float | None = None
    exact_p: float | None = None


def paired(
    differences: Sequence[float], widest: float = math.inf, weights: Sequence[float] = ()
) -> Paired:
    """Test whether differences are zero on average. No difference can be larger than `widest`.

    Without `weights`, all clusters weigh the same.
    """
    even = evened(differences, weights) if weights else differences
    mean = cluster_mean(even, (-widest, widest))
    if len(differences) < 2 or mean.estimate is None:
        return Paired(mean)
    if stdev(differences) <= TINY < abs(mean.estimate):
        # Any clusters that the sample missed are taken to differ as much, the other way.
        margin = 2 * unseen_share(mean.n) * abs(mean.estimate)
        low, high = max(-widest, mean.estimate - margin), min(widest, mean.estimate + margin)
        mean = replace(mean, low=low, high=high)
    table = numpy.array([differences], dtype=float)
    weighted = table * weights if weights else table
    return Paired(mean, float(_t_p(numpy.array([even]))[0]), float(_exact_p(weighted)[0]))


def smallest_p(clusters: int) -> float:
    """The least that the exact test can give: when every cluster differs the same way."""
    return min(1.0, 2 / 2.0**clusters)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's corrected p-values, so that any false finding among them all has the stated chance."""
    corrected, highest = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        corrected[index] = highest
    return corrected


def detectable(clusters: int, spread: float, comparisons: int = 1) -> float | None:
    """The least true difference that both tests find four times in five, by seeded simulation.

    `spread` is the standard deviation of a cluster's difference.
    """
    if clusters < FEWEST_CLUSTERS:
        return None
    noise = numpy.random.default_rng(0).normal(size=(_SIMULATIONS, clusters))
    low, high = 0.0, 4.0
    while high - low > 0.02:
        middle = (low + high) / 2
        p_values = numpy.maximum(comparisons * _t_p(noise + middle), _exact_p(noise + middle))
        low, high = (low, middle) if numpy.mean(p_values <= ALPHA) >= _POWER else (middle, high)
    return high * spread


def _t_p(samples: _Table) -> _Table:
    count = samples.shape[1]
    errors = numpy.maximum(samples.std(axis=1, ddof=1) / math.sqrt(count), TINY)
    return numpy.asarray(2 * stdtr(count - 1, -numpy.abs(samples.mean(axis=1)) / errors))


def _exact_p(samples: _Table) -> _Table:
    """The p-value of the sign-flip test.

    With many clusters, a seeded sample of the signs stands for them all.
    """
    count = samples.shape[1]
    if count <= _ALL_SIGNS_UP_TO:
        flips = numpy.arange(2**count)[:, None] >> numpy.arange(count) & 1
    else:
        flips = numpy.random.default_rng(0).integers(2, size=(2**_ALL_SIGNS_UP_TO, count))
        flips[0] = 0
    sums = numpy.abs(samples @ (1 - 2 * flips).T)
    return numpy.asarray(numpy.mean(sums >= sums[:, :1] - TINY, axis=1))
