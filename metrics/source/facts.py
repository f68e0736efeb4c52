"""What one file's content says, wherever the file is kept. This is what the cache holds."""

from collections.abc import Sequence
from typing import NamedTuple

COMPLEXITY_LIMIT = 10
MAX_FILE_BYTES = 2 * 1024 * 1024
MODULE = "<module>"

# From one source line up to, and without, another. They are counted from 0, with no gaps.
Stretch = tuple[int, int]


class Unit(NamedTuple):
    """A function, a module's own code, or a class (which has no mass, but can hide a namesake).

    `own` has its source lines, less those of inner functions that count apart. It is kept only for
    a module and for what is eroded.
    """

    name: str
    line: int
    last_line: int
    sloc: int
    complexity: int
    cognitive: int
    own: Sequence[Stretch]

    @property
    def is_eroded(self) -> bool:
        return self.complexity > COMPLEXITY_LIMIT


class Span(NamedTuple):
    """Lines `first` to `last`, labelled with a clone's fingerprint or a rule's name."""

    label: str
    first: int
    last: int
    start: int
    stop: int

    @property
    def sloc(self) -> int:
        return self.stop - self.start


class FileFacts(NamedTuple):
    """What a file's content says.

    `test_sloc` counts tests that stand inside the file. `marks` stands for the text of each source
    line, and `text_mark` for the whole text without its layout. `unparsed` has the lines of which
    the grammar could not read all, and `lost` counts those of which it read nothing.
    `maintainability` and `imports` are for Python only.
    """

    language: str
    sloc: int
    test_sloc: int
    units: Sequence[Unit] = ()
    clone_candidates: Sequence[Span] = ()
    findings: Sequence[Span] = ()
    marks: str = ""
    text_mark: int = 0
    unparsed: Sequence[int] = ()
    lost: int = 0
    maintainability: float | None = None
    imports: Sequence[str] = ()

    def is_reformat_of(self, earlier: "Reading") -> bool:
        """Whether this differs from an earlier version of its file in layout alone."""
        if not isinstance(earlier, FileFacts) or earlier.text_mark != self.text_mark:
            return False
        # Python's indentation is no mere layout, and a bracket can break a line.
        ours, theirs = ([unit.complexity for unit in each.units] for each in (self, earlier))
        return ours == theirs and not (self.unparsed and not earlier.unparsed)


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
