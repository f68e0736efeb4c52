"""The manifest's changes to what releases require."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pinionlib.documents import NAME, matching, parse_name
from pinionlib.model import PROJECT, Requirement
from pinionlib.ranges import Range, parse_range
from pinionlib.requirements import range_fields


class Target(NamedTuple):
    """What a release must offer to meet a requirement."""

    name: str
    range: Range


@dataclass(frozen=True)
class Overrides:
    targets: dict[str, Target]

    def target(self, requirement: Requirement) -> Target:
        written = Target(requirement.name, requirement.range)
        if requirement.owner == PROJECT:
            return written
        general = self.targets.get(requirement.name, written)
        return self.targets.get(f"{requirement.owner.name}/{requirement.name}", general)


def _parse_target(key: str, value: Any) -> Target:
    given = range_fields(value, package=matching(f"(?:{NAME}/)?({NAME})", key)[1])
    return Target(parse_name(given["package"]), parse_range(given["range"]))


def parse_overrides(value: dict[str, Any]) -> Overrides:
    return Overrides({key: _parse_target(key, item) for key, item in value.items()})
