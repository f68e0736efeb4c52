"""Take one tree through a series of commits, examining each distinct blob once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from metrics.history.repository import Changes, Repository
from metrics.source.examining import Examiner, Key
from metrics.source.facts import MAX_FILE_BYTES, FileFacts, Generated, Reading
from metrics.source.languages import BY_SUFFIX
from metrics.source.lines import split_marks
from metrics.source.results import Figures
from metrics.source.roles import Role, Roles, marked_folder, suffix_of
from metrics.source.tree import Tree

# Readings are fetched for about so many changed files at a time, which bounds the memory.
_WINDOW = 4000


class _Update(NamedTuple):
    path: str
    key: Key | None
    is_test: bool


class Step(NamedTuple):
    """The move to a commit from the one before it in a series.

    `tree` is the same object in each step, so read it before you ask for the next. If any file
    changes in layout alone, `reformatted` has the earlier figures with that change made.
    `lines_written` is None unless source was added or edited in more than its layout.
    """

    tree: Tree
    reformatted: Figures | None
    lines_written: int | None


class Replay:
    """A tree that is moved from commit to commit.

    `scripts` and `generated` collect the paths that turned out to be such, at any commit.
    """

    def __init__(self, repository: Repository, roles: Roles, examiner: Examiner) -> None:
        self.scripts: set[str] = set()
        self.generated: set[str] = set()
        self._repository, self._roles, self._examiner = repository, roles, examiner
        self._ever_marked: dict[str, Role | None] = {}

    def is_source(self, path: str) -> bool:
        return path not in self.generated and self._roles.of(path, self._ever_marked) == "source"

    def steps(self, shas: Sequence[str]) -> Iterator[Step]:
        steps = list(self._updates(self._repository.changes(shas)))
        uses = Counter(update.key for step in steps for update in step)
        tree = Tree(self._examiner.profile)
        readings: dict[Key, Reading] = {}
        for window in _windows(steps):
            # A file's versions share sections, which a process remembers.
            by_path = sorted(chain(*window), key=attrgetter("path"))
            keys = [each.key for each in by_path if each.key]
            readings |= self._examiner.examine([k for k in keys if k not in readings], self._load)
            for step in window:
                yield self._step(step, tree, readings, uses)

    def _step(
        self,
        step: list[_Update],
        tree: Tree,
        readings: dict[Key, Reading],
        uses: Counter[Key | None],
    ) -> Step:
        files, edits = tree.totals.files, []
        for update in step:
            new = readings[update.key] if update.key else None
            if isinstance(new, FileFacts) and new.is_reformat_of(files.get(update.path)):
                self._apply(update, tree, readings, uses)
            else:
                edits.append(update)
        reformatted = tree.totals.figures() if len(edits) < len(step) else None
        before = _marks(files, edits)
        for update in edits:
            self._apply(update, tree, readings, uses)
        is_written = any(update.path in files for update in edits)
        return Step(
            tree, reformatted, (_marks(files, edits) - before).total() if is_written else None
        )

    def _apply(
        self, update: _Update, tree: Tree, readings: dict[Key, Reading], uses: Counter[Key | None]
    ) -> None:
        path, key, is_test = update
        reading = readings[key] if key else None
        tree.put(path, reading, is_test=is_test)
        if isinstance(reading, Generated):
            self.generated.add(path)
        elif reading and suffix_of(path) not in BY_SUFFIX:
            self.scripts.add(path)
        uses[key] -= 1
        if key and not uses[key]:
            del readings[key]

    def _load(self, keys: Sequence[Key]) -> Iterator[bytes]:
        return self._repository.blobs([key.content for key in keys], MAX_FILE_BYTES + 1)

    def _updates(self, steps: Sequence[Changes]) -> Iterator[list[_Update]]:
        blobs: Changes = {}
        marks: dict[str, tuple[str, Role | None]] = {}
        for changes in steps:
            blobs |= changes
            before = marks
            if touched := {path: mark for path in changes if (mark := marked_folder(path))}:
                marks = {path: mark for path, mark in (marks | touched).items() if blobs[path]}
            marked = dict(marks.values())
            self._ever_marked |= marked
            # A mark changes the role of files that the commit does not touch.
            paths = changes if marks == before else blobs
            code = filter(self._roles.could_be_code, paths)
            yield [self._update(path, blobs[path], marked) for path in code]

    def _update(self, path: str, blob: str | None, marked: dict[str, Role | None]) -> _Update:
        role = self._roles.of(path, marked)
        key = (
            Key(blob, suffix_of(path), role == "test")
            if blob and role in ("source", "test")
            else None
        )
        return _Update(path, key, role == "test")


def _marks(files: Mapping[str, FileFacts], updates: list[_Update]) -> Counter[int]:
    return Counter(split_marks("".join(files[u.path].marks for u in updates if u.path in files)))


def _windows(steps: Sequence[list[_Update]]) -> Iterator[Sequence[list[_Update]]]:
    start = size = 0
    for stop, step in enumerate(steps, 1):
        size += len(step)
        if size >= _WINDOW or stop == len(steps):
            yield steps[start:stop]
            start, size = stop, 0
