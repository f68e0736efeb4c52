"""What a change added to a codebase, however large that already was."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from math import fsum
from pathlib import Path

from metrics.history.growth import Growth, growth_between
from metrics.history.repository import Repository
from metrics.history.stored_files import StoredFiles
from metrics.history.worsened import Place
from metrics.source.profiles import ANALYSER_VERSION
from metrics.source.programs import MOST_OTHER_SHARE
from workspaces.errors import WorkspaceError
from workspaces.files import write_atomically
from workspaces.git.snapshots import EMPTY_TREE

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Footprint:
    """What a change added to the source. Nothing that it removed or improved is set against that.

    A line that only moved, or only changed in its white space, is not added.
    """

    source_lines_added: int
    worn_lines_added: int
    eroded_mass_added: float
    functions_made_worse: int


def footprint_between(
    old: StoredFiles, new: StoredFiles, executed: Collection[str] = ()
) -> Footprint | None:
    """The footprint of going from one tree or commit to another. None where it cannot be read."""
    return _total([growth_between(old, new, executed)])


def footprint_of_commits(repository: Repository, commits: Sequence[str]) -> Footprint | None:
    """What some commits, oldest first, added over their first parents. None if it cannot be read.

    What one of them adds and another takes back does not count.
    """
    # By the last commit of each unbroken run, what the run began from.
    runs: dict[str, str] = {}
    for commit in dict.fromkeys(map(repository.resolve, commits)):
        parent = repository.first_parent(commit) or EMPTY_TREE
        runs[commit] = runs.pop(parent, parent)
    files = partial(StoredFiles, repository)
    try:
        return _total(growth_between(files(old), files(new)) for new, old in runs.items())
    except WorkspaceError:
        if repository.is_shallow:
            return None
        raise


def write_footprint(path: Path, footprint: Footprint | None) -> None:
    stored = {"analyser": ANALYSER_VERSION, "footprint": footprint and asdict(footprint)}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(stored, indent=2) + "\n")


def read_footprint(path: Path) -> Footprint | None:
    """A stored footprint. None if it is unknown, damaged, or from another analyser's version."""
    try:
        stored = json.loads(path.read_bytes())
        footprint = Footprint(**stored["footprint"])
        version = stored["analyser"]
    except (ValueError, KeyError, TypeError):
        return None
    *counts, mass = (
        *(footprint.source_lines_added, footprint.worn_lines_added),
        *(footprint.functions_made_worse, footprint.eroded_mass_added),
    )
    is_typed = all(type(count) is int for count in counts) and type(mass) in (int, float)
    is_sound = is_typed and all(0 <= figure < float("inf") for figure in (*counts, mass))
    return footprint if is_sound and version == ANALYSER_VERSION else None


def _total(growths: Iterable[Growth | None]) -> Footprint | None:
    lines: Counter[int] = Counter()
    worn: Counter[int] = Counter()
    other_lines: Counter[int] = Counter()
    mass: dict[Place, float] = {}
    flagged: dict[Place, float] = {}
    for growth in growths:
        if growth is None:
            return None
        lines.update(growth.lines)
        worn.update(growth.worn)
        other_lines.update(growth.other_lines)
        mass = _carried(mass, growth.mass, growth.moved)
        flagged = _carried(flagged, growth.flagged, growth.moved)
    added, unread = (+lines).total(), (+other_lines).total()
    if unread > MOST_OTHER_SHARE * (added + unread):
        return None
    grown = {place: amount for place, amount in mass.items() if amount > _ROUNDING}
    worse = grown.keys() | {place for place, amount in flagged.items() if amount > 0}
    return Footprint(added, (+worn).total(), fsum(grown.values()), len(worse))


def _carried(
    earlier: Mapping[Place, float], more: Mapping[Place, float], moved: Mapping[str, str]
) -> dict[Place, float]:
    """The sum of two growths by function, under the paths that the later one left."""
    total = {(moved.get(path, path), name): each for (path, name), each in earlier.items()}
    return total | {place: total.get(place, 0) + amount for place, amount in more.items()}
