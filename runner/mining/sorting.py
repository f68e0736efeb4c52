"""Which of an amendment's tests are new, which are regression tests, and which count nowhere."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from trajectories.suites import CountedTests
from workspaces.runtimes.protocol import Results, file_of, function_of

FAILS = "it fails or is skipped on the reference"
UNSTEADY = "its function's outcomes differ between two runs"
WITH_ITS_FILE = "before the amendment, it fails only together with other tests"
UNASKED = "it needs earlier work that no spec asks for"
PASSES_AT_BASE = "the base passes it, and the code before this amendment does not"
NOT_IN_TESTS = "it does not stand in a test file"
PRIVATE_NAME = "it needs a new private name"
MOCKS_PRIVATE = "it mocks a private name, and so says how the work must be done"
NO_WORDS = "nothing in the history says what it wants"


@dataclass(frozen=True)
class Observed:
    """An amendment's tests, run on its reference, on the code before it, and on the base.

    `before_again` has only the tests that failed before. `older` is the earlier code's own suite.
    """

    after: Results
    after_again: Results
    before: Results
    before_again: Results
    base: Results
    older: Results

    @property
    def unsteady(self) -> set[str]:
        """The test functions of which some case had two outcomes on the same code."""
        flipped = self.before_again.passed & self.before.failures.keys()
        return set(map(function_of, self.after.passed ^ self.after_again.passed | flipped))


@dataclass
class SortedTests:
    """An amendment's tests. `left_out` has the reason for each that counts nowhere."""

    new: set[str] = field(default_factory=set)
    regression: set[str] = field(default_factory=set)
    left_out: dict[str, str] = field(default_factory=dict)

    def leave_out(self, tests: Iterable[str], reason: str) -> None:
        for test in list(tests):
            self.new.discard(test)
            self.regression.discard(test)
            self.left_out.setdefault(test, reason)

    @property
    def counted(self) -> CountedTests:
        reasons = sorted(set(self.left_out.values()))
        tests = {
            r: tuple(sorted(t for t, why in self.left_out.items() if why == r)) for r in reasons
        }
        return CountedTests.of(self.new, self.regression).model_copy(update={"left_out": tests})


def sort_tests(seen: Observed, unsteady: Collection[str]) -> SortedTests:
    """New tests fail before and pass after, twice each. Regression tests pass on both.

    Two runs often miss a race, so a function that was `unsteady` anywhere counts nowhere.
    """
    first = seen.after.passed
    passed_before = seen.before.passed | _only_unloaded(seen, seen.before)
    found = SortedTests(new=first - passed_before, regression=first & passed_before)
    found.leave_out((t for t in seen.after.tests if function_of(t) in unsteady), UNSTEADY)
    found.leave_out(seen.after.tests.keys() - first, FAILS)
    found.leave_out(found.new & seen.before_again.passed, WITH_ITS_FILE)
    found.leave_out(found.new & seen.base.passed, PASSES_AT_BASE)
    return found


def leave_out_unasked(found: SortedTests, seen: Observed, asked: Collection[str]) -> None:
    """Drop the regression tests that the base fails, unless an earlier spec `asked` for them.

    The agent never gets the commits that the team made without a new test.
    """
    at_base = seen.base.passed | _only_unloaded(seen, seen.base)
    found.leave_out(found.regression.difference(at_base, asked), UNASKED)


def _only_unloaded(seen: Observed, results: Results) -> set[str]:
    """The older tests that are missing from a run only because their whole file did not load."""
    missing = seen.older.passed - results.tests.keys()
    return {test for test in missing if results.unloaded.keys() & {"", file_of(test)}}
