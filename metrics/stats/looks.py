"""What it takes to call a result, where data may be added after it has been looked at."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics.stats.estimates import CONFIDENCE
from metrics.stats.paired import FEWEST_CLUSTERS

# The first look leaves room for a second: together they err 5% of the time at most.
FIRST_LEVEL, LATER_LEVEL = 0.04, 0.01


@dataclass(frozen=True)
class Looks:
    """The looks before this one: how many clusters each had. One with too few costs nothing."""

    earlier: Sequence[int] = ()

    @property
    def number(self) -> int:
        return 1 + len(self.earlier)

    @property
    def level(self) -> float:
        """The p-value that Student's test must reach for a verdict."""
        return LATER_LEVEL if max(self.earlier, default=0) >= FEWEST_CLUSTERS else FIRST_LEVEL

    @property
    def confidence(self) -> float:
        """That of an interval which decides something."""
        return 1 - LATER_LEVEL if max(self.earlier, default=0) > 1 else CONFIDENCE

    def after(self, clusters: int) -> "Looks":
        """The looks that the next one has behind it, if this one has so many clusters."""
        return Looks((*self.earlier, clusters))
