"""How likely a paired test is to find a difference, by seeded simulation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from statistics import fmean, variance

import numpy

from metrics.stats.clusters import TINY
from metrics.stats.paired import ALPHA, FEWEST_CLUSTERS, Table, exact_p, t_p

LIKELY = 0.8
MOST_CLUSTERS = 200
_SIMULATIONS = 2000
# Beyond so many clusters, the exact test is slow and hardly ever overrules Student's.
_EXACT_UP_TO = 11

# One arm's value in each trial, by cluster.
Trials = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Variation:
    """Standard deviations: of two arms' true difference `between` clusters, and `within` trials."""

    between: float
    within: float

    def spread(self, trials: int) -> float:
        """The standard deviation of the difference that one cluster shows."""
        return math.sqrt(self.between**2 + 2 * self.within**2 / trials)


def variation_of(arms: Sequence[Trials]) -> Variation | None:
    """What some arms' results show of their variation, if they vary over two clusters or more.

    With one arm, a difference is taken to vary between clusters as much as its own results do.
    With one trial, nothing shows what more trials would gain, so they are taken to gain nothing.
    """
    within, groups = _within(arms), combinations(arms, 2 if arms[1:] else 1)
    found = [each for group in groups if (each := _between(group, within)) is not None]
    between = max(0, fmean(found)) if found else 0
    return (
        Variation(math.sqrt(between), math.sqrt(within))
        if found and between + within > TINY
        else None
    )


def _within(arms: Sequence[Trials]) -> float:
    repeated = [values for arm in arms for values in arm.values() if len(values) > 1]
    return fmean(map(variance, repeated), [len(each) - 1 for each in repeated]) if repeated else 0


def _between(group: Sequence[Trials], within: float) -> float | None:
    """The variance of a pair's difference, or of one arm's mean, less what its trials add."""
    names = [name for name in group[0] if name in group[-1]]
    if len(names) < 2:
        return None
    signed = list(zip((1, -1), group, strict=False))
    values = [sum(sign * fmean(arm[name]) for sign, arm in signed) for name in names]
    return variance(values) - fmean(sum(within / len(arm[name]) for arm in group) for name in names)


def noise(clusters: int) -> Table:
    """Many samples of standard normal values, each with its mirror image. They never change."""
    half = numpy.random.default_rng(0).normal(size=(_SIMULATIONS // 2, clusters))
    return numpy.vstack([half, -half])


def resamples(values: Sequence[float], clusters: int) -> Table:
    """Many samples that are drawn from these values. They never change."""
    return numpy.random.default_rng(0).choice(values, size=(_SIMULATIONS, clusters))


def power(clusters: int, difference: float, spread: float, level: float) -> float:
    """The chance of finding a true difference, where Student's p-value must reach `level`."""
    return _share_found(noise(clusters) * spread + difference, level)


def detectable(clusters: int, spread: float, level: float) -> float | None:
    """The least true difference that is LIKELY to be found."""
    if clusters < FEWEST_CLUSTERS:
        return None
    low, high = 0.0, 8.0
    while high - low > 0.01:
        middle = (low + high) / 2
        is_found = power(clusters, middle, 1, level) >= LIKELY
        low, high = (low, middle) if is_found else (middle, high)
    return high * spread


def more_clusters(differences: Sequence[float], level: float) -> int | None:
    """How many more clusters would make a verdict LIKELY, if they are like those in hand.

    None if that takes over MOST_CLUSTERS.
    """
    more = resamples(differences, MOST_CLUSTERS)
    samples = numpy.hstack([numpy.tile(differences, (_SIMULATIONS, 1)), more])
    for count in chain(range(1, 20), range(20, MOST_CLUSTERS + 1, 5)):
        if _share_found(samples[:, : len(differences) + count], level) >= LIKELY:
            return count
    return None


def _share_found(samples: Table, level: float) -> float:
    if samples.shape[1] < FEWEST_CLUSTERS:
        return 0
    untied = (numpy.abs(samples) > TINY).sum(axis=1)
    found = samples[(t_p(samples) <= level) & (untied >= FEWEST_CLUSTERS)]
    if samples.shape[1] <= _EXACT_UP_TO:
        found = found[exact_p(found) <= ALPHA]
    return len(found) / len(samples)
