"""Readers, each of which turns one value of a request into ours or refuses it as invalid."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Any

from roombooklib import times
from roombooklib.faults import Fault, require

Reader = Callable[[Any], Any]
Readers = Mapping[str, Reader]

NAME = r"[a-z0-9-]{1,40}"
DATE = r"2[0-9]{3}-[0-9]{2}-[0-9]{2}"


def read(source: Any, readers: Readers, *required: str) -> dict[str, Any]:
    """Those fields of an object that have a reader."""
    require(isinstance(source, dict) and source.keys() >= set(required))
    return {key: reader(source[key]) for key, reader in readers.items() if key in source}


def text(pattern: str, convert: Reader = str) -> Reader:
    def reader(value: Any) -> Any:
        require(isinstance(value, str) and re.fullmatch(pattern, value, re.DOTALL))
        try:
            return convert(value)
        except ValueError as error:
            raise Fault("invalid") from error

    return reader


def whole(lowest: int, highest: float = math.inf) -> Reader:
    def reader(value: Any) -> int:
        require(type(value) is int and lowest <= value <= highest)
        return value

    return reader


def numeral(number: Reader) -> Reader:
    """A number as a query gives it."""
    return text("[0-9]+", lambda digits: number(int(digits)))


def distinct(item: Reader, fewest: int) -> Reader:
    """A list without repeats."""

    def reader(value: Any) -> list[Any]:
        require(isinstance(value, list))
        items = [item(each) for each in value]
        require(len(set(items)) == len(items) >= fewest)
        return items

    return reader


name = text(NAME)
positive = whole(1)
priority = whole(0, 9)
day = text(DATE, date.fromisoformat)
time = text(
    DATE + "T[0-9]{2}:[0-9]{2}", lambda value: times.to_minutes(datetime.fromisoformat(value))
)
