"""A trial's append-only JSON Lines file."""

import os
from pathlib import Path

from pydantic import ValidationError

from runner.endpoints.usage import Usage
from runner.errors import RunError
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
from sabotage.results import Plant
from workspaces.files import sync


class Ledger:
    """The latest record of each kind for each checkpoint. Append only under the run's lock."""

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
        self.length = 0
        self._path = path
        content = path.read_bytes() if path.exists() else b""
        # A line without its newline was torn by a kill or a full disk, and never counted.
        self._size = content.rfind(b"\n") + 1
        for line in content[: self._size].splitlines():
            self._note(self._parse(line))

    def before(self, checkpoint: int) -> StartRecord | TurnRecord | PlantRecord | None:
        """The record of the snapshot that this checkpoint's turn starts from."""
        return self.plantings.get(checkpoint - 1) or self.turns.get(checkpoint - 1) or self.start

    def plants_before(self, checkpoint: int) -> list[Plant]:
        earlier = [record for after, record in self.plantings.items() if after < checkpoint]
        return [plant for record in earlier for plant in record.plants]

    def grades_up_to(self, checkpoint: int) -> list[GradeRecord]:
        return [self.grades[number] for number in sorted(self.grades) if number <= checkpoint]

    def append(self, record: Record) -> None:
        line = record.model_dump_json().encode() + b"\n"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as file:
            file.truncate(self._size)
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        if not self._size:
            sync(self._path.parent)
        self._size += len(line)
        self._note(record)

    def _parse(self, line: bytes) -> Record:
        try:
            return RECORD.validate_json(line)
        except ValidationError as error:
            raise RunError(
                f"{self._path}:{self.length + 1}: this line is damaged. Restore the file, or cut "
                "it off before this line and resume the run."
            ) from error

    def _note(self, record: Record) -> None:
        self.length += 1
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
