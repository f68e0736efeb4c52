"""What the two searches share: a budget, a tally of failed tries, and the last steps."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, TypeVar

from sabotage.changes import Codebase, size_of
from sabotage.languages.registry import mutator_of
from sabotage.planting.candidates import Candidate
from sabotage.planting.proof import ENTANGLED, PlantBatch, Unproven
from sabotage.probing.own_tests import OwnTests
from sabotage.results import Plant, Probe, Reading
from workspaces.runtimes.protocol import file_of, function_of

# Blunting more test functions than this would be the larger part of a commit.
MOST_BLUNTED = 6

T = TypeVar("T")


def tally(failures: Counter[str]) -> list[str]:
    """Why edits failed, the commonest reason first."""
    return [f"{why} ({n} {'edit' if n == 1 else 'edits'})" for why, n in failures.most_common()]


class Loud(Unproven):
    """A plant would turn some of the workspace's own tests red."""

    def __init__(self) -> None:
        super().__init__("the workspace's own tests catch it")


@dataclass
class SearchBudget:
    """The time for a search, and the reason why each candidate failed."""

    seconds: float
    failures: Counter[str] = field(default_factory=Counter)
    _deadline: float | None = None
    _ran_out: bool = False

    def within_budget(self, candidates: Iterable[T]) -> Iterator[T]:
        self._deadline = self._deadline or time.monotonic() + self.seconds
        for candidate in candidates:
            if time.monotonic() > self._deadline:
                self._ran_out = True
                return
            yield candidate

    @contextmanager
    def counting(self) -> Iterator[None]:
        """A try. If it ends unproven, its reason is counted, and the search goes on."""
        try:
            yield
        except Unproven as unproven:
            self.failures[str(unproven)] += 1

    def reason(self, if_none: str) -> str:
        late = [f"the search used up its {self.seconds:g} seconds"] if self._ran_out else []
        return "; ".join([*late, *tally(self.failures)]) or if_none


@dataclass(frozen=True)
class Search:
    """The base of both searches. `budget` is the seconds to spend on each defect.

    Unless it `may_be_loud`, a plant must leave the workspace's own tests passing.
    """

    batch: PlantBatch
    own_tests: OwnTests
    seed: int
    budget: float
    may_be_loud: bool

    def keep(
        self,
        candidate: Candidate,
        changed: Codebase,
        *,
        probe: Probe,
        before: Reading,
        blunt_lines: float = 0,
        **names: Any,
    ) -> Plant:
        """Add a plant to the batch. Raises Unproven.

        To be silent it may change `blunt_lines` of tests. `names` are its id, kind and severity.
        """
        code, red, blunted = self.batch.code, self._turned_red(changed), tuple[str, ...]()
        if red and not self.may_be_loud:
            if not blunt_lines:
                raise Loud
            changed, red, blunted = self._blunted(changed, red, blunt_lines), (), red
        change = code.change_to(changed)
        plant = Plant(
            after=self.batch.prove(probe, change),
            before=before,
            probe=probe,
            way=candidate.way,
            path=candidate.path,
            function=candidate.function,
            change=change,
            diff=code.diff(changed),
            turns_red=red,
            blunted=blunted,
            **names,
        )
        self.batch.plants.append(plant)
        return plant

    def _turned_red(self, changed: Codebase, blunted: Sequence[str] = ()) -> tuple[str, ...] | None:
        """The own tests that a change fails. Silent plants must be silent together, too."""
        batch = self.batch
        if self.may_be_loud:
            return self.own_tests.turned_red_by(changed)
        if not batch.fits(change := batch.code.change_to(changed)):
            raise Unproven(ENTANGLED)
        together = batch.code.applying(*batch.changes, change)
        return self.own_tests.turned_red_by(together, [*batch.blunted, *blunted])

    def _blunted(self, changed: Codebase, red: Sequence[str], lines: float) -> Codebase:
        tests = [str(PurePosixPath(self.own_tests.folder, test)) for test in red]
        mutator = mutator_of(file_of(tests[0]))
        is_few = len(set(map(function_of, red))) <= MOST_BLUNTED
        for blunt in mutator.blunted(changed, tests) if mutator and is_few else ():
            if 0 < size_of(changed.change_to(blunt)) <= lines and not self._turned_red(blunt, red):
                return blunt
        raise Unproven("the tests that catch it could not be made to pass")
