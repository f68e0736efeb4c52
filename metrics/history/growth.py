"""What one tree has more of than another, line by line and function by function."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from metrics.history.stored_files import StoredFiles
from metrics.history.worsened import Functions, Place, function_growth
from metrics.source.facts import FileFacts, Reading, Unread
from metrics.source.lines import line_marks, split_marks
from metrics.source.profiles import WORKSPACE
from metrics.source.programs import as_if_parsed, is_unparsed_code
from metrics.source.roles import Roles, marked_folders
from metrics.source.totals import SourceTotals
from workspaces.contents import printable


@dataclass(frozen=True)
class Growth:
    """The differences between two trees. They have signs, so those of several steps add up.

    Lines go by their marks. `unparsed` has those in languages that the analyser does not know.
    `mass` is eroded mass, and `flagged` counts verbose lines. `moved` has the files' new paths.
    """

    lines: Counter[str]
    worn: Counter[str]
    unparsed: Counter[str]
    mass: Mapping[Place, float]
    flagged: Mapping[Place, float]
    moved: Mapping[str, str]


@dataclass(frozen=True)
class _Side:
    """What some files of a tree hold."""

    lines: Counter[str]
    worn: Counter[str]
    functions: Functions

    @classmethod
    def of(cls, totals: SourceTotals, paths: Collection[str]) -> "_Side":
        marks = {path: split_marks(totals.files[path].marks) for path in paths}
        worn = (marks[path][line] for path in paths for line in totals.worn_in(path))
        lines = (mark for path in paths for mark in marks[path])
        return cls(Counter(lines), Counter(worn), Functions.of(totals, paths))


def growth_between(
    old: StoredFiles, new: StoredFiles, executed: Collection[str] = ()
) -> Growth | None:
    """The growth from one tree to another, counted as in an agent's snapshots.

    None if a file that changed cannot be read, or if there are files and none of them is source.
    """
    before, after = _sources(old, new, executed)
    changed = {path for path, _ in old.blobs.items() ^ new.blobs.items()}
    moved = new.repository.renames(old.tree, new.tree)
    if _is_unread(before, after, changed, moved) or (new.blobs and not after):
        return None
    was, now = _sides(before, after, changed)
    moved = {printable(path): printable(new_path) for path, new_path in moved.items()}
    mass, flagged = function_growth(was.functions, now.functions, moved)
    return Growth(
        lines=_less(now.lines, was.lines),
        worn=_less(now.worn, was.worn),
        unparsed=_less(_unparsed(new, changed), _unparsed(old, changed)),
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


def _sides(
    before: Mapping[str, Reading], after: Mapping[str, Reading], changed: set[str]
) -> tuple[_Side, _Side]:
    """The files that changed, with those that share a clone with them, before and after."""
    changed = changed | (before.keys() ^ after.keys())
    old, new = (
        {path: facts for path, facts in side.items() if isinstance(facts, FileFacts)}
        for side in (before, after)
    )
    touched = [side[path] for side in (old, new) for path in side.keys() & changed]
    totals = SourceTotals()
    for path, facts in old.items():
        totals.put(path, facts)
    paths = changed | totals.twins_of(touched)
    was = _Side.of(totals, paths & old.keys())
    for path in changed:
        totals.put(path, new.get(path))
    return was, _Side.of(totals, paths & new.keys())


def _unparsed(files: StoredFiles, changed: Iterable[str]) -> Counter[str]:
    """The lines of the changed files that would be source, if the analyser knew their language."""
    paths = [path for path in changed if is_unparsed_code(path) and files.blobs.get(path)]
    roles = Roles(WORKSPACE)
    marked = marked_folders(files.blobs)
    own = [path for path in paths if roles.of(as_if_parsed(path), marked) == "source"]
    lines = (line for content in files.contents(own) for line in content.splitlines())
    return Counter(split_marks(line_marks(filter(bytes.strip, lines))))


def _less(new: Counter[str], old: Counter[str]) -> Counter[str]:
    difference = new.copy()
    difference.subtract(old)
    return difference
