"""Releases and what they require."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pinionlib.platforms import Condition
from pinionlib.ranges import Range
from pinionlib.versions import Version

PROJECT_LABEL = "{{ needle: project_label }}"
DEFAULT_FEATURE = "{{ needle: default_feature }}"

# The nameless feature that stands for a release itself. A requirement that asks for it is in force.
BASE = ""


class Id(NamedTuple):
    name: str
    version: Version

    def rivals(self, other: "Id") -> bool:
        """Whether the other is a different release in the same series of the same package."""
        same_series = self.version.series == other.version.series
        return self.name == other.name and same_series and self != other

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
    position: int
    range: Range
    features: list[str]
    defaults: bool
    optional: bool
    when: Condition

    def features_of(self, release: "Release") -> list[str]:
        """What this asks of the release that meets it, before any item adds to that."""
        if self.defaults and DEFAULT_FEATURE in release.features:
            return [*self.features, DEFAULT_FEATURE]
        return self.features


class Effect(NamedTuple):
    """Asks for a feature through a requirement, or with no requirement turns on the owner's."""

    requirement: Requirement | None
    feature: str


@dataclass(frozen=True, eq=False)
class Release:
    id: Id
    requires: list[Requirement]
    conflicts: dict[str, Range]
    offers: dict[str, Version] = field(default_factory=dict)
    features: dict[str, list[Effect]] = field(default_factory=dict)
    yanked: bool = False
    sole: bool = False

    def effects(self, feature: str) -> list[Effect] | None:
        """What turning on a feature does, or None if there is no such feature."""
        if feature == BASE:
            return [Effect(each, BASE) for each in self.requires if not each.optional]
        return self.features.get(feature)

    def excludes(self, other: "Release") -> bool:
        """Whether the two cannot both be chosen, even for different platforms."""
        if self is other or self.id.name != other.id.name:
            return False
        return self.sole or other.sole or self.id.rivals(other.id)

    def conflicts_with(self, other: "Release") -> bool:
        return any(
            name in other.offers and other.offers[name] in banned
            for name, banned in self.conflicts.items()
        )
