"""The lines of a ledger. They hold what was observed; scores are computed from them."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from metrics import Measurement
from metrics.grading.results import Frozen, Grade

StopReason = Literal[
    "finished", "crashed", "time_limit", "memory_limit", "process_limit", "workspace_limit"
]
Stage = Literal["turn", "grade", "source"]


class TurnEnd(Frozen):
    """How an agent's turn ended. `detail` is shown as the checkpoint's reason."""

    stop_reason: StopReason = "finished"
    detail: str | None = None
    exit_code: int | None = None
    seconds: float = 0


class _Record(Frozen):
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class StartRecord(_Record):
    kind: Literal["start"] = "start"
    seed: int
    commit: str
    tree: str


class TurnRecord(_Record):
    """`changes` maps each changed text file to its lines added and removed."""

    kind: Literal["turn"] = "turn"
    checkpoint: int
    commit: str
    tree: str
    end: TurnEnd
    changes: dict[str, tuple[int, int]]
    left_out: dict[str, str]

    @property
    def ends_trial(self) -> bool:
        return self.end.stop_reason == "workspace_limit"


class GradeRecord(_Record):
    """`output` is the file with pytest's output, relative to the trial's folder."""

    kind: Literal["grade"] = "grade"
    checkpoint: int
    tree: str
    grade: Grade
    output: str


class SourceRecord(_Record):
    kind: Literal["source"] = "source"
    checkpoint: int
    tree: str
    strict: Measurement
    scbench: Measurement


class FailureRecord(_Record):
    """A stage that could not be done, through no fault of the agent."""

    kind: Literal["failure"] = "failure"
    checkpoint: int
    stage: Stage
    reason: str


Record = StartRecord | TurnRecord | GradeRecord | SourceRecord | FailureRecord
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="kind")])
