"""Try edits against the hidden tests, several in one run where different tests reach them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from sabotage.changes import Codebase
from sabotage.planting.canaries import Baseline, Canaries
from sabotage.planting.candidates import Candidate
from sabotage.planting.pool import all_of
from sabotage.probing.prober import EarlyStop, Results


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

    code: Codebase
    canaries: Canaries
    baseline: Baseline
    failures: int
    workers: int
    _results: dict[Candidate, Results] = field(default_factory=dict)

    def of(self, candidate: Candidate, later: Iterable[Candidate]) -> Results:
        """An edit's results. Some `later` ones are tried along with it."""
        if candidate not in self._results:
            groups = self._grouped([candidate, *later])
            runs = all_of([partial(self._run, group) for group in groups], self.workers)
            for group, results in zip(groups, runs, strict=True):
                for member in group.members:
                    self._results[member] = {t: results[t] for t in results if t in member.reach}
        return self._results[candidate]

    def _grouped(self, candidates: Iterable[Candidate]) -> list[_Group]:
        groups = [_Group(self.code) for _ in range(self.workers)]
        for candidate in (each for each in candidates if each not in self._results):
            free = [group for group in groups if self._has_room(group, candidate)]
            if free:
                self._add(min(free, key=lambda group: len(group.members)), candidate)
        return [group for group in groups if group.members]

    def _has_room(self, group: _Group, candidate: Candidate) -> bool:
        return len(group.members) < self.canaries.group and group.tests.isdisjoint(candidate.reach)

    def _add(self, group: _Group, candidate: Candidate) -> None:
        if (changed := candidate.make()) is None:
            self._results[candidate] = {}
        elif group.code.accepts(change := self.code.change_to(changed)):
            group.code = group.code.applying(change)
            group.members.append(candidate)
            group.tests |= candidate.reach & self.baseline.passing.keys()

    def _run(self, group: _Group) -> Results:
        passing = self.baseline.passing
        # Whichever test comes first pays for the fixtures that all share.
        start = 2 * next(iter(passing.values())).seconds
        seconds = 5 + 5 * max(passing[test].seconds for test in group.tests) + start
        return self.canaries.prober.run(group.code, group.tests, EarlyStop(self.failures, seconds))
