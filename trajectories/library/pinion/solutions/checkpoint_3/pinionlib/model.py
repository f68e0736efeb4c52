"""Releases and what they require."""

from dataclasses import dataclass, field
from typing import NamedTuple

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
    features: list[str]
    defaults: bool
    optional: bool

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
    features: dict[str, list[Effect]] = field(default_factory=dict)
    yanked: bool = False

    def effects(self, feature: str) -> list[Effect] | None:
        """What turning on a feature does, or None if there is no such feature."""
        if feature == BASE:
            return [Effect(each, BASE) for each in self.requires if not each.optional]
        return self.features.get(feature)
