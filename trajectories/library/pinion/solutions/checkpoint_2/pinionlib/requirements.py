"""Parsing a `requires` object."""

from typing import Any

from pinionlib.documents import by_name
from pinionlib.model import Id, Requirement
from pinionlib.ranges import parse_range


def parse_requires(owner: Id, requires: dict[str, Any]) -> list[Requirement]:
    ranges = by_name(requires, parse_range)
    return [Requirement(owner, name, allowed) for name, allowed in ranges.items()]
