"""The values that expressions have."""

import math
from fractions import Fraction

Value = Fraction | str | bool | list["Value"] | dict[str, "Value"]


def nearest(number: Fraction) -> Fraction:
    """Round to a whole number, with halves away from zero."""
    size = Fraction(math.floor(abs(number) + Fraction(1, 2)))
    return -size if number < 0 else size
