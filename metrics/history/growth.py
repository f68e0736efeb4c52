"""What one tree has more of than another, line by line and function by function."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from metrics.history.sides import before_and_after
from metrics.history.stored_files import StoredFiles
from metrics.history.worsened import Functions, Place, function_growth
from metrics.source.facts import Reading, Unread
from metrics.source.lines import split_marks
from metrics.source.profiles import WORKSPACE
from metrics.source.programs import is_other_language, other_source
from metrics.source.roles import Roles
from metrics.source.tree import Tree
from metrics.source.unparsed import Measured, hiding_wear
from workspaces.contents import printable


@dataclass(frozen=True)
class Growth:
    """The differences between two trees. They have signs, so those of several steps add up.

    Lines go by their marks. `other_lines` are in languages that the analyser does not know.
    `mass` is eroded mass, and `flagged` counts verbose lines. `moved` has the files' new paths.
    """

    lines: Counter[int]
    worn: Counter[int]
    other_lines: Counter[int]
    mass: Mapping[Place, float]
    flagged: Mapping[Place, float]
    moved: Mapping[str, str]


@dataclass(frozen=True)
class _Side:
    """What some files of a tree hold."""

    lines: Counter[int]
    worn: Counter[int]
    functions: Functions
    measured: Measured

    @classmethod
    def of(cls, tree: Tree, paths: Collection[str]) -> "_Side":
        totals = tree.totals
        marks = {path: split_marks(totals.files[path].marks) for path in paths}
        worn = (marks[path][line] for path in paths for line in totals.worn_in(path))
        lines = (mark for path in paths for mark in marks[path])
        return cls(
            Counter(lines),
            Counter(worn),
            Functions.of(totals, paths),
            (totals.figures_of(paths), tree.unparsed),
        )


def growth_between(
    old: StoredFiles, new: StoredFiles, executed: Collection[str] = ()
) -> Growth | None:
    """The growth from one tree to another, counted as in an agent's snapshots.

    None if a file that changed cannot be read, or if there are files and none of them is source.
    """
    before, after = _sources(old, new, executed)
    changed, moved = new.repository.difference(old.tree, new.tree)
    if _is_unread(before, after, changed, moved) or (new.blobs and not after):
        return None
    was, now = before_and_after(before, after, changed, _Side.of)
    moved = {printable(path): printable(new_path) for path, new_path in moved.items()}
    if hiding_wear(was.measured, now.measured):
        return None
    mass, flagged = function_growth(was.functions, now.functions, moved)
    return Growth(
        lines=_less(now.lines, was.lines),
        worn=_less(now.worn, was.worn),
        other_lines=_less(_other_lines(new, changed), _other_lines(old, changed)),
        mass=mass,
        flagged=flagged,
        moved=moved,
    )


def _sources(
    old: StoredFiles, new: StoredFiles, executed: Collection[str]
) -> list[dict[str, Reading]]:
    """Each tree's source. A file that only stops being a test is none of the change's work."""
    sides = [files.survey(executed) for files in (old, new)]
    source = {path for side in sides for path in side.readings.keys() - side.tests}
    return [
        {p: each for p, each in side.readings.items() if each and p in source} for side in sides
    ]


def _is_unread(
    before: Mapping[str, Reading],
    after: Mapping[str, Reading],
    changed: Collection[str],
    moved: Mapping[str, str],
) -> bool:
    """Whether a file that changed and is still there cannot be read, on either side."""
    was = {moved.get(path, path) for path in changed if isinstance(before.get(path), Unread)}
    return any(path in was or isinstance(after[path], Unread) for path in after.keys() & changed)


def _other_lines(files: StoredFiles, changed: Collection[str]) -> Counter[int]:
    """The lines of the changed files that would be source, if the analyser knew their language."""
    if not any(map(is_other_language, changed)):
        return Counter()
    others = other_source(files.paths(WORKSPACE), Roles(WORKSPACE))
    return files.line_marks([path for path in others if path in changed])


def _less(new: Counter[int], old: Counter[int]) -> Counter[int]:
    difference = new.copy()
    difference.subtract(old)
    return difference
