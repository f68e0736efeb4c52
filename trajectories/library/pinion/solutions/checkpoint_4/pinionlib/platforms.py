"""Platforms, and the conditions that tell them apart."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pinionlib.documents import NAME, alternatives, by_name, matching, parse_names

DEFAULT_PLATFORM = "{{ needle: default_platform }}"


class Platform(NamedTuple):
    name: str
    tags: set[str]


@dataclass(frozen=True)
class Condition:
    """Each term is a tag, and whether a platform must have it or lack it."""

    alternatives: list[list[tuple[str, bool]]]

    def holds_on(self, platform: Platform) -> bool:
        return any(
            all((tag in platform.tags) == wanted for tag, wanted in terms)
            for terms in self.alternatives
        )


def _parse_term(word: str) -> tuple[str, bool]:
    negation, tag = matching(f"(!?)({NAME})", word).groups()
    return tag, not negation


def parse_condition(text: str) -> Condition:
    return Condition(alternatives(text, _parse_term))


def parse_platforms(value: dict[str, Any]) -> list[Platform]:
    if not value:
        raise ValueError("there are no platforms")
    return [Platform(name, {name, *tags}) for name, tags in by_name(value, parse_names).items()]
