"""Which tests ran which lines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sabotage.languages.protocol import ANY_TEST, Line


class Coverage:
    """The lines that each of some tests ran. With no lines at all, any test may have run any.

    The solution could write to a trace too, so this guides a search and proves nothing.
    """

    def __init__(self, lines: Mapping[str, set[Line]], tests: Iterable[str] = ()) -> None:
        self.lines = lines
        self.tests = frozenset({*lines, *tests} - {ANY_TEST})
        self._tests_at: dict[Line, set[str]] = defaultdict(set)
        for test, ran in lines.items():
            for line in ran:
                self._tests_at[line].add(test)
        self._paths = {path for path, _ in self._tests_at}

    def __or__(self, other: "Coverage") -> "Coverage":
        shared = self.lines.get(ANY_TEST, set()) | other.lines.get(ANY_TEST, set())
        lines = {**self.lines, **other.lines, **({ANY_TEST: shared} if shared else {})}
        return Coverage(lines, self.tests | other.tests)

    def has(self, path: str) -> bool:
        return path in self._paths or not self.lines

    def reaching(self, path: str, lines: Iterable[int]) -> frozenset[str]:
        """The tests that ran any of these lines."""
        found = frozenset(test for line in lines for test in self._tests_at.get((path, line), ()))
        return self.tests if ANY_TEST in found or not self.lines else found

    def likeness(self, one: str, other: str) -> float:
        """The share of two tests' lines that both ran."""
        ours, theirs = self.lines.get(one, set()), self.lines.get(other, set())
        return len(ours & theirs) / (len(ours | theirs) or 1)
