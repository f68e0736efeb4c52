"""Column types, and how their values are read and written."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from sluicelib.faults import ensure, reported_as

Value = str | int | Fraction | None
Cell = str | int | None  # A value in its JSON form.

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SECOND = timedelta(seconds=1)


class Numeral(str):
    """A JSON number with a fraction or an exponent, as it was written."""


load_json = partial(json.loads, parse_float=Numeral)


class Type(NamedTuple):
    name: str
    pattern: str
    json_kinds: tuple[type, ...]
    convert: Callable[[str], Value]
    show: Callable[[Any], Cell]
    scale: int | None = None  # Only numbers have one.

    def from_text(self, text: str) -> Value:
        ensure(re.fullmatch(self.pattern, text, re.ASCII | re.DOTALL), "bad-value")
        with reported_as("bad-value", ValueError):
            return self.convert(text)

    def from_json(self, item: Any) -> Value:
        ensure(type(item) in self.json_kinds, "bad-value")
        return self.from_text(item if isinstance(item, str) else json.dumps(item))

    def to_cell(self, value: Value) -> Cell:
        return None if value is None else self.show(value)


def _show_decimal(scale: int, value: Fraction) -> str:
    whole, part = divmod(int(abs(value) * 10**scale), 10**scale)
    sign = "-" if value < 0 else ""
    return f"{sign}{whole}.{part:0{scale}}"


def _decimal(scale: int) -> Type:
    pattern = rf"-?\d+(\.\d{{1,{scale}}})?"
    show = partial(_show_decimal, scale)
    return Type(f"decimal({scale})", pattern, (str, int, Numeral), Fraction, show, scale)


TEXT = Type("text", ".*", (str,), str, str)
INT = Type("int", r"-?\d+", (int,), int, int, scale=0)
BOOL = Type("bool", "true|false", (bool,), json.loads, bool)
# A time is held as seconds since the epoch.
TIME = Type(
    "time",
    r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:[0-5]\d)",
    (str,),
    lambda text: (datetime.fromisoformat(text) - EPOCH) // SECOND,
    lambda seconds: f"{EPOCH + seconds * SECOND:%Y-%m-%dT%H:%M:%SZ}",
)
DECIMALS = {scale: _decimal(scale) for scale in range(1, 10)}
TYPES = {kind.name: kind for kind in (TEXT, INT, BOOL, TIME, *DECIMALS.values())}


def common_type(one: Type, other: Type) -> Type:
    if one == other:
        return one
    ensure(None not in (one.scale, other.scale), "bad-type")
    return DECIMALS[max(one.scale, other.scale)]
