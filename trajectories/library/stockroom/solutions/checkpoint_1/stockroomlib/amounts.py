"""Quantities with their values, exact to the cent."""

import math
from fractions import Fraction
from typing import NamedTuple


class Amount(NamedTuple):
    quantity: int = 0
    cents: int = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.quantity + other.quantity, self.cents + other.cents)

    def __neg__(self) -> "Amount":
        return Amount(-self.quantity, -self.cents)

    def __str__(self) -> str:
        return f"{self.quantity} {money(self.cents)}"

    def part(self, quantity: int) -> "Amount":
        """So many of these units, with their share of the value."""
        return Amount(quantity, _rounded(Fraction(self.cents * quantity, self.quantity)))


def priced(quantity: int, cost: str) -> Amount:
    return Amount(quantity, _rounded(Fraction(cost) * quantity * 100))


def money(cents: int) -> str:
    whole, rest = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}{whole}.{rest:02}"


def _rounded(cents: Fraction) -> int:
    return math.floor(cents + Fraction(1, 2))
