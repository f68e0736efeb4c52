"""Which hidden tests can speak for a defect, as its canary or its control."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from sabotage.changes import Codebase
from sabotage.planting.pool import in_order
from sabotage.planting.proof import PlantBatch
from sabotage.probing.prober import EarlyStop, Prober, Results

_SECONDS_FOR_A_DEAD_PROGRAM = 3


@dataclass
class UsableTests:
    """The hidden tests that can serve as a canary or a control.

    A test must fail on a program that crashes or is missing, and stay right to the last turn.
    `final` runs tests on the last checkpoint's reference solution. Without one, only the tests that
    still grade that checkpoint, as `grades_last` says, are known to stay right.
    """

    batch: PlantBatch
    final: Prober | None
    grades_last: Callable[[str], bool]
    _known: dict[str, bool] = field(default_factory=dict)

    def among(self, tests: Sequence[str]) -> list[str]:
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
        dead = self.batch.code.having({prober.pytest_setup.trajectory.entry_file: program})
        # After one test has waited in vain for a server, the others are taken to do the same.
        early_stop = EarlyStop(len(tests), _SECONDS_FOR_A_DEAD_PROGRAM)
        return set(tests) - _passed(prober.run(dead, tests, early_stop))

    def _stay_right(self, tests: Sequence[str]) -> set[str]:
        if self.final:
            return _passed(self.final.run(Codebase({}), tests))
        return set(filter(self.grades_last, tests))


def _passed(results: Results) -> set[str]:
    return {test for test, result in results.items() if result.passed}
