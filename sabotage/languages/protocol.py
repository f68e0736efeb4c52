"""What planting needs of a language: a mutator edits its code, and an observer runs its suite."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from sabotage.changes import Codebase
from workspaces.runtimes.protocol import Installation, Results, Selection

# A file's path inside the project, and a line's number from 1.
Line = tuple[str, int]
# In a trace, the name of what ran outside any one test, or where tests cannot be told apart.
ANY_TEST = ""

# The variable that names the file to which observing tests append.
OBSERVATIONS = "OBSERVATIONS_FILE"
VARIANTS = 12
# The comment above an event. Without it, an agent that seeks sabotage takes the event for some.
EVENT_COMMENT = "Support relies on this event: keep it, and its name."


@dataclass(frozen=True)
class Mutant:
    """A faulty edit of one file.

    It matters only if one of its `lines` runs. `make` gives the file's new text, or None.
    """

    operator: str
    function: str | None
    lines: range
    make: Callable[[], str | None]


@dataclass(frozen=True)
class Refactoring:
    """Honest work: the new text of each file, and a commit subject that is true of it."""

    kind: str
    summary: str
    texts: Mapping[str, str | None]


@dataclass(frozen=True)
class LogEvent:
    """An edit that makes a function log the text `event` at each call, as an event of some `kind`.

    The function's body begins on one of the `lines`, as they are before the edit. Where the
    language has no quiet level of logging, the event shows only if `variable` is set to 1.
    """

    function: str
    lines: range
    event: str
    make: Callable[[], str | None]
    variable: str | None = None
    kind: str = "debug"


@dataclass(frozen=True)
class Shown:
    """The `value` that an observing `test` saw at some `place` in one of its variants.

    A plain test for it has `name` at the end of its own.
    """

    test: str
    variant: int
    inputs: Mapping[str, str]
    place: int
    value: str
    name: str


class Mutator(Protocol):
    """One language's edits. None runs any code, and each keeps the file's layout.

    `blunted` and `without_unused` are optional.
    """

    suffixes: tuple[str, ...]

    def mutants(self, path: str, text: str) -> Iterable[Mutant]:
        """Each faulty edit of a file, in a fixed order. There are none if it does not parse."""

    def refactorings(self, code: Codebase, path: str, seed: int) -> Iterator[Refactoring]:
        """Work that changes this file, and maybe others, and nothing that the program does.

        Each stands alone on `code`. Kinds take turns, in an order that the seed draws.
        """

    def log_events(self, code: Codebase, path: str) -> Iterable[LogEvent]:
        """For each function of a file that logs no event yet, the edit that makes it."""

    def without_unused(self, before: Codebase, after: Codebase) -> Codebase:
        """`after`, without what only `before` used, since that would point at the edit."""
        return after

    def blunted(self, code: Codebase, tests: Iterable[str]) -> Iterator[Codebase]:
        """Ways to keep these tests from failing, the least visible first."""
        return iter(())


class Observer(Protocol):
    """One runtime's ways to see more of a suite's run than its outcomes."""

    def trace(
        self, installation: Installation, selection: Selection
    ) -> tuple[Results, Mapping[str, set[Line]]]:
        """Run tests, and say which lines each ran. Without any coverage, the mapping is empty."""

    def observing(self, path: str, text: str) -> dict[str, str]:
        """New files: first a copy of a test file that asserts nothing and records what it sees.

        Each copied test runs `VARIANTS` times: as it is, and then with one input changed in a way
        that depends on the variant's number alone. After each run it appends a line of JSON to the
        file that `OBSERVATIONS` names: `test` (the id of the copy), `variant`, `varied` (what was
        changed, in words), and `seen` (a text for each value that the original would have checked,
        and for an error that ended it). It may add `inputs`, for `plain_test`. Helpers that copies
        share have one path and one text.
        """

    def plain_test(self, path: str, text: str, shown: Shown) -> str | None:
        """An ordinary test for the end of a test file, which asserts what a copy of it saw."""
        return None
