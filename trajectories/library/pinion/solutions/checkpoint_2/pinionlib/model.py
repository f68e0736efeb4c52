"""Releases and what they require."""

from dataclasses import dataclass
from typing import NamedTuple

from pinionlib.ranges import Range
from pinionlib.versions import Version

PROJECT_LABEL = "{{ needle: project_label }}"


class Id(NamedTuple):
    name: str
    version: Version

    def rivals(self, other: "Id") -> bool:
        """Whether the other is a different release of the same package."""
        return self.name == other.name and self != other

    def __str__(self) -> str:
        return f"{self.name} {self.version}" if self.name else PROJECT_LABEL


# The manifest is treated as a release with no name, which sorts before all others.
PROJECT = Id("", Version(()))

# The releases that the project and each release use.
Graph = dict[Id, set[Id]]


@dataclass(frozen=True, eq=False)
class Requirement:
    owner: Id
    name: str
    range: Range


@dataclass(frozen=True, eq=False)
class Release:
    id: Id
    requires: list[Requirement]
    yanked: bool = False
