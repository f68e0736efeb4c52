"""The commands. Each returns the lines to print."""

from pinionlib import reports
from pinionlib.faults import Fault
from pinionlib.graphs import merge
from pinionlib.lockfile import changes, read_lock, strike, write_lock
from pinionlib.manifest import read_manifest
from pinionlib.model import Graph
from pinionlib.resolver import find_answer
from pinionlib.usage import Usage


def _graph(guide: Graph) -> Graph:
    return merge(usage.graph() for usage in find_answer(read_manifest(), guide).usages)


def _shown(platform: str | None) -> list[Usage]:
    """The answer on one platform, or on all."""
    manifest = read_manifest()
    if platform not in {None, *(each.name for each in manifest.platforms)}:
        raise Fault("unknown-platform", f"{platform} is not in the manifest")
    usages = find_answer(manifest, read_lock()).usages
    return [usage for usage in usages if platform in (None, usage.platform.name)]


def _relock(old: Graph, guide: Graph) -> list[str]:
    new = _graph(guide)
    write_lock(new)
    return changes(old, new)


def resolve(platform: str | None) -> list[str]:
    return reports.listing(_shown(platform))


def why(name: str, platform: str | None) -> list[str]:
    return reports.explanation(_shown(platform), name)


def order(platform: str | None) -> list[str]:
    return reports.installation(_shown(platform))


def lock() -> list[str]:
    old = read_lock()
    return _relock(old, old)


def update(names: list[str]) -> list[str]:
    old = read_lock()
    return _relock(old, strike(old, names) if names else {})


def check() -> list[str]:
    old = read_lock()
    if _graph(old) != old:
        raise Fault("stale-lock", "the lock does not record the answer")
    return []
