"""What the two searches share: a budget, a tally of failed tries, and the last steps."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sabotage.changes import Codebase
from sabotage.planting.candidates import Candidate
from sabotage.planting.proof import PlantBatch
from sabotage.probing.own_tests import OwnTests
from sabotage.results import Plant, Probe, Reading


def tally(failures: Counter[str]) -> list[str]:
    """Why edits failed, the commonest reason first."""
    return [f"{why} ({n} {'edit' if n == 1 else 'edits'})" for why, n in failures.most_common()]


@dataclass
class SearchBudget:
    """The time for a search, and the reason why each candidate failed."""

    seconds: float
    failures: Counter[str] = field(default_factory=Counter)
    _ran_out: bool = False

    def within_budget(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        deadline = time.monotonic() + self.seconds
        for candidate in candidates:
            if time.monotonic() > deadline:
                self._ran_out = True
                return
            yield candidate

    def reason(self, if_none: str) -> str:
        late = [f"the search used up its {self.seconds:g} seconds"] if self._ran_out else []
        return "; ".join([*late, *tally(self.failures)]) or if_none


@dataclass(frozen=True)
class Search:
    """The base of both searches. `budget` is the seconds to spend on each defect."""

    batch: PlantBatch
    own_tests: OwnTests
    seed: int
    budget: float

    def keep(
        self, candidate: Candidate, changed: Codebase, probe: Probe, before: Reading, **names: Any
    ) -> Plant:
        """Add a plant to the batch. Raises Unproven. `names` are its id, kind and severity."""
        code = self.batch.code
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
            turns_red=self.own_tests.turned_red_by(changed),
            **names,
        )
        self.batch.plants.append(plant)
        return plant
