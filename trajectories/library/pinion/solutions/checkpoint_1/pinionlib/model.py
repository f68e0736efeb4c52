"""Releases and what they require."""

from dataclasses import dataclass
from typing import NamedTuple

from pinionlib.ranges import Range
from pinionlib.versions import Version


class Id(NamedTuple):
    name: str
    version: Version

    def rivals(self, other: "Id") -> bool:
        """Whether the other is a different release of the same package."""
        return self.name == other.name and self != other

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


# The manifest is treated as a release with no name, which sorts before all others.
PROJECT = Id("", Version(()))


@dataclass(frozen=True, eq=False)
class Requirement:
    name: str
    range: Range


@dataclass(frozen=True, eq=False)
class Release:
    id: Id
    requires: list[Requirement]
    yanked: bool = False
