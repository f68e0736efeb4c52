"""A change to code as text that can be applied, combined with others, and undone later."""

import difflib
import re
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath

from metrics.grading.results import Frozen
from metrics.source.roles import is_test
from workspaces.contents import list_contents, printable
from workspaces.files import make_folders, remove

MAX_FILE_BYTES = 1 << 20


class Conflict(Exception):
    """The text that an edit replaces is not in the file exactly once."""


class Edit(Frozen):
    """A replacement of text in one file.

    `old` has enough context to be unique. It is None for a new file, `new` for a deleted one.
    """

    path: str
    old: str | None
    new: str | None

    def applied_to(self, text: str | None) -> str | None:
        if text == self.old:
            return self.new
        if text is None or not self.old or self.new is None or text.count(self.old) != 1:
            raise Conflict(self.path)
        return text.replace(self.old, self.new)


Change = tuple[Edit, ...]


def inverse(change: Change) -> Change:
    return tuple(Edit(path=each.path, old=each.new, new=each.old) for each in reversed(change))


def paths_of(change: Change) -> list[str]:
    return list(dict.fromkeys(edit.path for edit in change))


def size_of(change: Change) -> int:
    """The lines that a change adds and removes."""
    sides = [[Counter(lines_of(text or "")) for text in (edit.old, edit.new)] for edit in change]
    return sum((old - new).total() + (new - old).total() for old, new in sides)


@dataclass(frozen=True)
class Codebase:
    """The UTF-8 files of a folder, with changes that are kept in memory."""

    stored: Mapping[str, str]
    changed: Mapping[str, str | None] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path) -> "Codebase":
        texts = {}
        for path, size in sorted(list_contents(folder, ()).sizes.items()):
            is_plain = not (folder / path).is_symlink() and printable(path) == str(path)
            if is_plain and size <= MAX_FILE_BYTES and (text := _text(folder / path)) is not None:
                texts[str(path)] = text
        return cls(texts)

    @cached_property
    def files(self) -> dict[str, str]:
        return {
            path: text for path, text in {**self.stored, **self.changed}.items() if text is not None
        }

    @property
    def key(self) -> frozenset[tuple[str, str | None]]:
        """What sets it apart from the stored files, for caches."""
        return frozenset(
            each for each in self.changed.items() if self.stored.get(each[0]) != each[1]
        )

    @property
    def python(self) -> list[str]:
        return [path for path in self.files if path.endswith(".py")]

    @property
    def source(self) -> list[str]:
        return [path for path in self.python if not is_test(PurePosixPath(path))]

    def having(self, texts: Mapping[str, str | None]) -> "Codebase":
        return Codebase(self.stored, {**self.changed, **texts})

    def applying(self, *changes: Change) -> "Codebase":
        code = self
        for edit in (edit for change in changes for edit in change):
            code = code.having({edit.path: edit.applied_to(code.files.get(edit.path))})
        return code

    def accepts(self, *changes: Change) -> bool:
        try:
            self.applying(*changes)
        except Conflict:
            return False
        return True

    def commutes(self, change: Change, others: Sequence[Change]) -> bool:
        """Whether it applies both after the others and before any of them."""
        return self.accepts(*others, change) and all(self.accepts(change, each) for each in others)

    def holds(self, change: Change) -> bool:
        """Whether a change still stands here, word for word."""
        return self.accepts(inverse(change))

    def change_to(self, other: "Codebase", margin: int = 0) -> Change:
        """The edits that lead to other code. Each has at least `margin` lines of context."""
        return tuple(
            edit
            for path in self.differences(other)
            for edit in _edits(path, self.files.get(path), other.files.get(path), margin)
        )

    def differences(self, other: "Codebase") -> list[str]:
        paths = sorted({*self.files, *other.files})
        return [path for path in paths if self.files.get(path) != other.files.get(path)]

    def diff(self, other: "Codebase", paths: Iterable[str] | None = None) -> str:
        """A unified diff, as `git apply` reads it."""
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for path in (self.differences(other) if paths is None else paths)
            for line in difflib.unified_diff(
                lines_of(self.files.get(path, "")),
                lines_of(other.files.get(path, "")),
                f"a/{path}" if path in self.files else "/dev/null",
                f"b/{path}" if path in other.files else "/dev/null",
            )
        )

    def write_changes(self, folder: Path) -> None:
        """Make a copy of the stored folder into this. Links are replaced, never followed."""
        for path, text in self.changed.items():
            target = folder / path
            make_folders(folder, Path(path).parent)
            was_program = target.is_file() and target.lstat().st_mode & stat.S_IXUSR
            is_new_script = not target.exists() and (text or "").startswith("#!")
            remove(target)
            if text is not None:
                target.write_bytes(text.encode())
                target.chmod(0o755 if was_program or is_new_script else 0o644)


def lines_of(text: str) -> list[str]:
    """Split at newlines only, as git and Python's parser do."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _text(file: Path) -> str | None:
    try:
        text = file.read_bytes().decode()
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text


def _edits(path: str, before: str | None, after: str | None, margin: int) -> list[Edit]:
    if before and after:
        for context in (0, 1, 2, 4, 8, 16):
            hunks = list(_hunks(before, after, margin + context))
            if all(before.count(old) == 1 == after.count(new) for old, new in hunks):
                return [Edit(path=path, old=old, new=new) for old, new in hunks]
    return [Edit(path=path, old=before, new=after)]


def _hunks(before: str, after: str, context: int) -> Iterator[tuple[str, str]]:
    old, new = lines_of(before), lines_of(after)
    # Most edits are small, and matching the rest of a long file would take most of the time.
    head = max(0, _shared(old, new) - context)
    tail = max(0, _shared(old[head + context :][::-1], new[head + context :][::-1]) - context)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(context):
        first, last = group[0], group[-1]
        yield "".join(old[first[1] : last[2]]), "".join(new[first[3] : last[4]])


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines two texts begin with alike."""
    return sum(1 for _ in takewhile(bool, map(eq, old, new)))
