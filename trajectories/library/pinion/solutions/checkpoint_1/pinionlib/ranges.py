"""Ranges of versions."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pinionlib.documents import alternatives, matching
from pinionlib.versions import Version, parse_version

TESTS: dict[str, Callable[[Version, Version], bool]] = {
    "": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~": lambda version, bound: version >= bound and version.numbers[:2] == bound.numbers[:2],
    "^": lambda version, bound: version >= bound and version.series == bound.series,
}


class Term(NamedTuple):
    test: Callable[[Version, Version], bool]
    bound: Version

    def invites(self, prerelease: Version) -> bool:
        return not self.bound.plain and self.bound.numbers == prerelease.numbers


@dataclass(frozen=True)
class Range:
    alternatives: list[list[Term]]

    def __contains__(self, version: Version) -> bool:
        return any(_fits(version, terms) for terms in self.alternatives)


def _fits(version: Version, terms: list[Term]) -> bool:
    invited = version.plain or any(term.invites(version) for term in terms)
    return invited and all(test(version, bound) for test, bound in terms)


def _parse_term(word: str) -> Term:
    sign, bound = matching("([<>!]?=|[<>~^]?)(.*)", word).groups()
    return Term(TESTS[sign], parse_version(bound))


def parse_range(value: Any) -> Range:
    return Range(alternatives(value, _parse_term))
