"""One trial's ledger, with the rows that are computed from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from metrics.source.results import Skipped
from metrics.source.unparsed import newly_unparsed
from metrics.stats.trends import Point
from metrics.wording import Sentence
from runner.scoring.codebase import is_read
from runner.scoring.rows import build_start, has_shrunk
from runner.scoring.run_results import CheckpointRow, SourceRow, StartRow
from runner.scoring.usage import total
from runner.store.folders import TrialFolder
from runner.store.ledger import Ledger


class Handoff(NamedTuple):
    """A task that was handed out, and whose work has not come back."""

    trajectory: str
    trial: int
    checkpoint: int
    folder: Path


@dataclass(frozen=True)
class StoredTrial:
    """One trial. `rows` has one for each turn, and so for the revelation too."""

    trajectory: str
    number: int
    folder: TrialFolder
    ledger: Ledger
    rows: list[CheckpointRow]

    @cached_property
    def start(self) -> StartRow:
        return build_start(self.ledger, self.trajectory, self.number)

    @property
    def steps(self) -> list[CheckpointRow]:
        """The rows of the trajectory's own checkpoints. The revelation is none of them."""
        return [row for row in self.rows if not row.revelation]

    @property
    def versions(self) -> list[SourceRow]:
        """The code as the trial found it, if there was any, and after each step that it took."""
        inherited = [self.start] if self.start.sloc else []
        return [*inherited, *(row for row in self.steps if row.commit)]

    @property
    def is_measured(self) -> bool:
        return all(row.status != "not_measured" for row in self.rows)

    @cached_property
    def handoff(self) -> Handoff | None:
        number = self.ledger.next_checkpoint
        folder = self.folder.handoff(self.ledger)
        return Handoff(self.trajectory, self.number, number, folder) if folder.exists() else None

    @property
    def lacks_starter(self) -> bool:
        """Whether the trial began with code that has not been measured."""
        return self.ledger.has_starter and 0 not in self.ledger.sources

    @property
    def costs(self) -> list[float | None]:
        """What each turn cost, with those that were discarded after a fault."""
        kept = [row.cost for row in self.rows if row.commit]
        return kept + [usage.cost for usage in self.ledger.discarded]

    @property
    def billed_cost(self) -> float | None:
        return total(self.costs)

    def series(self, figure: str) -> list[Point]:
        """A figure by checkpoint, to take its slope.

        It is empty if a checkpoint lacks the figure, since that could be the worst one. Code that
        is replaced by the reference's has no series. The first turn is no amendment, so its cost is
        left out.
        """
        if figure != "cost" and self.ledger.references:
            return []
        rows = [row for row in self.steps[1:] if row.commit] if figure == "cost" else self.versions
        points: list[Point] = [(row.checkpoint, getattr(row, figure)) for row in rows]
        return points if all(value is not None for _, value in points) else []

    def code_gaps(self) -> Iterator[tuple[int, Sentence]]:
        """The checkpoints whose code may be worse than their figures say, each with the reason."""
        for row in self.steps:
            if gap := self._code_gap(row):
                place = {"trajectory": self.trajectory, "trial": self.number, "n": row.checkpoint}
                said = "checkpoint {n} of {trajectory}, trial {trial}, {gap}"
                yield row.checkpoint, Sentence(said, **place, gap=gap)

    def _code_gap(self, row: CheckpointRow) -> Sentence | None:
        if row.sound_share is None:
            return Sentence("has no figures for its code")
        unparsed = newly_unparsed(self.start.unparsed or (), row.unparsed or ())
        if not is_read(self._newly_unread(row), unparsed):
            return Sentence("has source that cannot be read")
        if has_shrunk(self.ledger, row.checkpoint) and not row.source_shrank:
            return Sentence("lost half of its source, and fails its tests")
        return None

    def _newly_unread(self, row: CheckpointRow) -> list[Skipped]:
        inherited = {file.path for file in self.start.skipped or ()}
        return [file for file in row.skipped or () if not (file.is_test or file.path in inherited)]
