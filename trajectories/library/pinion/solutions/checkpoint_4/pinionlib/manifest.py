"""Reading the manifest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pinionlib.documents import fields, load
from pinionlib.model import PROJECT, Release
from pinionlib.platforms import DEFAULT_PLATFORM, Platform, parse_platforms
from pinionlib.requirements import parse_requires

MANIFEST = Path("pinion.json")


@dataclass(frozen=True)
class Manifest:
    project: Release
    platforms: list[Platform]


def _parse_manifest(value: Any) -> Manifest:
    given = fields(value, requires={}, platforms={DEFAULT_PLATFORM: []})
    requires = parse_requires(PROJECT, given["requires"])
    return Manifest(
        project=Release(PROJECT, requires),
        platforms=parse_platforms(given["platforms"]),
    )


def read_manifest() -> Manifest:
    return load(MANIFEST, "bad-manifest", _parse_manifest)
