"""Parsing a `requires` object."""

from typing import Any

from pinionlib.documents import fields, parse_name, parse_names
from pinionlib.model import Id, Requirement
from pinionlib.ranges import parse_range


def range_fields(value: Any, **defaults: Any) -> dict[str, Any]:
    """The fields of an object with a `range`, for which a plain range may stand."""
    return fields({"range": value} if isinstance(value, str) else value, range="*", **defaults)


def _parse_requirement(owner: Id, name: str, value: Any) -> Requirement:
    given = range_fields(value, features=[], defaults=True, optional=False)
    return Requirement(
        owner=owner,
        name=parse_name(name),
        range=parse_range(given["range"]),
        features=parse_names(given["features"]),
        defaults=given["defaults"],
        optional=given["optional"],
    )


def parse_requires(owner: Id, requires: dict[str, Any]) -> list[Requirement]:
    return [_parse_requirement(owner, name, value) for name, value in requires.items()]
