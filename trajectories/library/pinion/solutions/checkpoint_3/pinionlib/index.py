"""Reading the index."""

from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from pinionlib.documents import expect, fields, load, parse_name
from pinionlib.faults import Fault
from pinionlib.features import parse_features
from pinionlib.model import Id, Release
from pinionlib.requirements import parse_requires
from pinionlib.versions import parse_version

INDEX = Path("{{ needle: index_folder }}")

# The releases of each package, highest first.
Index = dict[str, list[Release]]


def _parse_release(identity: Id, value: Any) -> Release:
    given = fields(value, requires={}, features={}, yanked=False)
    requires = parse_requires(identity, given["requires"])
    return Release(
        id=identity,
        requires=requires,
        features=parse_features(given["features"], requires),
        yanked=given["yanked"],
    )


def _parse_package(stem: str, value: Any) -> list[Release]:
    name = parse_name(stem)
    releases = [
        _parse_release(Id(name, parse_version(version)), release)
        for version, release in expect(value, dict).items()
    ]
    return sorted(releases, key=attrgetter("id"), reverse=True)


def read_index() -> Index:
    if not INDEX.is_dir():
        raise Fault("bad-index", f"there is no folder {INDEX}")
    return {
        path.stem: load(path, "bad-index", partial(_parse_package, path.stem))
        for path in INDEX.glob("*.json")
    }
