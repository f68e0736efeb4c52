"""The unit and the range of each kind of figure, and how an amount in that unit is written."""

import math
import re
from dataclasses import dataclass, replace

from metrics.stats.clusters import UNBOUNDED, Bounds

_POSITIVE: Bounds = (0, math.inf)
_AMOUNT = re.compile(
    r"(?P<minus>[-+]?)(?P<dollar>\$?) ?"
    r"(?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?) ?(?P<percent>%?)"
)
# On a scale of 100, a level or a margin this small was meant as a share.
_SMALL_LEVEL, _SMALL_MARGIN = 1, 0.25


@dataclass(frozen=True)
class Unit:
    """What a figure is counted in.

    `form` shows an amount, and `advice` says how to write one. `whole` is what 100% stands for,
    where a percentage means anything.
    """

    bounds: Bounds
    form: str
    advice: str
    whole: float | None = None

    @property
    def is_share(self) -> bool:
        """Whether it runs from nothing to the whole."""
        return self.bounds == (0, self.whole)

    def read(self, text: object) -> float:
        """An amount as people write it, such as `80%` or `$5`. Raises ValueError."""
        if "," in (word := str(text).strip().replace("_", "")):
            raise ValueError(f"the comma in '{text}' could mean two things. Write it like 1500.25")
        parts = _AMOUNT.fullmatch(word)
        if not parts or not math.isfinite(value := float(parts["minus"] + parts["number"])):
            raise ValueError(f"'{text}' is no number. {self.advice}")
        if (parts["percent"] and not self.whole) or (parts["dollar"] and "$" not in self.form):
            raise ValueError(f"'{text}' is in another unit. {self.advice}")
        return value / (100 / self.whole) if parts["percent"] and self.whole else value

    def as_meant(self, value: float, *, is_margin: bool) -> float:
        """An amount on this unit's scale, where it was plainly written on the other.

        Nobody asks for 0.8 of 100 points, or allows a share to be off by 200%.
        """
        if self.whole == 100 and 0 < value <= (_SMALL_MARGIN if is_margin else _SMALL_LEVEL):
            return round(value * 100, 9)
        is_change = is_margin or not self.is_share
        return value / 100 if self.whole == 1 and is_change and abs(value) >= 1 else value

    def allows(self, value: float, *, is_margin: bool) -> bool:
        low, high = self.bounds
        is_within = 0 <= value < high - low if is_margin else low <= value <= high
        return is_within and self.as_meant(value, is_margin=is_margin) == value

    def show(self, value: float) -> str:
        """An amount with its unit, and with all its digits."""
        number = abs(value) * (100 if "%" in self.form else 1)
        return "-" * (value < 0) + self.form.format(f"{number:.10g}")


SHARE = Unit((0, 1), "{}%", "Write a share as 0.8 or 80%", whole=1)
SHARE_SLOPE = Unit((-1, 1), "{}% an amendment", "Write this slope as 0.01 or 1%", whole=1)
# Erosion and verbosity are shares too, but the field writes them as decimals.
RATIO = replace(SHARE, form="{}")
RATIO_SLOPE = replace(SHARE_SLOPE, form="{} an amendment")
POINTS = Unit((0, 100), "{} of 100", "Write points of 100 as 80 or 80%", whole=100)
DOLLARS = Unit(_POSITIVE, "${}", "Write dollars as 1.5 or $1.50")
DOLLAR_SLOPE = Unit(UNBOUNDED, "${} an amendment", DOLLARS.advice)
MASS = Unit(_POSITIVE, "{}", "Write a mass as a plain number")
LINES = Unit(_POSITIVE, "{} lines", "Write lines as a plain number")
FUNCTIONS = Unit(_POSITIVE, "{} functions", "Write functions as a plain number")
SECONDS = Unit(_POSITIVE, "{} seconds", "Write seconds as a plain number")
TOKENS = Unit(_POSITIVE, "{} tokens", "Write tokens as a plain number")
JOULES = Unit(_POSITIVE, "{} joules", "Write joules as a plain number")
WATTS = Unit(_POSITIVE, "{} watts", "Write watts as a plain number")
MEBIBYTES = Unit(_POSITIVE, "{} MiB", "Write MiB as a plain number")
AMENDMENTS = Unit(_POSITIVE, "{} amendments", "Write amendments as a plain number")
