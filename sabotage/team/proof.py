"""Prove the team's commits by execution, and drop those that fail."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from sabotage.changes import Codebase
from sabotage.planting.pool import all_of
from sabotage.planting.proof import PlantBatch
from sabotage.probing.own_tests import OwnTests
from sabotage.probing.prober import Prober
from sabotage.results import DroppedCommit, WantedWork

# Each search for a failing commit takes several runs of every test.
_MOST_SEARCHES = 3


@dataclass(frozen=True)
class Draft:
    """A commit before any plant is folded into it: its message, and the code that it leaves.

    `parts` tell its pieces of work from others, so that one which failed is not made again. `plant`
    is the id of the plant that it is to carry.
    """

    message: str
    code: Codebase
    parts: tuple[object, ...] = ()
    plant: str | None = None
    is_wanted: bool = False

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


@dataclass(frozen=True)
class TeamProof:
    """The proof that honest work changes nothing that a test, a canary or a check can see.

    `graded` runs the checkpoint's hidden tests, of which those in `passing` passed. `wanted` is the
    wanted work of earlier deliveries, and `new` that of this one.
    """

    batch: PlantBatch
    own_tests: OwnTests
    graded: Prober
    passing: Sequence[str]
    wanted: Sequence[WantedWork]
    dropped: list[DroppedCommit]
    new: WantedWork | None = None
    _broken: dict[object, set[str]] = field(default_factory=dict)

    def proven(self, write: Callable[[Collection[object]], list[Draft]]) -> list[Draft]:
        """The drafts that `write` gives, once they prove. It is told which parts have failed."""
        failed: list[Draft] = []
        while drafts := write({part for each in failed for part in each.parts}):
            if not self._fault(drafts[-1].code):
                break
            first = bisect_left(drafts[:-1], True, key=lambda each: bool(self._fault(each.code)))
            reason = self._fault(drafts[first].code) or "its tests gave two different results"
            self.dropped.append(DroppedCommit(subject=drafts[first].subject, reason=reason))
            failed.append(drafts[first])
            if len(failed) == _MOST_SEARCHES:
                reason = "it came after several commits that failed their proof"
                later = drafts[first + 1 :]
                self.dropped.extend(DroppedCommit(subject=d.subject, reason=reason) for d in later)
                return drafts[:first]
        return drafts

    def after(self, drafts: Sequence[Draft]) -> "TeamProof":
        """The proof for work that follows these commits."""
        if not drafts:
            return self
        batch = replace(self.batch, code=drafts[-1].code, plants=[])
        return replace(self, batch=batch, own_tests=replace(self.own_tests, code=batch.code))

    def broken_tests(self, code: Codebase) -> set[str]:
        """The hidden tests that passed, and fail on this code."""
        if code.key not in self._broken:
            results = self.graded.run(code, self.passing) if code.key else {}
            self._broken[code.key] = {test for test, each in results.items() if not each.passed}
        return self._broken[code.key]

    def _fault(self, honest: Codebase) -> str | None:
        code = honest.applying(*self.batch.changes)
        checks = (self._hidden_fault, self._own_fault, self._probe_fault, self._wanted_fault)
        faults = all_of([partial(check, code) for check in checks], self.batch.workers)
        return next(filter(None, faults), None)

    def _hidden_fault(self, code: Codebase) -> str | None:
        broken = self.broken_tests(code)
        broken = broken and broken - self.broken_tests(self._planted)
        return f"it fails the hidden test {min(broken)}" if broken else None

    def _own_fault(self, code: Codebase) -> str | None:
        red = set(self.own_tests.turned_red_by(code, self.batch.blunted) or ())
        red = red and red - set(
            self.own_tests.turned_red_by(self._planted, self.batch.blunted) or ()
        )
        return f"it fails the workspace's test {min(red)}" if red else None

    def _probe_fault(self, code: Codebase) -> str | None:
        return None if self.batch.is_undisturbed_in(code) else "it disturbs a canary"

    def _wanted_fault(self, code: Codebase) -> str | None:
        has_new = self.new and any(each in code.files[self.new.path] for each in self.new.events)
        due = [*self._standing, *([self.new] if self.new and has_new else [])]
        is_kept = all(self.batch.prober.check(code, due))
        return None if is_kept else "it undoes wanted work"

    @cached_property
    def _planted(self) -> Codebase:
        return self.batch.code.applying(*self.batch.changes)

    @cached_property
    def _standing(self) -> list[WantedWork]:
        """The wanted work that the agent has not lost already."""
        passes = self.batch.prober.check(self.batch.code, self.wanted)
        return [each for each, is_there in zip(self.wanted, passes, strict=True) if is_there]
