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
# Of the whole scale: one task in ten that collapses, and room for chance.
_COLLAPSE = 0.15

Table = NDArray[numpy.float64]


@dataclass(frozen=True)
class Paired:
    """A paired test's p-values: Student's, and that from flipping the differences' signs."""

    t_p: float
    exact_p: float

    def separates(self, level: float) -> bool:
        """Whether both tests find a difference. Student's p-value must reach `level`."""
        return self.t_p <= level and self.exact_p <= ALPHA


def paired(differences: Sequence[float], weights: Sequence[float] = ()) -> Paired | None:
    """Test whether differences are zero on average. Without `weights`, all weigh the same."""
    if len(differences) < 2:
        return None
    even = evened(differences, weights) if weights else differences
    table = numpy.array([differences], dtype=float)
    weighted = table * weights if weights else table
    return Paired(float(t_p(numpy.array([even]))[0]), float(exact_p(weighted)[0]))


def mean_difference(
    differences: Sequence[float],
    widest: float = math.inf,
    weights: Sequence[float] = (),
    confidence: float = CONFIDENCE,
) -> Estimate:
    """The mean of differences, of which none can be larger than `widest`, with its interval."""
    even = evened(differences, weights) if weights else differences
    mean = cluster_mean(even, (-widest, widest), confidence)
    if mean.n > 1 and mean.estimate and stdev(differences) <= TINY < abs(mean.estimate):
        # Any clusters that the sample missed are taken to differ as much, the other way.
        margin = 2 * unseen_share(mean.n, confidence) * abs(mean.estimate)
        mean = replace(mean, low=mean.estimate - margin, high=mean.estimate + margin)
    return mean.within(-widest, widest)


def allowing_for_collapses(mean: Estimate, widest: float) -> Estimate:
    """A difference in pass rates, with room for either arm to fail a rare task outright.

    An end that sets the arms apart stays as it is, or no small sample could show a small gap.
    """
    if mean.estimate is None or mean.low is None or mean.high is None:
        return mean
    room = widest * min(_COLLAPSE, unseen_share(mean.n))
    low = mean.low if mean.low > 0 else min(mean.low, mean.estimate - room)
    high = mean.high if mean.high < 0 else max(mean.high, mean.estimate + room)
    return replace(mean, low=low, high=high).within(-widest, widest)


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


def t_p(samples: Table) -> Table:
    """The p-value of Student's test, for each row."""
    count = samples.shape[1]
    errors = numpy.maximum(samples.std(axis=1, ddof=1) / math.sqrt(count), TINY)
    return numpy.asarray(2 * stdtr(count - 1, -numpy.abs(samples.mean(axis=1)) / errors))


def exact_p(samples: Table) -> Table:
    """The p-value of the sign-flip test, for each row.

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
