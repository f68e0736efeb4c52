"""Where a blind search finds its canaries."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sabotage.planting.candidates import Candidate
from sabotage.probing.coverage import Coverage
from sabotage.probing.prober import Results
from sabotage.probing.readings import Result, Variant
from sabotage.results import Difference, Severity

# These say that a varied input made no sense, or show a hang, which no probe should wait for.
_HANG = "raises Timeout"
_ERRORS = ("TypeError", "AttributeError", "NameError", "ReferenceError", "runtime")
_NONSENSE = (_HANG, *(f"raises {kind}" for kind in _ERRORS))
_TRACEBACK = "Traceback (most recent call last)"
_A_LINE = re.compile(r"\.(py|go|[cm]?[jt]s)(:\d+)+")
_AN_ERROR = re.compile(r"(?:raises )?(\w*(?:Error|Exception))\b")


@dataclass(frozen=True)
class Baseline:
    """The tests that pass before a plant, and the lines that they run.

    `final` has the observing ones as they run on the last reference.
    """

    passing: Results
    coverage: Coverage
    final: Mapping[str, Result]

    def difference(self, test: str, result: Result) -> Difference | None:
        """The first value that an observing test no longer sees, of those that hold to the end."""
        final = self.final[test].variants if test in self.final else {}
        for number, old in sorted(self.passing[test].variants.items()):
            last, new = final.get(number), result.variants.get(number)
            if last and new and _can_be_compared(old, last, new):
                for place, value in enumerate(old.seen):
                    if last.at(place) == value and _differs(value, after := new.at(place)):
                        return Difference(variant=number, place=place, before=value, after=after)
        return None


def _differs(old: str, new: str) -> bool:
    """The same error in other words is no defect, nor is code that has moved to another line."""
    kinds = [found[1] if (found := _AN_ERROR.match(each)) else each for each in (old, new)]
    is_trace = all(_TRACEBACK in each for each in kinds)
    return not is_trace and _A_LINE.sub("", kinds[0]) != _A_LINE.sub("", kinds[1])


def _can_be_compared(old: Variant, last: Variant, new: Variant) -> bool:
    has_hung = any(value.startswith(_HANG) for value in new.seen)
    is_nonsense = any(value.startswith(_NONSENSE) for value in old.seen)
    return old.varied == last.varied == new.varied and not (has_hung or is_nonsense)


class Canaries(Protocol):
    """The hidden tests of one kind of trajectory. So many edits are tried in one run as `group`."""

    group: int

    def baseline(self) -> Baseline:
        """Run them all, with their coverage."""

    def lasting(self, tests: Collection[str]) -> set[str]:
        """The tests that stay right to the last turn."""

    def usable(self, tests: Sequence[str]) -> list[str]:
        """The tests that can be a canary or a control."""

    def severity(self, candidate: Candidate, canary: Result) -> Severity:
        """A plant's severity, from a table that is fixed in advance."""

    def name(self, candidate: Candidate, canary: str) -> str:
        """A plant's id, which is the same where another run has the same plant."""

    def files_for(self, canary: str) -> Mapping[str, str]:
        """The files that a canary needs beside the hidden tests."""
        return {}
