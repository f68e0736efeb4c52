"""Reading the index."""

from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from pinionlib.documents import by_name, expect, fields, load, parse_name
from pinionlib.faults import Fault
from pinionlib.features import parse_features
from pinionlib.model import Id, Release
from pinionlib.ranges import parse_range
from pinionlib.requirements import parse_requires
from pinionlib.versions import parse_version

INDEX = Path("{{ needle: index_folder }}")

# The releases that offer each name: the package's own, then others by name, each highest first.
Index = dict[str, list[Release]]


def _parse_release(identity: Id, value: Any) -> Release:
    given = fields(
        value, requires={}, conflicts={}, provides={}, features={}, yanked=False, sole=False
    )
    if identity.name in given["provides"]:
        raise ValueError(f"{identity} provides its own name")
    requires = parse_requires(identity, given["requires"])
    return Release(
        id=identity,
        requires=requires,
        conflicts=by_name(given["conflicts"], parse_range),
        offers={identity.name: identity.version} | by_name(given["provides"], parse_version),
        features=parse_features(given["features"], requires),
        yanked=given["yanked"],
        sole=given["sole"],
    )


def _parse_package(stem: str, value: Any) -> list[Release]:
    name = parse_name(stem)
    releases = [
        _parse_release(Id(name, parse_version(version)), release)
        for version, release in expect(value, dict).items()
    ]
    return sorted(releases, key=attrgetter("id"), reverse=True)


def _with_providers(packages: Index) -> Index:
    index = {name: list(releases) for name, releases in packages.items()}
    for package in sorted(packages):
        for release in packages[package]:
            for name in release.offers.keys() - {package}:
                index.setdefault(name, []).append(release)
    return index


def read_index() -> Index:
    if not INDEX.is_dir():
        raise Fault("bad-index", f"there is no folder {INDEX}")
    packages = {
        path.stem: load(path, "bad-index", partial(_parse_package, path.stem))
        for path in INDEX.glob("*.json")
    }
    return _with_providers(packages)
