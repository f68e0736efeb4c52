"""An audit's folder and its ledger."""

from collections import defaultdict
from pathlib import Path

from runner import defaults
from runner.errors import RunError
from runner.store.audit_records import (
    AUDIT_RECORD,
    FORMAT_VERSION,
    AuditConfig,
    AuditManifest,
    AuditRecord,
    ExecutionRecord,
    FaultRecord,
    HarmlessRecord,
    ProofRecord,
)
from runner.store.folders import StoreFolder
from runner.store.journal import Journal
from runner.store.manifest import read_versioned
from sabotage.audit.results import Execution, Role
from sabotage.changes import Change


class AuditLedger(Journal[AuditRecord]):
    def __init__(self, path: Path) -> None:
        self.harmless: tuple[Change, ...] | None = None
        self.proofs: dict[str, ProofRecord] = {}
        self.faults: dict[tuple[str | None, str | None], FaultRecord] = {}
        self._runs: dict[tuple[str, str], dict[Role, Execution]] = defaultdict(dict)
        super().__init__(path, AUDIT_RECORD)

    def runs(self, guard: str, subject: str) -> dict[Role, Execution]:
        return self._runs.get((guard, subject), {})

    def on_clean(self, guard: str) -> Execution | None:
        return self.runs(guard, "").get("clean")

    def on_harmless(self, guard: str) -> list[Execution]:
        numbers = range(len(self.harmless or ()))
        return [run for number in numbers for run in self.runs(guard, str(number)).values()]

    def _note(self, record: AuditRecord) -> None:
        match record:
            case HarmlessRecord():
                self.harmless = record.changes
            case ProofRecord():
                self.proofs[record.defect] = record
            case ExecutionRecord():
                self._runs[record.guard, record.subject][record.role] = record.execution
            case FaultRecord():
                self.faults[record.guard, record.defect] = record


class AuditFolder(StoreFolder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, defaults.AUDIT_MANIFEST)

    def manifest(self) -> AuditManifest:
        if not self.has_manifest:
            raise RunError(f"{self.path}: there is no audit here. Name the --out of one.")
        return read_versioned(self._manifest, AuditManifest, FORMAT_VERSION)

    def ledger(self) -> AuditLedger:
        return AuditLedger(self.path / "ledger.jsonl")

    def holds(self, config: AuditConfig) -> bool:
        return self._holds("audit", lambda: self.manifest().config, config)
