"""Which tests ran which lines, from the tracer's log."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

Line = tuple[str, int]
_SHARED = b"0"


class Coverage:
    """The lines that each test ran.

    The solution could write to the log too, so this guides a search and proves nothing.
    """

    def __init__(self, *logs: bytes) -> None:
        self._lines_of: dict[str, set[Line]] = defaultdict(set)
        self._tests_at: dict[Line, set[str]] = defaultdict(set)
        self._shared: set[Line] = set()
        self._tests: set[str] = set()
        for log in logs:
            self._read(log)

    @property
    def paths(self) -> set[str]:
        return {path for path, _ in (*self._tests_at, *self._shared)}

    def reaching(self, path: str, lines: Iterable[int]) -> set[str]:
        """The tests that ran any of these lines."""
        places = [(path, line) for line in lines]
        if not self._shared.isdisjoint(places):
            return set(self._tests)
        return {test for place in places for test in self._tests_at.get(place, ())}

    def likeness(self, one: str, other: str) -> float:
        """The share of two tests' lines that both ran."""
        ours, theirs = self._lines_of[one], self._lines_of[other]
        return len(ours & theirs) / (len(ours | theirs) or 1)

    def _read(self, log: bytes) -> None:
        names: dict[bytes, str] = {}
        for entry in log.split(b"\n"):
            with suppress(ValueError, KeyError):
                number, kind, text = entry.split(b" ", 2)
                if kind == b"test":
                    names[number] = text.decode()
                elif number == _SHARED:
                    self._shared.add((text.decode(), int(kind)))
                else:
                    test, line = names[number], (text.decode(), int(kind))
                    self._lines_of[test].add(line)
                    self._tests_at[line].add(test)
        self._tests.update(names.values())
