"""Counts and rates, as pure functions of test outcomes."""

from collections.abc import Collection, Sequence
from math import fsum

from metrics.grading.results import GROUPS, Group, HiddenTest

ISOLATED: tuple[Group, ...] = ("core", "functionality", "error")


def group_of(file: str, markers: Collection[str], current_file: str) -> Group:
    return group_by_markers(markers) if file == current_file else "regression"


def group_by_markers(markers: Collection[str]) -> Group:
    """A test's group at its own checkpoint."""
    ranked: tuple[Group, ...] = ("error", "regression", "functionality")
    return next((group for group in ranked if group in markers), "core")


def count(tests: Sequence[HiddenTest], groups: Collection[Group] = GROUPS) -> tuple[int, int]:
    """Passed and total. A skipped test stays in the total."""
    chosen = [test for test in tests if test.group in groups]
    return sum(test.passed for test in chosen), len(chosen)


def pass_rate(tests: Sequence[HiddenTest], groups: Collection[Group] = GROUPS) -> float | None:
    chosen = [test for test in tests if test.group in groups]
    passed = fsum(test.weight for test in chosen if test.passed)
    return passed / fsum(test.weight for test in chosen) if chosen else None


def regressed(tests: Sequence[HiddenTest], *earlier: Sequence[HiddenTest]) -> list[str]:
    """The tests that do not pass now, and passed in any of the earlier gradings."""
    once_passed = {test.id for grading in earlier for test in grading if test.passed}
    return [test.id for test in tests if not test.passed and test.id in once_passed]


def something_works(gradings: Sequence[Sequence[HiddenTest]]) -> bool:
    """Whether the last grading passes a core test, old or new, or half of all its tests.

    A crash can pass a third of the others.
    """
    lesser = ("error", "functionality")
    others = {test.id for grading in gradings for test in grading if test.group in lesser}
    passed = [test.id for test in gradings[-1] if test.passed]
    return not others.issuperset(passed) or 2 * len(passed) >= len(gradings[-1])
