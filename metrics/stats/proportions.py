"""Shares of independent tries."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

from metrics.stats.estimates import CONFIDENCE


def wilson(successes: int, tries: int) -> tuple[float, float]:
    return _wilson(successes / tries, tries)


def weighted_wilson(share: float, weights: Sequence[float]) -> tuple[float, float]:
    """The interval of a weighted share. Unequal weights count as fewer tries, by Kish's formula."""
    return _wilson(share, sum(weights) ** 2 / sum(weight**2 for weight in weights))


def _wilson(share: float, tries: float) -> tuple[float, float]:
    # scipy's takes only whole numbers of tries.
    added = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / tries
    middle, half = share + added / 2, sqrt(added * (share * (1 - share) + added / 4))
    low, high = ((middle + step) / (1 + added) for step in (-half, half))
    return low if share > 0 else 0.0, high if share < 1 else 1.0
