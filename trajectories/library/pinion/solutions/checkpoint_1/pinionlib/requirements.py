"""Parsing a `requires` object."""

from typing import Any

from pinionlib.documents import by_name
from pinionlib.model import Requirement
from pinionlib.ranges import parse_range


def parse_requires(requires: dict[str, Any]) -> list[Requirement]:
    ranges = by_name(requires, parse_range)
    return [Requirement(name, allowed) for name, allowed in ranges.items()]
