"""A figure with its uncertainty."""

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


def t_quantile(degrees: float, confidence: float = CONFIDENCE) -> float:
    from scipy.special import stdtrit  # scipy.stats takes four times as long to import.

    return float(stdtrit(degrees, (1 + confidence) / 2))
