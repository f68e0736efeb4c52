"""Shares of independent tries."""

from metrics.stats.estimates import CONFIDENCE


def wilson(successes: int, tries: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(successes, tries).proportion_ci(CONFIDENCE, method="wilson")
    return float(low), float(high)
