"""A figure with its uncertainty."""

import math
from dataclasses import dataclass

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval.

    `low` and `high` bound a 95% interval. They are None when `n` is too small to give one.
    """

    estimate: float | None
    low: float | None
    high: float | None
    n: int

    def scaled(self, factor: float) -> "Estimate":
        values = (self.estimate, self.low, self.high)
        estimate, low, high = (None if value is None else value * factor for value in values)
        return Estimate(estimate, low, high, self.n)

    def within(self, least: float, most: float) -> "Estimate":
        """The same, with its interval cut to what the figure can be."""
        if self.low is None or self.high is None:
            return self
        return Estimate(self.estimate, max(least, self.low), min(most, self.high), self.n)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """One estimate less another that is independent of it. Their intervals must be symmetric."""
    count = first.n + second.n
    if first.estimate is None or second.estimate is None:
        return Estimate(None, None, None, count)
    gap = first.estimate - second.estimate
    if first.high is None or second.high is None:
        return Estimate(gap, None, None, count)
    margin = math.hypot(first.high - first.estimate, second.high - second.estimate)
    return Estimate(gap, gap - margin, gap + margin, count)


def t_quantile(degrees: float, confidence: float = CONFIDENCE) -> float:
    from scipy.special import stdtrit  # scipy.stats takes four times as long to import.

    return float(stdtrit(degrees, (1 + confidence) / 2))
