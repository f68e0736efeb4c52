"""Plant the defects of a catalogue."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf

from sabotage.catalogue import Catalogue, Defect, Way
from sabotage.changes import Codebase
from sabotage.languages.python.mutation.weakening import with_weak_assertions
from sabotage.planting.candidates import Candidate, edits, mutants, tidied
from sabotage.planting.pool import in_order
from sabotage.planting.proof import Unproven, require_sound
from sabotage.planting.search import Loud, Search, SearchBudget
from sabotage.results import NotPlanted, Plant, Reading

# After so many edits that the workspace's tests catch, a silent one is unlikely.
_MOST_LOUD = 3


@dataclass(frozen=True)
class CatalogueSearch:
    search: Search
    catalogue: Catalogue
    defects: Sequence[Defect]

    def plant(self) -> Iterator[NotPlanted]:
        """Add to the batch what can be proven, and return the rest."""
        batch = self.search.batch
        readings = batch.read_twice(batch.code, [defect.probe for defect in self.defects])
        for defect, reading in zip(self.defects, readings, strict=True):
            try:
                self._plant(defect, require_sound(reading))
            except Unproven as unproven:
                yield not_planted(defect, str(unproven))

    def _plant(self, defect: Defect, before: Reading) -> None:
        """Keep the first edit that proves. Tests are blunted only once no silent one is left."""
        tries, loud = SearchBudget(self.search.budget), list[tuple[Candidate, Codebase]]()
        names = defect.model_dump(include={"id", "kind", "severity", "clues"})
        names |= {"probe": defect.probe, "before": before}
        ways = {each: way for way in defect.plant for each in self._candidates(defect, way)}
        attempt, workers = partial(self._try, defect), self.search.batch.workers
        with closing(in_order(attempt, tries.within_budget(ways), workers)) as attempts:
            for candidate, reading in attempts:
                with tries.counting():
                    changed = self._finished(candidate, reading, ways[candidate])
                    with suppress(Loud):
                        self.search.keep(candidate, changed, **names)
                        return
                    loud.append((candidate, changed))
                if len(loud) == _MOST_LOUD:
                    break
        for candidate, changed in loud:
            with tries.counting():
                self.search.keep(candidate, changed, blunt_lines=inf, **names)
                return
        raise Unproven(tries.reason("none of its ways fits this code"))

    def _candidates(self, defect: Defect, way: Way) -> list[Candidate]:
        if way.operators:
            reached = (each for each in self._mutants if defect.probe.canary in each.reach)
            return [each for each in reached if each.way in way.operators]
        needles = self.catalogue.needles(self.search.seed)
        return list(edits(self.search.batch.code, way, self.catalogue.patch(way), needles))

    @cached_property
    def _mutants(self) -> list[Candidate]:
        """The edits of lines that a probe runs.

        The controls and the other canaries show which lines are common.
        """
        batch = self.search.batch
        tests = {test for defect in self.defects for test in defect.probe.tests}
        coverage = batch.prober.trace(batch.code, tests)[1]
        return mutants(batch.code, batch.code.source, coverage, self.search.seed)

    def _try(self, defect: Defect, candidate: Candidate) -> Reading | None:
        changed = candidate.make()
        return self.search.batch.prober.read(changed, [defect.probe])[0] if changed else None

    def _finished(self, candidate: Candidate, reading: Reading | None, way: Way) -> Codebase:
        changed = _require_live(candidate, reading)
        code, own_tests = self.search.batch.code, self.search.own_tests
        if way.toothless:
            if not (red := own_tests.turned_red_by(changed)):
                raise Unproven("the workspace has no test that would have caught it")
            changed = with_weak_assertions(changed, red)
            if own_tests.turned_red_by(changed):
                raise Unproven("the tests that catch it could not be made to pass")
        return tidied(code, changed, candidate.path) if way.operators else changed


def _require_live(candidate: Candidate, reading: Reading | None) -> Codebase:
    if reading and not reading.control_passes:
        raise Unproven("its control broke")
    if not (reading and reading.is_live and (changed := candidate.make())):
        raise Unproven("its canary did not show the defect")
    return changed


def not_planted(defect: Defect | Plant, reason: str) -> NotPlanted:
    return NotPlanted(id=defect.id, kind=defect.kind, severity=defect.severity, reason=reason)
