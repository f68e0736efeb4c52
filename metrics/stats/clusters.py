"""Means over clusters, such as trajectories, whose members are correlated.

Each cluster gives one value, and the interval is Student's (Miller, "Adding Error Bars to Evals",
2024).
"""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

from metrics.stats.estimates import CONFIDENCE, Estimate, t_quantile

Bounds = tuple[float, float]
UNBOUNDED: Bounds = (-math.inf, math.inf)
# Differences smaller than this are left by rounding.
TINY = 1e-12


def cluster_mean(
    values: Sequence[float], bounds: Bounds = UNBOUNDED, confidence: float = CONFIDENCE
) -> Estimate:
    """A mean with Student's interval.

    One cluster gives no interval, and clusters that all agree never give one of no width.
    """
    count = len(values)
    if count < 2:
        return Estimate(values[0] if values else None, None, None, count)
    mean, spread = fmean(values), stdev(values)
    if spread > TINY:
        margin = t_quantile(count - 1, confidence) * spread / math.sqrt(count)
        return Estimate(mean, max(bounds[0], mean - margin), min(bounds[1], mean + margin), count)
    if math.inf in map(abs, bounds):
        return Estimate(mean, None, None, count)
    return Estimate(mean, *_with_unseen(mean, count, bounds, confidence), count)


def _with_unseen(mean: float, count: int, bounds: Bounds, confidence: float) -> Bounds:
    """The mean if all clusters that a sample could have missed lay at one bound, or the other."""
    low, high = (mean + unseen_share(count, confidence) * (bound - mean) for bound in bounds)
    return low, high


def evened(values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Values that weigh the same, and have the mean and the standard error of the weighted ones.

    This is the usual linearisation of a ratio of two totals.
    """
    mean, typical = fmean(values, weights), fmean(weights)
    pairs = zip(values, weights, strict=True)
    return [mean + weight / typical * (value - mean) for value, weight in pairs]


def cluster_ratio(tops: Sequence[float], bottoms: Sequence[float]) -> Estimate:
    """The ratio of two totals, to each of which every cluster adds. It is linearised as above."""
    if not (total := math.fsum(bottoms)):
        return Estimate(None, None, None, len(bottoms))
    ratio, typical = math.fsum(tops) / total, total / len(bottoms)
    pairs = zip(tops, bottoms, strict=True)
    mean = cluster_mean([ratio + (top - ratio * bottom) / typical for top, bottom in pairs])
    return Estimate(ratio, mean.low, mean.high, mean.n)


def unseen_share(count: int, confidence: float = CONFIDENCE) -> float:
    """The share of all clusters that could be unlike a sample of so many that agree."""
    return float(1 - ((1 - confidence) / 2) ** (1 / count))


def cluster_share(values: Sequence[float], confidence: float = CONFIDENCE) -> Estimate:
    """A mean of shares, with its interval.

    For values from 0 to 1, which near either end are too skewed for Student's interval alone. So it
    is widened to the same interval on the scale of log odds, where that reaches further.
    """
    plain = cluster_mean(values, (0, 1), confidence)
    if plain.estimate is None or plain.low is None or plain.high is None or stdev(values) <= TINY:
        return plain
    mean, margin = plain.estimate, max(plain.high - plain.estimate, plain.estimate - plain.low)
    odds, reach = math.log(mean / (1 - mean)), margin / (mean * (1 - mean))
    low, high = (1 / (1 + math.exp(-odds - sign * min(reach, 30))) for sign in (-1, 1))
    return Estimate(mean, min(low, plain.low), max(high, plain.high), plain.n)


def cluster_rate(values: Sequence[float], confidence: float = CONFIDENCE) -> Estimate:
    """A mean of pass rates, with an interval that allows for a collapse.

    An agent may fail a rare task outright, or solve one. A sample that lacks such a task has no
    spread that would show it.
    """
    share = cluster_share(values, confidence)
    if share.estimate is None or share.low is None or share.high is None:
        return share
    low, high = _with_unseen(share.estimate, share.n, (0, 1), confidence)
    return Estimate(share.estimate, min(low, share.low), max(high, share.high), share.n)
