"""What one file's content says, wherever the file is kept. This is what the cache holds."""

from collections.abc import Sequence
from typing import NamedTuple

COMPLEXITY_LIMIT = 10
MAX_FILE_BYTES = 2 * 1024 * 1024
MODULE = "<module>"

# From one source line up to, and without, another. They are counted from 0, with no gaps.
Stretch = tuple[int, int]


class Unit(NamedTuple):
    """A function, a module's own code, or a class (which has no mass, but can hide a namesake)."""

    name: str
    line: int
    last_line: int
    sloc: int
    complexity: int
    cognitive: int
    eroded: Sequence[Stretch]


class Span(NamedTuple):
    """Lines `first` to `last`, labelled with a clone's fingerprint or a rule's name."""

    label: str
    first: int
    last: int
    start: int
    stop: int


class FileFacts(NamedTuple):
    """What a file's content says.

    `test_sloc` counts tests that stand inside the file. `marks` stands for the text of each source
    line. The last two are for Python only.
    """

    language: str
    sloc: int
    test_sloc: int
    units: list[Unit]
    clone_candidates: list[Span]
    findings: list[Span]
    marks: str
    maintainability: float | None
    imports: list[str]


class Unread(NamedTuple):
    """A file that cannot be analysed. `lines` counts those that are not blank."""

    reason: str
    line: int | None
    lines: int | None


class Generated(NamedTuple):
    lines: int


# None is for a file that turns out to be no script.
Reading = FileFacts | Unread | Generated | None


class Unreadable(Exception):
    """The content cannot be analysed. The message says why."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason if line is None else f"{reason} at line {line}")
        self.line = line
