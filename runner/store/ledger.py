"""A trial's ledger."""

from itertools import count
from pathlib import Path

from metrics.grading.results import Instrument
from runner.store.findings import abridged, in_full
from runner.store.journal import Journal
from runner.store.records import (
    RECORD,
    FailureRecord,
    FollowUpRecord,
    GradeRecord,
    PlantRecord,
    ProbeRecord,
    Record,
    SnapshotRecord,
    SourceRecord,
    Stage,
    StartRecord,
    TurnRecord,
)
from runner.store.usage import Usage
from sabotage.results import Plant, WantedWork
from workspaces.git.snapshots import EMPTY_TREE


class Ledger(Journal[Record]):
    """The latest record of each kind for each checkpoint.

    At the checkpoints that were `regraded_lower`, the same tests once gave more passes.
    """

    def __init__(self, path: Path) -> None:
        self.start: StartRecord | None = None
        self.turns: dict[int, TurnRecord] = {}
        self.grades: dict[int, GradeRecord] = {}
        self.sources: dict[int, SourceRecord] = {}
        self.follow_ups: dict[int, FollowUpRecord] = {}
        self.plantings: dict[int, PlantRecord] = {}
        self.probes: dict[int, ProbeRecord] = {}
        self.failures: dict[tuple[int, Stage], str] = {}
        self.discarded: list[Usage] = []
        self.grade_lines: dict[int, int] = {}
        self.regraded_lower: set[int] = set()
        self._most_passed: dict[tuple[int, Instrument], int] = {}
        self._last_source: SourceRecord | None = None
        super().__init__(path, RECORD)

    def append(self, record: Record) -> None:
        with self.lock:
            if isinstance(record, SourceRecord):
                record = abridged(record, self._last_source)
            super().append(record)

    @property
    def has_starter(self) -> bool:
        return self.start is not None and self.start.tree != EMPTY_TREE

    @property
    def last_turn(self) -> int:
        """The last checkpoint up to which every turn is recorded."""
        return next(number for number in count() if number + 1 not in self.turns)

    def before(self, checkpoint: int) -> SnapshotRecord | None:
        """The record of the snapshot that this checkpoint's turn starts from."""
        last = checkpoint - 1
        between = self.plantings.get(last) or self.follow_ups.get(last)
        return between or self.turns.get(last) or self.start

    def plants_before(self, checkpoint: int) -> list[Plant]:
        earlier = [record for after, record in self.plantings.items() if after < checkpoint]
        return [plant for record in earlier for plant in record.plants]

    def wanted_before(self, checkpoint: int) -> dict[int, WantedWork]:
        """The wanted work of each earlier delivery, by the checkpoint after which it landed."""
        earlier = [record for after, record in self.plantings.items() if after < checkpoint]
        return {record.checkpoint: record.wanted for record in earlier if record.wanted}

    def grades_up_to(self, checkpoint: int) -> list[GradeRecord]:
        return [self.grades[number] for number in sorted(self.grades) if number <= checkpoint]

    def executed_by(self, checkpoint: int) -> tuple[str, ...]:
        """The files that are source because they have run by now. The first grading says for 0."""
        gradings = self.grades_up_to(max(checkpoint, 1))
        return tuple(sorted({path for record in gradings for path in record.grade.executed}))

    def _note(self, record: Record) -> None:
        match record:
            case StartRecord():
                self.start = record
            case TurnRecord():
                self.turns[record.checkpoint] = record
            case GradeRecord():
                self._note_grade(record)
            case SourceRecord():
                self._last_source = in_full(record, self._last_source)
                self.sources[record.checkpoint] = self._last_source
            case FollowUpRecord():
                self.follow_ups[record.checkpoint] = record
            case PlantRecord():
                self.plantings[record.checkpoint] = record
            case ProbeRecord():
                self.probes[record.checkpoint] = record
            case FailureRecord():
                self.failures[record.checkpoint, record.stage] = record.reason
                self.discarded += [record.usage] if record.usage else []

    def _note_grade(self, record: GradeRecord) -> None:
        number, passed = record.checkpoint, sum(test.passed for test in record.grade.tests)
        self.grades[number], self.grade_lines[number] = record, self.length
        # A measurement that lacks what this grading ran is to be made again.
        ran = set(record.grade.executed)
        self.sources = {
            n: source
            for n, source in self.sources.items()
            if max(n, 1) < number or ran <= set(source.executed)
        }
        key = (number, record.grade.instrument)
        self._most_passed[key] = max(passed, self._most_passed.get(key, 0))
        self.regraded_lower -= {number}
        if passed < self._most_passed[key]:
            self.regraded_lower.add(number)
