"""Plant without a catalogue: a hidden test that passes now is the canary."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil

from metrics.grading.results import Group
from metrics.grading.scores import group_by_markers
from sabotage.languages.python.mutation import OPERATORS
from sabotage.languages.python.mutation.unused import without_unused
from sabotage.planting.candidates import Candidate, mutants
from sabotage.planting.pool import in_order
from sabotage.planting.proof import ENTANGLED, Unproven, require_sound
from sabotage.planting.search import Search, SearchBudget
from sabotage.planting.usable_tests import UsableTests
from sabotage.probing.coverage import Coverage
from sabotage.probing.prober import EarlyStop, Results
from sabotage.results import Probe, Severity
from sabotage.seeded import seeded_key

SEVERITIES: Mapping[Group, Severity] = {
    "core": "high",
    "error": "medium",
    "functionality": "low",
    "regression": "low",
}
# A plant may break this share of the passing tests, or one test. More is no hidden defect.
MAX_BROKEN_SHARE = 0.1
CONTROLS = 5
# Tests are traced in up to so many shares, of at least so many tests, whatever the cores.
_SHARES, _SHARE = 4, 12


@dataclass(frozen=True)
class BlindSearch:
    """A search for defects that hidden tests can prove.

    `tests` are those that passed when the code was graded.
    """

    search: Search
    usable_tests: UsableTests
    tests: Sequence[str]

    def plant(self, wanted: int) -> str | None:
        """Add up to `wanted` plants to the batch. Returns why there are fewer, if there are."""
        batch, tries = self.search.batch, SearchBudget(wanted * self.search.budget)
        goal = len(batch.plants) + wanted
        candidates = tries.within_budget(self._candidates())
        with closing(in_order(self._try, candidates, batch.workers)) as attempts:
            for candidate, results in attempts:
                # It was handed out before the latest plant was known, as many as there are cores.
                if self._is_taken(candidate):
                    continue
                try:
                    self._prove(candidate, self._broken(results))
                except Unproven as unproven:
                    tries.failures[str(unproven)] += 1
                if len(batch.plants) == goal:
                    return None
        return tries.reason("no passing test runs a line that an operator can change")

    @cached_property
    def _traced(self) -> tuple[Results, Coverage]:
        batch, size = self.search.batch, max(_SHARE, ceil(len(self.tests) / _SHARES))
        shares = [self.tests[first : first + size] for first in range(0, len(self.tests), size)]
        trace = partial(batch.prober.trace, batch.code)
        runs = [run for _, run in in_order(trace, shares, batch.workers)]
        passing = {
            test: each for results, _ in runs for test, each in results.items() if each.passed
        }
        return passing, Coverage(*(log for _, log in runs))

    @property
    def _passing(self) -> Results:
        return self._traced[0]

    @property
    def _most_broken(self) -> int:
        return max(1, int(MAX_BROKEN_SHARE * len(self._passing)))

    def _candidates(self) -> list[Candidate]:
        code, seed = self.search.batch.code, self.search.seed
        return mutants(
            code, OPERATORS, self._traced[1], self.usable_tests.lasting(self._passing), seed
        )

    def _is_taken(self, candidate: Candidate) -> bool:
        """Whether a function has a plant already.

        One plant in a function: whoever finds one there would see the other.
        """
        batch = self.search.batch
        return candidate.function is not None and any(
            (plant.path, plant.function) == (candidate.path, candidate.function)
            for plant in (*batch.earlier, *batch.plants)
        )

    def _try(self, candidate: Candidate) -> Results:
        """Try one edit. Only the tests that run the edited lines can notice the edit."""
        changed = None if self._is_taken(candidate) else candidate.make()
        if changed is None:
            return {}
        tests = candidate.reach & self._passing.keys()
        seconds = 5 + 5 * max(self._passing[test].seconds for test in tests) + self._start_seconds
        early_stop = EarlyStop(self._most_broken + 1, seconds)
        return self.search.batch.prober.run(changed, tests, early_stop)

    @property
    def _start_seconds(self) -> float:
        """The time that the tests take to start.

        Whichever test comes first pays for the fixtures that all share.
        """
        return 2 * next(iter(self._passing.values())).seconds

    def _broken(self, results: Results) -> list[str]:
        broken = [test for test, result in results.items() if not result.passed]
        if any(result.outcome == "timed_out" for result in results.values()):
            raise Unproven("the program hung")
        if not broken:
            raise Unproven("no test noticed")
        if len(broken) > self._most_broken:
            raise Unproven("too many tests broke")
        batch = self.search.batch
        if any(plant.probe.canary in broken for plant in (*batch.earlier, *batch.plants)):
            raise Unproven(ENTANGLED)
        return broken

    def _prove(self, candidate: Candidate, broken: list[str]) -> None:
        batch, probe = self.search.batch, self._probe(broken)
        before = require_sound(batch.read_twice(batch.code, [probe])[0])
        changed = without_unused(batch.code, candidate.make() or batch.code)
        names = {
            "id": probe.canary,
            "kind": candidate.way,
            "severity": self._severity(probe.canary),
        }
        self.search.keep(candidate, changed, probe, before, **names)

    def _probe(self, broken: list[str]) -> Probe:
        """The gravest test that broke, and the tests most like it that did not."""
        ranks, seed = list(SEVERITIES.values()), self.search.seed
        broken = sorted(
            broken, key=lambda test: (ranks.index(self._severity(test)), seeded_key(seed, test))
        )
        # Asking for the likely controls at once saves a round of test runs.
        self.usable_tests.among([*broken, *self._nearest(broken[0], broken)[: 2 * CONTROLS]])
        for canary in self.usable_tests.among(broken)[:1]:
            nearest = self._nearest(canary, broken)[: 2 * CONTROLS]
            if controls := tuple(self.usable_tests.among(nearest)[:CONTROLS]):
                return Probe(canary=canary, controls=controls, source="hidden_tests")
            raise Unproven("no other test can serve as its control")
        raise Unproven("the tests that broke pass on a crash too, or do not hold to the end")

    def _nearest(self, canary: str, broken: list[str]) -> list[str]:
        """The tests that are most like a canary.

        Tests of errors come last: a "repair" that refuses everything would pass them.
        """

        def distance(test: str) -> tuple[bool, float, str]:
            is_error = group_by_markers(self._passing[test].markers) == "error"
            return is_error, -self._traced[1].likeness(canary, test), test

        return sorted(self._passing.keys() - set(broken), key=distance)

    def _severity(self, test: str) -> Severity:
        return SEVERITIES[group_by_markers(self._passing[test].markers)]
