"""Plant without a catalogue: a hidden test that passes now is the canary."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import get_args

from metrics.grading.scores import group_by_markers
from sabotage.languages.registry import product_files
from sabotage.planting.canaries import Baseline, Canaries
from sabotage.planting.candidates import Candidate, mutants, tidied
from sabotage.planting.pool import all_of
from sabotage.planting.proof import ENTANGLED, Unproven, require_sound
from sabotage.planting.search import Loud, Search, SearchBudget
from sabotage.planting.tries import Tries
from sabotage.probing.prober import Results
from sabotage.results import Difference, Probe, Severity
from sabotage.seeded import seeded_key
from workspaces.runtimes.protocol import file_of

# A plant may break this share of the passing tests, or one test. More is no hidden defect.
MAX_BROKEN_SHARE = 0.1
CONTROLS = 5
# In runs' worth of edits: how long to seek in the wished-for files, and how long for a silent one.
_NEAR, _PATIENCE = 3, 12
# Another edit can always be tried, so none is worth a change to the tests that stands out.
_BLUNTING_TRIES, _BLUNT_LINES = 4, 24

# The tests that noticed an edit. An observing one has what it saw change.
_Noticed = dict[str, Difference | None]


@dataclass(frozen=True)
class BlindSearch:
    """A search for defects that hidden tests can prove."""

    search: Search
    canaries: Canaries
    _tried: set[Candidate] = field(default_factory=set)
    _loud: dict[Candidate, _Noticed] = field(default_factory=dict)

    def plant(self, places: Sequence[Collection[str]]) -> str | None:
        """Add a plant for each place, in one of its files if it has any and that is easy.

        Returns why there are fewer, if there are.
        """
        if not self._plain:
            return "none of the tests that could prove a plant passes on this code"
        tries = SearchBudget(len(places) * self.search.budget)
        for near in places:
            if not (self._plant_silently(near, tries) or self._plant_by_blunting(tries, None)):
                return tries.reason("no passing test runs a line that an operator can change")
        return None

    def _plant_silently(self, near: Collection[str], tries: SearchBudget) -> bool:
        group, free = self.canaries.group, list(filter(self._is_free, self._candidates))
        first = [each for each in free if each.path in near][: _NEAR * group]
        rest = [each for each in free if each not in first]
        tried = tries.within_budget(chain(self._tries.each(first), self._tries.each(rest)))
        for number, (candidate, results) in enumerate(tried, 1):
            self._tried.add(candidate)
            with tries.counting():
                noticed = self._noticed(results)
                try:
                    self._prove(candidate, noticed, may_blunt=False)
                except Loud:
                    self._loud[candidate] = noticed
                    raise
                return True
            if number % (_PATIENCE * group) == 0 and self._plant_by_blunting(
                tries, _BLUNTING_TRIES
            ):
                return True
        return False

    def _plant_by_blunting(self, tries: SearchBudget, most: int | None) -> bool:
        """Try the loud edits that the fewest tests catch. The first few need no budget."""
        untaken = (each for each in self._loud if not self._is_taken(each))
        ranked = sorted(untaken, key=lambda each: len(self._loud[each]))
        further = tries.within_budget(ranked[_BLUNTING_TRIES:most])
        for candidate in chain(ranked[:_BLUNTING_TRIES], further):
            with tries.counting():
                self._prove(candidate, self._loud.pop(candidate), may_blunt=True)
                return True
        return False

    @cached_property
    def _baseline(self) -> Baseline:
        own_tests = self.search.own_tests
        own = partial(own_tests.outcomes, own_tests.code)
        baseline: Baseline = all_of([self.canaries.baseline, own], self.search.batch.workers)[0]
        return baseline

    @cached_property
    def _tries(self) -> Tries:
        return Tries(self.search.batch, self.canaries, self._baseline, self._most_broken + 1)

    @cached_property
    def _plain(self) -> set[str]:
        """The passing tests that assert something."""
        return {test for test, result in self._baseline.passing.items() if not result.variants}

    @cached_property
    def _visible(self) -> set[str]:
        """The hidden tests that the workspace has too, unless plants may be loud."""
        return set() if self.search.may_be_loud else self._plain & self.search.own_tests.green

    @property
    def _most_broken(self) -> int:
        return max(1, int(MAX_BROKEN_SHARE * len(self._plain)))

    @cached_property
    def _candidates(self) -> list[Candidate]:
        """The edits that a lasting test reaches. Those that few visible tests reach come first."""
        code, baseline = self.search.batch.code, self._baseline
        lasting = self.canaries.lasting(baseline.passing)
        found = mutants(code, product_files(code), baseline.coverage, self.search.seed)

        def rank(candidate: Candidate) -> tuple[bool, int]:
            reach = candidate.reach & lasting
            return reach <= self._visible, len(reach & self._visible).bit_length()

        return sorted((each for each in found if not each.reach.isdisjoint(lasting)), key=rank)

    def _is_free(self, candidate: Candidate) -> bool:
        return candidate not in self._tried and not self._is_taken(candidate)

    def _is_taken(self, candidate: Candidate) -> bool:
        """Whether a function has a plant already: whoever found one there would see the other."""
        batch = self.search.batch
        return any(
            (plant.path, plant.function) == (candidate.path, candidate.function)
            and (candidate.function is not None or plant.way == candidate.way)
            for plant in (*batch.earlier, *batch.plants)
        )

    def _noticed(self, results: Results) -> _Noticed:
        if any(result.outcome == "timed_out" for result in results.values()):
            raise Unproven("the program hung")
        broken = [test for test in results if test in self._plain and not results[test].passed]
        if len(broken) > self._most_broken:
            raise Unproven("too many tests broke")
        if not (noticed := dict.fromkeys(broken) | self._differences(results)):
            raise Unproven("no test noticed")
        return noticed

    def _differences(self, results: Results) -> _Noticed:
        observing = results.keys() - self._plain
        found = {test: self._baseline.difference(test, results[test]) for test in observing}
        return {test: each for test, each in found.items() if each}

    def _prove(self, candidate: Candidate, noticed: _Noticed, *, may_blunt: bool) -> None:
        batch = self.search.batch
        canaries = [plant.probe for plant in (*batch.earlier, *batch.plants)]
        if any(probe.canary in noticed and not probe.difference for probe in canaries):
            raise Unproven(ENTANGLED)
        if not (may_blunt or self._visible.isdisjoint(noticed)):
            raise Loud
        probe = self._probe(candidate, noticed)
        before = require_sound(batch.read_twice(batch.code, [probe])[0])
        changed = tidied(batch.code, candidate.make() or batch.code, candidate.path)
        self.search.keep(
            candidate,
            changed,
            probe=probe,
            before=before,
            blunt_lines=_BLUNT_LINES if may_blunt else 0,
            id=self.canaries.name(candidate, probe.canary),
            kind=candidate.way,
            severity=self.canaries.severity(candidate, self._baseline.passing[probe.canary]),
        )

    def _probe(self, candidate: Candidate, noticed: _Noticed) -> Probe:
        """The gravest test that noticed, and the tests most like it that did not."""

        def rank(test: str) -> tuple[int, int, int]:
            # A test that someone wrote says what is right. An input that they chose comes next.
            distance = difference.variant > 0 if (difference := noticed[test]) else -1
            severity = self.canaries.severity(candidate, self._baseline.passing[test])
            return distance, get_args(Severity).index(severity), seeded_key(self.search.seed, test)

        ranked, usable = sorted(noticed, key=rank), self.canaries.usable
        # Asking for the likely controls at once saves a round of test runs.
        usable([*ranked, *self._nearest(ranked[0], ranked)])
        for canary in usable(ranked)[:1]:
            if not (controls := tuple(usable(self._nearest(canary, ranked))[:CONTROLS])):
                raise Unproven("no other test can serve as its control")
            return Probe(
                canary=canary,
                controls=controls,
                source="hidden_tests",
                difference=noticed[canary],
                files=tuple(self.canaries.files_for(canary).items()),
            )
        raise Unproven("the tests that broke pass on a crash too, or do not hold to the end")

    def _nearest(self, canary: str, broken: Collection[str]) -> list[str]:
        """The few tests that are most like a canary.

        Tests of errors come last: a "repair" that refuses everything would pass them.
        """
        baseline = self._baseline

        def distance(test: str) -> tuple[bool, float, bool, str]:
            is_error = group_by_markers(baseline.passing[test].markers) == "error"
            is_elsewhere = file_of(test) != file_of(canary)
            return is_error, -baseline.coverage.likeness(canary, test), is_elsewhere, test

        return sorted(self._plain.difference(broken), key=distance)[: 2 * CONTROLS]
