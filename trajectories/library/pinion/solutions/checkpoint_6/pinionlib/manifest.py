"""Reading the manifest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pinionlib.documents import by_name, fields, load
from pinionlib.model import PROJECT, Release
from pinionlib.overrides import Overrides, parse_overrides
from pinionlib.platforms import DEFAULT_PLATFORM, Platform, parse_platforms
from pinionlib.ranges import parse_range
from pinionlib.requirements import parse_requires

MANIFEST = Path("pinion.json")


@dataclass(frozen=True)
class Manifest:
    project: Release
    platforms: list[Platform]
    overrides: Overrides


def _parse_manifest(value: Any) -> Manifest:
    given = fields(value, requires={}, conflicts={}, overrides={}, platforms={DEFAULT_PLATFORM: []})
    requires = parse_requires(PROJECT, given["requires"])
    return Manifest(
        project=Release(PROJECT, requires, by_name(given["conflicts"], parse_range)),
        platforms=parse_platforms(given["platforms"]),
        overrides=parse_overrides(given["overrides"]),
    )


def read_manifest() -> Manifest:
    return load(MANIFEST, "bad-manifest", _parse_manifest)
