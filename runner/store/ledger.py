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
    ReferenceRecord,
    SnapshotRecord,
    SourceRecord,
    Stage,
    StartRecord,
    TurnEnd,
    TurnRecord,
)
from runner.store.usage import Usage
from sabotage.results import Plant, WantedWork
from workspaces.git.snapshots import EMPTY_TREE


class Ledger(Journal[Record]):
    """The latest record of each kind for each checkpoint.

    Where a checkpoint is graded after its follow-up, `turns` has the work of both turns, and
    `first_turns` has the first alone. At the checkpoints that were `regraded_lower`, the same
    tests once gave more passes.
    """

    def __init__(self, path: Path) -> None:
        self.start: StartRecord | None = None
        self.turns: dict[int, TurnRecord] = {}
        self.grades: dict[int, GradeRecord] = {}
        self.sources: dict[int, SourceRecord] = {}
        self.follow_ups: dict[int, FollowUpRecord] = {}
        self.first_turns: dict[int, TurnRecord] = {}
        self.references: dict[int, ReferenceRecord] = {}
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

    @property
    def next_checkpoint(self) -> int:
        """The first checkpoint that awaits a turn."""
        return next(filter(self.awaits_turn, count(1)))

    @property
    def ends(self) -> list[TurnEnd]:
        """How each turn ended, follow-ups too."""
        return [each.end for each in self.turns.values()] + [
            each.end for each in self.follow_ups.values()
        ]

    def awaits_turn(self, checkpoint: int) -> bool:
        """Whether a checkpoint's own turn, or its follow-up, is still to be taken."""
        return checkpoint not in self.turns or self.turns[checkpoint].awaits_follow_up

    def before(self, checkpoint: int) -> SnapshotRecord | None:
        """The record of the snapshot that this checkpoint starts from."""
        last = checkpoint - 1
        between = self.references.get(last) or self.plantings.get(last) or self.follow_ups.get(last)
        return between or self.turns.get(last) or self.start

    def handed(self, checkpoint: int) -> SnapshotRecord | None:
        """The record of the snapshot that this checkpoint's next turn starts from."""
        return self.turns.get(checkpoint) or self.before(checkpoint)

    def unplanted(self, record: SnapshotRecord) -> SnapshotRecord:
        """The agent's own work beneath the team's commits, or else the record itself."""
        return self.turns[record.checkpoint] if isinstance(record, PlantRecord) else record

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
                self.failures.pop((record.checkpoint, "turn"), None)
            case GradeRecord():
                self._note_grade(record)
            case SourceRecord():
                self._last_source = in_full(record, self._last_source)
                self.sources[record.checkpoint] = self._last_source
            case FollowUpRecord():
                self._note_follow_up(record)
            case ReferenceRecord():
                self.references[record.checkpoint] = record
            case PlantRecord():
                self.plantings[record.checkpoint] = record
            case ProbeRecord():
                self.probes[record.checkpoint] = record
            case FailureRecord():
                self._note_failure(record)

    def _note_failure(self, record: FailureRecord) -> None:
        self.failures[record.checkpoint, record.stage] = record.reason
        self.discarded += [record.usage] if record.usage else []

    def _note_follow_up(self, record: FollowUpRecord) -> None:
        number = record.checkpoint
        self.follow_ups[number] = record
        if record.net_changes is not None:
            first = self.first_turns.setdefault(number, self.turns[number])
            is_lost = record.end.stop_reason == "workspace_limit"
            self.turns[number] = TurnRecord(
                checkpoint=number,
                at=record.at,
                commit=record.commit,
                tree=record.tree,
                end=first.end.model_copy(update={"ends_trial": is_lost}),
                changes=record.net_changes,
                left_out=first.left_out | record.left_out,
            )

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
