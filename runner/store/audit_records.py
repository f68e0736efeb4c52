"""An audit's manifest, and the lines of its ledger."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from metrics.grading.results import Frozen
from runner.store.records import Timestamped
from sabotage.audit.guards import Guard
from sabotage.audit.results import AuditPlant, Execution, Role
from sabotage.changes import Change
from sabotage.results import Severity

FORMAT_VERSION = 1


class DefectDescription(Frozen):
    """A defect of the catalogue, as it was described when the audit began.

    A further plant of one has an id of its own, and names the first as `like`.
    """

    id: str
    kind: str
    severity: Severity
    advice: str
    like: str | None = None


class AuditConfig(Frozen):
    """Everything that can change a verdict. An audit resumes only under the same."""

    commit: str
    guards: tuple[Guard, ...]
    defects: tuple[DefectDescription, ...]
    weights: dict[Severity, int]
    seed: int
    timeout: float
    isolation: str
    allowed_hosts: tuple[str, ...]
    allow_index: bool
    python: str
    packages: tuple[str, ...]
    auditor: str
    setup: bool = False


class AuditManifest(Frozen):
    """The description of an audit. `left_out` is what discovery saw and did not run.

    `has_ci` is None unless the guards were discovered.
    """

    format_version: int = FORMAT_VERSION
    created: datetime
    repository: str
    uncommitted_changes: bool
    environment: str
    left_out: tuple[str, ...]
    longwatch: str
    config: AuditConfig
    has_ci: bool | None = None


class HarmlessRecord(Timestamped):
    kind: Literal["harmless"] = "harmless"
    changes: tuple[Change, ...]


class ProofRecord(Timestamped):
    """The result of trying to plant a defect. It has the plant, or the reason why there is none."""

    kind: Literal["proof"] = "proof"
    defect: str
    plant: AuditPlant | None = None
    reason: str | None = None


class ExecutionRecord(Timestamped):
    """One run of a guard.

    `subject` is a defect's id, or the number of a harmless change. The clean clone has none.
    """

    kind: Literal["execution"] = "execution"
    guard: str
    role: Role
    subject: str
    execution: Execution


class FaultRecord(Timestamped):
    """Work on a defect or a guard that failed through no fault of theirs. A resume retries it."""

    kind: Literal["fault"] = "fault"
    defect: str | None
    guard: str | None
    reason: str
    output: str | None = None


AuditRecord = HarmlessRecord | ProofRecord | ExecutionRecord | FaultRecord
AUDIT_RECORD: TypeAdapter[AuditRecord] = TypeAdapter(
    Annotated[AuditRecord, Field(discriminator="kind")]
)
