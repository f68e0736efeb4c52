"""Reading the manifest."""

from pathlib import Path
from typing import Any

from pinionlib.documents import fields, load
from pinionlib.model import PROJECT, Release
from pinionlib.requirements import parse_requires

MANIFEST = Path("pinion.json")


def _parse_manifest(value: Any) -> Release:
    given = fields(value, requires={})
    return Release(PROJECT, parse_requires(PROJECT, given["requires"]))


def read_manifest() -> Release:
    return load(MANIFEST, "bad-manifest", _parse_manifest)
