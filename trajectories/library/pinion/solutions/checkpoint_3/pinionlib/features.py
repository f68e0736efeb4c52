"""Parsing a release's `features` into their effects."""

from collections.abc import Container, Iterator
from typing import Any

from pinionlib.documents import NAME, by_name, expect, matching
from pinionlib.model import BASE, Effect, Requirement

ITEM = rf"(?P<own>{NAME})|\+(?P<plus>{NAME})|(?P<package>{NAME})(?P<weak>\?)?/(?P<asked>{NAME})"


def _requirements_on(name: str, requires: list[Requirement]) -> list[Requirement]:
    found = [requirement for requirement in requires if requirement.name == name]
    if not found:
        raise ValueError(f"an item names {name}, which is not required")
    return found


def _effects(item: Any, features: Container[str], requires: list[Requirement]) -> Iterator[Effect]:
    parts = matching(ITEM, item)
    if own := parts["own"]:
        if own not in features:
            raise ValueError(f"there is no feature {own}")
        yield Effect(None, own)
        return
    for requirement in _requirements_on(parts["plus"] or parts["package"], requires):
        if not parts["weak"]:
            yield Effect(requirement, BASE)
        if parts["asked"]:
            yield Effect(requirement, parts["asked"])


def parse_features(value: dict[str, Any], requires: list[Requirement]) -> dict[str, list[Effect]]:
    def parse_items(items: Any) -> list[Effect]:
        return [
            effect for item in expect(items, list) for effect in _effects(item, value, requires)
        ]

    return by_name(value, parse_items)
