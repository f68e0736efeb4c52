"""What a plan's folder holds, beside the runs of its arms and baselines."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from metrics.grading.results import Frozen
from runner import defaults
from runner.store.extensions import Extension
from runner.store.folders import StoreFolder
from runner.store.journal import Journal
from runner.store.manifest import PlanLink, read_versioned
from runner.store.records import Timestamped

FORMAT_VERSION = 1
# As the level of a bar, this stands for the figure of the control arm.
CONTROL = "control"


class Bar(Frozen):
    """A level that one arm of a plan must reach."""

    arm: str
    metric: str
    kind: Literal["bar", "kill rule"]
    side: Literal["at_least", "at_most"]
    level: float | Literal["control"]
    margin: float
    confidently: bool

    def of_arm(self, arm: str) -> "Bar":
        return self.model_copy(update={"arm": arm})


class PlanTerms(Frozen):
    """All that decides a verdict. `arms` has the hash of each one's configuration."""

    arms: dict[str, str]
    control: str
    primary: str
    under_test: str | None
    bars: tuple[Bar, ...]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    @property
    def link(self) -> PlanLink:
        others = max(1, len(self.arms) - 1)
        return PlanLink(
            hash=self.digest, primary=self.primary, under_test=self.under_test, comparisons=others
        )


class PlanManifest(Timestamped):
    format_version: int = FORMAT_VERSION
    name: str
    hash: str
    terms: PlanTerms


class PlanStarted(Timestamped):
    """The start of a sitting.

    Written before any turn, each time that the plan is started or resumed. `file` is the plan's.
    """

    kind: Literal["plan"] = "plan"
    hash: str
    cost_budget: float | None
    turn_budget: int | None
    file: str | None = None


class PlanStopped(Timestamped):
    kind: Literal["stop"] = "stop"
    reason: str


_Record = PlanStarted | PlanStopped | Extension
_RECORD: TypeAdapter[_Record] = TypeAdapter(Annotated[_Record, Field(discriminator="kind")])


class PlanLedger(Journal[_Record]):
    """A plan's ledger. `stopped` says why the latest sitting ended early, if it did."""

    def __init__(self, path: Path) -> None:
        self.stopped: str | None = None
        self.started: PlanStarted | None = None
        super().__init__(path, _RECORD)

    def _note(self, record: _Record) -> None:
        self.stopped = record.reason if isinstance(record, PlanStopped) else None
        self.started = record if isinstance(record, PlanStarted) else self.started


class PlanFolder(StoreFolder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, defaults.PLAN_MANIFEST)

    def arm(self, name: str) -> Path:
        return self.path / "arms" / name

    def ledger(self) -> PlanLedger:
        return PlanLedger(self.path / "ledger.jsonl")

    def manifest(self) -> PlanManifest:
        return read_versioned(self._manifest, PlanManifest, FORMAT_VERSION)

    def holds(self, terms: PlanTerms) -> bool:
        return self._holds("plan", lambda: self.manifest().terms, terms)
