"""The values that expressions have."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Unknown:
    """Always truthy, so `unknown_among(...) or ...` reads as "unless something is unknown"."""

    needs: set[str]


@dataclass
class Record:
    """An object of the order, which knows where in the order it is."""

    path: str
    fields: dict[str, "Value"]

    def field(self, name: str) -> "Value":
        return self.fields.get(name, Unknown({f"{self.path}.{name}"}))


Value = Fraction | str | bool | list["Value"] | Record | Unknown


def unknown_among(values: Iterable[Value]) -> Unknown | None:
    """One unknown that needs all that these values need, if they need anything."""
    needs = {path for value in values if isinstance(value, Unknown) for path in value.needs}
    return Unknown(needs) if needs else None


def contains(wanted: Value, items: list[Value]) -> bool | Unknown:
    return wanted in items or unknown_among(items) or False


def all_true(items: list[Value]) -> bool | Unknown:
    return False not in items and (unknown_among(items) or True)


def add_up(items: list[Value]) -> Fraction | Unknown:
    return unknown_among(items) or sum(items, Fraction())


def nearest(number: Fraction) -> Fraction:
    """Round to a whole number, with halves away from zero."""
    size = Fraction(math.floor(abs(number) + Fraction(1, 2)))
    return -size if number < 0 else size
