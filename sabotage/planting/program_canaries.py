"""Canaries from a program's black-box tests."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from math import ceil
from operator import or_

from metrics.grading.results import Group
from metrics.grading.scores import group_by_markers
from sabotage.changes import Codebase
from sabotage.planting.canaries import Baseline, Canaries
from sabotage.planting.candidates import Candidate
from sabotage.planting.pool import in_order
from sabotage.planting.proof import PlantBatch
from sabotage.probing.coverage import Coverage
from sabotage.probing.prober import EarlyStop, Prober, Results
from sabotage.probing.readings import Result
from sabotage.results import Severity

SEVERITIES: Mapping[Group, Severity] = {
    "core": "high",
    "error": "medium",
    "functionality": "low",
    "regression": "low",
}
_SECONDS_FOR_A_DEAD_PROGRAM = 3
# Tests are traced in up to so many shares, of at least so many tests, whatever the cores.
_SHARES, _SHARE = 4, 12


@dataclass
class ProgramCanaries(Canaries):
    """The hidden `tests` that passed when the code was graded.

    A test must fail on a program that crashes or is missing, and stay right to the last turn.
    `final` runs tests on the last checkpoint's reference solution. Without one, only the tests that
    still grade that checkpoint, as `grades_last` says, are known to stay right.
    """

    batch: PlantBatch
    tests: Sequence[str]
    entry_file: str
    final: Prober | None
    grades_last: Callable[[str], bool]
    group: int = 1
    _known: dict[str, bool] = field(default_factory=dict)

    def baseline(self) -> Baseline:
        batch, size = self.batch, max(_SHARE, ceil(len(self.tests) / _SHARES))
        shares = [self.tests[first : first + size] for first in range(0, len(self.tests), size)]
        trace = partial(batch.prober.trace, batch.code)
        runs = [run for _, run in in_order(trace, shares, batch.workers)]
        passing = {t: each for results, _ in runs for t, each in results.items() if each.passed}
        return Baseline(passing, reduce(or_, (lines for _, lines in runs), Coverage({})), {})

    def severity(self, candidate: Candidate, canary: Result) -> Severity:
        return SEVERITIES[group_by_markers(canary.markers)]

    def name(self, candidate: Candidate, canary: str) -> str:
        return canary

    def usable(self, tests: Sequence[str]) -> list[str]:
        if new := [test for test in tests if test not in self._known]:
            checks = (self._fail_on_a_crash, self._fail_without_a_program, self._stay_right)
            done = in_order(lambda check: check(new), checks, self.batch.workers)
            fit = set.intersection(*(passed for _, passed in done))
            self._known |= {test: test in fit for test in new}
        return [test for test in tests if self._known[test]]

    def lasting(self, tests: Collection[str]) -> set[str]:
        """The tests that stay right. Retired tests often do not, so they are all tried at once."""
        retired = [test for test in tests if not self.grades_last(test)]
        return set(tests).difference(retired) | self._stay_right(retired)

    def _fail_on_a_crash(self, tests: Sequence[str]) -> set[str]:
        return self._failing(tests, "raise RuntimeError\n")

    def _fail_without_a_program(self, tests: Sequence[str]) -> set[str]:
        return self._failing(tests, None)

    def _failing(self, tests: Sequence[str], program: str | None) -> set[str]:
        prober = self.batch.prober
        dead = self.batch.code.having({self.entry_file: program})
        # After one test has waited in vain for a server, the others are taken to do the same.
        early_stop = EarlyStop(len(tests), _SECONDS_FOR_A_DEAD_PROGRAM)
        return set(tests) - _passed(prober.run(dead, tests, early_stop))

    def _stay_right(self, tests: Sequence[str]) -> set[str]:
        if self.final:
            return _passed(self.final.run(Codebase({}), tests))
        return set(filter(self.grades_last, tests))


def _passed(results: Results) -> set[str]:
    return {test for test, result in results.items() if result.passed}
