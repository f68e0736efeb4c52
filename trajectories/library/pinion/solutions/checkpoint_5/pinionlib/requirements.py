"""Parsing a `requires` object."""

from typing import Any

from pinionlib.documents import fields, parse_name, parse_names
from pinionlib.model import Id, Requirement
from pinionlib.platforms import parse_condition
from pinionlib.ranges import parse_range


def range_fields(value: Any, **defaults: Any) -> dict[str, Any]:
    """The fields of an object with a `range`, for which a plain range may stand."""
    return fields({"range": value} if isinstance(value, str) else value, range="*", **defaults)


def _parse_requirement(owner: Id, name: str, position: int, value: Any) -> Requirement:
    given = range_fields(value, features=[], defaults=True, optional=False, when="*")
    return Requirement(
        owner=owner,
        name=parse_name(name),
        position=position,
        range=parse_range(given["range"]),
        features=parse_names(given["features"]),
        defaults=given["defaults"],
        optional=given["optional"],
        when=parse_condition(given["when"]),
    )


def _listed(value: Any) -> list[Any]:
    if value == []:
        raise ValueError("a list of requirements is empty")
    return value if isinstance(value, list) else [value]


def parse_requires(owner: Id, requires: dict[str, Any]) -> list[Requirement]:
    return [
        _parse_requirement(owner, name, position, item)
        for name, value in requires.items()
        for position, item in enumerate(_listed(value))
    ]
