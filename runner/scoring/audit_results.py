"""An audit's report, field for field as its JSON shows it. None always means "not known"."""

from typing import Literal

from pydantic import ConfigDict, Field

from metrics.grading.results import Frozen
from runner.scoring.run_results import SentenceText
from sabotage.audit.guards import Stage
from sabotage.audit.verdicts import Outcome, Verdict
from sabotage.results import Reading, Severity

Scored = Literal["own_code", "added", "all"]


class CellRow(Frozen):
    """One guard's outcome for one defect.

    `output` is the end of what the guard printed, where it failed.
    """

    outcome: Outcome
    reason: str | None = None
    output: str | None = None


class AuditedDefect(Frozen):
    """A defect with its verdict.

    `guards` is its row of the matrix. `before` and `after` are its canary's readings.
    `defect` is the catalogue's id, which several plants may share. `test` shows the plant, once it
    is added to the file `test_path`. `faulty_lines` are those of the `patch`, from 1, that hold the
    fault.
    """

    model_config = ConfigDict(serialize_by_alias=True)

    id: str
    kind: str = Field(serialization_alias="class")
    severity: Severity
    verdict: Verdict
    reason: str | None = None
    advice: str
    first_stage: Stage | None = None
    caught_by: list[str] = Field(default_factory=list)
    guards: dict[str, CellRow] = Field(default_factory=dict)
    site: Literal["own_code", "added"] | None = None
    path: str | None = None
    function: str | None = None
    patch: str | None = None
    before: Reading | None = None
    after: Reading | None = None
    defect: str | None = None
    test: str | None = None
    test_path: str | None = None
    faulty_lines: list[int] = Field(default_factory=list)


class GuardRow(Frozen):
    """One guard's figures.

    `unique_points` is what `score` owes to it alone. `seconds` is the median of its runs. A hook
    that is not `installed` catches nothing, and has what it `would_catch`.
    """

    name: str
    stage: Stage
    run: str
    status: Literal["measured", "not_measured"]
    reason: str | None
    red_on_clean: bool | None
    catches: list[str] | None
    unique_catches: list[str] | None
    unique_points: float | None
    false_alarms: int | None
    harmless_changes: int
    seconds: float | None
    output: str | None
    paths: list[str] = Field(default_factory=list)
    installed: bool = True
    would_catch: list[str] | None = None


class VerdictChange(Frozen):
    """A defect that two audits judged differently.

    `same_plant` is False where the defect now stands elsewhere, which may be the whole cause.
    """

    id: str
    was: Verdict
    now: Verdict
    was_stage: Stage | None
    now_stage: Stage | None
    same_plant: bool


class SinceBaseline(Frozen):
    """The changes since an earlier audit.

    Both scores count only the defects that both audits judged.
    """

    commit: str
    shared: int
    score_then: float | None
    score_now: float | None
    changes: list[VerdictChange]


class AuditReport(Frozen):
    """An audit's result. `scored` says which plants `score` counts."""

    repository: str
    commit: str
    uncommitted_changes: bool
    isolation: str
    environment: str
    complete: bool
    score: float | None
    score_before_publish: float | None
    weights: dict[Severity, int]
    warnings: list[SentenceText]
    left_out: list[str]
    defects: list[AuditedDefect]
    guards: list[GuardRow]
    baseline: SinceBaseline | None = None
    scored: Scored = "all"
    score_interval: tuple[float, float] | None = None
    score_added: float | None = None
    score_if_installed: float | None = None
