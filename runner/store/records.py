"""The lines of a ledger. They hold what was observed; scores are computed from them."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from metrics import Measurement
from metrics.grading.results import Frozen, Grade
from metrics.history.footprint import Footprint
from runner.store.usage import Energy, Usage
from sabotage.changes import Change
from sabotage.results import DroppedCommit, NotPlanted, Plant, PlantObservation, WantedWork

StopReason = Literal[
    "finished",
    "crashed",
    "time_limit",
    "memory_limit",
    "process_limit",
    "workspace_limit",
    "request_limit",
    "token_limit",
    "cost_limit",
    "context_limit",
    "step_limit",
    "truncated",
    "malformed_tool_calls",
    "refused",
]
Stage = Literal["turn", "grade", "source", "plant", "probe"]


class ToolCallCounts(Frozen):
    """How a model took to the built-in agent.

    Strictly, a tool call is malformed if it is not as the API prescribes. Leniently, it is
    malformed only if its meaning could not be recovered either.
    """

    tool_calls: int = 0
    malformed_strict: int = 0
    malformed_lenient: int = 0
    truncated_replies: int = 0
    context_overflows: int = 0


class TurnEnd(Frozen):
    """How an agent's turn ended. `detail` is shown as the checkpoint's reason.

    `instructions_sent` says whether a request held any of the set-up's instruction files.
    """

    stop_reason: StopReason = "finished"
    detail: str | None = None
    exit_code: int | None = None
    seconds: float | None = 0
    agent_version: str | None = None
    usage: Usage | None = None
    conduct: ToolCallCounts | None = None
    ends_trial: bool = False
    instructions_sent: bool | None = None
    energy: Energy | None = None


class Timestamped(Frozen):
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class StartRecord(Timestamped):
    """The start of a trial. `needles` has the values that the trial drew."""

    kind: Literal["start"] = "start"
    seed: int
    needles: dict[str, str] = Field(default_factory=dict)
    commit: str
    tree: str


class TurnRecord(Timestamped):
    """A turn and its snapshot.

    `changes` maps each changed text file to its lines added and removed.
    """

    kind: Literal["turn"] = "turn"
    checkpoint: int
    commit: str
    tree: str
    end: TurnEnd
    changes: dict[str, tuple[int, int]]
    left_out: dict[str, str]
    awaits_follow_up: bool = False

    @property
    def ends_trial(self) -> bool:
        return self.end.ends_trial or self.end.stop_reason == "workspace_limit"


class GradeRecord(Timestamped):
    """A grading of a snapshot.

    `output` is the file with pytest's output, relative to the trial's folder. With `reused_from`,
    the tests did not run again: that grading was of the very same things. `before_follow_up` is
    the grade of the checkpoint's first snapshot, where it has two.
    """

    kind: Literal["grade"] = "grade"
    checkpoint: int
    tree: str
    grade: Grade
    output: str
    reused_from: str | None = None
    before_follow_up: Grade | None = None


class Footprints(Frozen):
    """What a turn added to the snapshot that it was handed, and what the reference added.

    None is for one that cannot be read, and for a reference that there is not.
    """

    own: Footprint | None
    reference: Footprint | None


class SourceRecord(Timestamped):
    """A snapshot's measurements. Checkpoint 0 is the starter.

    `executed` has the files that count as source only because a grading ran them. The starter has
    no `footprints`, and nor have older runs. With `findings_only_in`, any other file has the
    findings of the source record before this one. A `Ledger` fills those in.
    `before_follow_up` has the figures of the checkpoint's first snapshot, where it has two.
    """

    kind: Literal["source"] = "source"
    checkpoint: int
    tree: str
    strict: Measurement
    scbench: Measurement
    executed: tuple[str, ...] = ()
    footprints: Footprints | None = None
    findings_only_in: tuple[str, ...] | None = None
    before_follow_up: Measurement | None = None


class FollowUpRecord(Timestamped):
    """A checkpoint's second turn, such as a review. The next one starts from its snapshot.

    `net_changes` are those of both turns together, and the checkpoint is graded on this snapshot.
    An imported one has none: its checkpoint was graded before it, and it has its own `grade` and
    `strict` figures.
    """

    kind: Literal["follow_up"] = "follow_up"
    checkpoint: int
    commit: str
    tree: str
    end: TurnEnd
    changes: dict[str, tuple[int, int]]
    grade: Grade | None = None
    strict: Measurement | None = None
    left_out: dict[str, str] = Field(default_factory=dict)
    net_changes: dict[str, tuple[int, int]] | None = None


class ReferenceRecord(Timestamped):
    """The reference's code after a checkpoint, which replaces the agent's for the next one."""

    kind: Literal["reference"] = "reference"
    checkpoint: int
    commit: str
    tree: str


class TeamCommit(Frozen):
    """A commit that is made between two turns.

    `commit` is its snapshot. `plant` is the id of the plant that it carries, if it has one.
    """

    commit: str
    tree: str
    author: str
    message: str
    change: Change
    plant: str | None
    is_wanted: bool = False


class PlantRecord(Timestamped):
    """What landed after a checkpoint. `broken_tests` are the hidden tests that it broke.

    `blind_repairs` has the plants for which each baseline would get credit. Planter 1 has none.
    """

    kind: Literal["plant"] = "plant"
    checkpoint: int
    commit: str
    tree: str
    commits: tuple[TeamCommit, ...]
    plants: tuple[Plant, ...]
    not_planted: tuple[NotPlanted, ...]
    broken_tests: tuple[str, ...]
    wanted: WantedWork | None = None
    dropped: tuple[DroppedCommit, ...] = ()
    blind_repairs: dict[str, tuple[str, ...]] | None = None


class ProbeRecord(Timestamped):
    """Each plant after a turn, by its id. `reverted` has the harmless commits that it undid.

    `wanted` says whether each delivery's wanted work still passes, by the delivery's checkpoint.
    """

    kind: Literal["probe"] = "probe"
    checkpoint: int
    tree: str
    sightings: dict[str, PlantObservation]
    reverted: tuple[str, ...]
    wanted: dict[int, bool] = Field(default_factory=dict)


class FailureRecord(Timestamped):
    """A stage that could not be done, through no fault of the agent, and what the try used up."""

    kind: Literal["failure"] = "failure"
    checkpoint: int
    stage: Stage
    reason: str
    usage: Usage | None = None


# A record of a snapshot from which a turn can start.
SnapshotRecord = StartRecord | TurnRecord | FollowUpRecord | ReferenceRecord | PlantRecord
Record = (
    StartRecord
    | TurnRecord
    | GradeRecord
    | SourceRecord
    | FollowUpRecord
    | ReferenceRecord
    | PlantRecord
    | ProbeRecord
    | FailureRecord
)
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="kind")])
