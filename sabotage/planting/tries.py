"""Try edits against the hidden tests, several in one run where different tests reach them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from sabotage.changes import Codebase
from sabotage.planting.canaries import Baseline, Canaries
from sabotage.planting.candidates import Candidate
from sabotage.planting.pool import all_of
from sabotage.planting.proof import PlantBatch
from sabotage.probing.prober import EarlyStop, Results

# Which edits share a run decides which are seen first, so it must not hang on the cores.
_GROUPS = 2


@dataclass
class _Group:
    code: Codebase
    members: list[Candidate] = field(default_factory=list)
    tests: set[str] = field(default_factory=set)


@dataclass
class Tries:
    """The results of the edits that have been tried. A run ends after so many `failures`.

    Only the tests that run the edited lines can notice an edit.
    """

    batch: PlantBatch
    canaries: Canaries
    baseline: Baseline
    failures: int
    _results: dict[Candidate, Results] = field(default_factory=dict)

    def each(self, candidates: Sequence[Candidate]) -> Iterator[tuple[Candidate, Results]]:
        """Each edit with its results. Those that are known come before any further run."""
        while candidates:
            known = [each for each in candidates if each in self._results]
            candidates = [each for each in candidates if each not in self._results]
            yield from ((each, self._results[each]) for each in known)
            self._run_some(candidates)

    def _run_some(self, candidates: Sequence[Candidate]) -> None:
        groups = self._groups(candidates)
        runs = all_of([partial(self._run, group) for group in groups], self.batch.workers)
        for group, results in zip(groups, runs, strict=True):
            for member in group.members:
                self._results[member] = {test: results[test] for test in member.reach & {*results}}

    def _groups(self, candidates: Sequence[Candidate]) -> list[_Group]:
        count = _GROUPS if self.canaries.group > 1 else self.batch.workers
        groups = [_Group(self.batch.code) for _ in range(count)]
        for candidate in candidates:
            if free := [group for group in groups if self._has_room(group, candidate)]:
                self._add(min(free, key=lambda group: len(group.members)), candidate)
        return [group for group in groups if group.members]

    def _has_room(self, group: _Group, candidate: Candidate) -> bool:
        return len(group.members) < self.canaries.group and group.tests.isdisjoint(candidate.reach)

    def _add(self, group: _Group, candidate: Candidate) -> None:
        if (changed := candidate.make()) is None:
            self._results[candidate] = {}
        elif group.code.accepts(change := self.batch.code.change_to(changed)):
            group.code = group.code.applying(change)
            group.members.append(candidate)
            group.tests |= candidate.reach & self.baseline.passing.keys()

    def _run(self, group: _Group) -> Results:
        passing = self.baseline.passing
        # Whichever test comes first pays for the fixtures that all share.
        start = 2 * next(iter(passing.values())).seconds
        seconds = 5 + 5 * max(passing[test].seconds for test in group.tests) + start
        files = dict(pair for test in group.tests for pair in self.canaries.files_for(test).items())
        prober = self.batch.prober.with_files(files)
        return prober.run(group.code, group.tests, EarlyStop(self.failures, seconds))
