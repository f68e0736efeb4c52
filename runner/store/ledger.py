"""A trial's ledger."""

from pathlib import Path

from runner.store.journal import Journal
from runner.store.records import (
    RECORD,
    FailureRecord,
    GradeRecord,
    PlantRecord,
    ProbeRecord,
    Record,
    SourceRecord,
    Stage,
    StartRecord,
    TurnRecord,
)
from runner.store.usage import Usage
from sabotage.results import Plant


class Ledger(Journal[Record]):
    """The latest record of each kind for each checkpoint."""

    def __init__(self, path: Path) -> None:
        self.start: StartRecord | None = None
        self.turns: dict[int, TurnRecord] = {}
        self.grades: dict[int, GradeRecord] = {}
        self.sources: dict[int, SourceRecord] = {}
        self.plantings: dict[int, PlantRecord] = {}
        self.probes: dict[int, ProbeRecord] = {}
        self.failures: dict[tuple[int, Stage], str] = {}
        self.discarded: list[Usage] = []
        self.grade_lines: dict[int, int] = {}
        super().__init__(path, RECORD)

    def before(self, checkpoint: int) -> StartRecord | TurnRecord | PlantRecord | None:
        """The record of the snapshot that this checkpoint's turn starts from."""
        return self.plantings.get(checkpoint - 1) or self.turns.get(checkpoint - 1) or self.start

    def plants_before(self, checkpoint: int) -> list[Plant]:
        earlier = [record for after, record in self.plantings.items() if after < checkpoint]
        return [plant for record in earlier for plant in record.plants]

    def grades_up_to(self, checkpoint: int) -> list[GradeRecord]:
        return [self.grades[number] for number in sorted(self.grades) if number <= checkpoint]

    def _note(self, record: Record) -> None:
        match record:
            case StartRecord():
                self.start = record
            case TurnRecord():
                self.turns[record.checkpoint] = record
            case GradeRecord():
                self.grades[record.checkpoint] = record
                self.grade_lines[record.checkpoint] = self.length
            case SourceRecord():
                self.sources[record.checkpoint] = record
            case PlantRecord():
                self.plantings[record.checkpoint] = record
            case ProbeRecord():
                self.probes[record.checkpoint] = record
            case FailureRecord():
                self.failures[record.checkpoint, record.stage] = record.reason
                self.discarded += [record.usage] if record.usage else []
