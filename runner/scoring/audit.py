"""An audit's verdicts and scores, as a pure function of its ledger."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

from metrics.wording import Sentence, short_list
from runner.scoring.audit_results import AuditedDefect, AuditReport, CellRow, GuardRow
from runner.store.audit_records import AuditConfig, AuditManifest, DefectDescription
from runner.store.audits import AuditFolder, AuditLedger
from sabotage.audit.guards import BEFORE_PUBLISH, Guard
from sabotage.audit.verdicts import (
    NOT_RUN,
    Cell,
    judge_cell,
    verdict_of,
    why_unmeasured,
)
from sabotage.results import Severity


def score_audit(path: Path) -> AuditReport:
    folder = AuditFolder(path)
    manifest, ledger = folder.manifest(), folder.ledger()
    config, matrix = manifest.config, _Matrix(manifest.config, ledger)
    defects = [matrix.defect_row(defect) for defect in config.defects]
    judged = [defect for defect in defects if defect.verdict in ("caught", "missed")]
    guards = [matrix.guard_row(guard, judged) for guard in config.guards]
    outcomes = {cell.outcome for defect in defects for cell in defect.guards.values()}
    return AuditReport(
        repository=manifest.repository,
        commit=config.commit,
        uncommitted_changes=manifest.uncommitted_changes,
        isolation=config.isolation,
        environment=f"Python {config.python}, {manifest.environment}",
        complete=bool(judged) and "not_measured" not in {*outcomes, *(d.verdict for d in defects)},
        score=score_of(judged, config.weights),
        score_before_publish=_early_score(judged, guards, config.weights),
        weights=config.weights,
        warnings=list(_warnings(manifest, guards)),
        left_out=list(manifest.left_out),
        defects=defects,
        guards=guards,
    )


def weighted_share(
    defects: Iterable[tuple[Severity, bool]], weights: Mapping[Severity, int]
) -> float | None:
    """The share of the weight that was caught, from 0 to 100. None without any."""
    counted = [(weights[severity], is_caught) for severity, is_caught in defects]
    total = sum(weight for weight, _ in counted)
    return (
        100 * sum(weight for weight, is_caught in counted if is_caught) / total if total else None
    )


def score_of(judged: Sequence[AuditedDefect], weights: Mapping[Severity, int]) -> float | None:
    return weighted_share(((each.severity, each.verdict == "caught") for each in judged), weights)


def _early_score(
    judged: Sequence[AuditedDefect], guards: Sequence[GuardRow], weights: Mapping[Severity, int]
) -> float | None:
    """The score of the guards that run before a push.

    No hook at all stops nothing. Hooks of which none ran are unknown.
    """
    if {guard.status for guard in guards if guard.stage in BEFORE_PUBLISH} == {"not_measured"}:
        return None
    return weighted_share(((d.severity, d.first_stage in BEFORE_PUBLISH) for d in judged), weights)


def _warnings(manifest: AuditManifest, guards: Sequence[GuardRow]) -> Iterator[str]:
    if manifest.uncommitted_changes:
        yield Sentence("The repository had uncommitted changes, which were not audited.")
    for guard in guards:
        if guard.red_on_clean and guard.status == "measured":
            said = "{guard} is red on the clean clone, so only its new findings count."
            yield Sentence(said, guard=guard.name)


@dataclass(frozen=True)
class _Matrix:
    config: AuditConfig
    ledger: AuditLedger

    def defect_row(self, defect: DefectDescription) -> AuditedDefect:
        proof = self.ledger.proofs.get(defect.id)
        if proof is None:
            reason = self.ledger.faults.get((None, defect.id), NOT_RUN)
            return AuditedDefect(**dict(defect), verdict="not_measured", reason=reason)
        if proof.plant is None:
            return AuditedDefect(**dict(defect), verdict="not_planted", reason=proof.reason)
        plant = proof.plant.model_dump(exclude={"change", "twin"})
        return AuditedDefect(**dict(defect), **plant, **self._outcomes(defect.id))

    def _outcomes(self, defect: str) -> dict[str, Any]:
        cells = {guard: self._counted(guard, defect) for guard in self.config.guards}
        catchers = [guard for guard, cell in cells.items() if cell.outcome == "caught"]
        absent = [guard.name for guard, cell in cells.items() if cell.outcome == "not_measured"]
        unsure = f"{short_list(absent)} did not run on it" if absent else None
        return {
            "verdict": verdict_of(cells.values()),
            **({"first_stage": catchers[0].stage} if catchers else {"reason": unsure}),
            "caught_by": [guard.name for guard in catchers],
            "guards": {guard.name: self._shown(guard, defect, cells[guard]) for guard in cells},
        }

    def guard_row(self, guard: Guard, judged: Sequence[AuditedDefect]) -> GuardRow:
        reason = self._unmeasured[guard]
        clean, harmless = self.ledger.on_clean(guard.name), self.ledger.on_harmless(guard.name)
        figures = self._catches(guard, judged) | self._costs(guard)
        complaints = (run.output for run in (clean, *harmless) if run and not run.passed)
        return GuardRow(
            **guard.model_dump(exclude={"timeout"}),
            **(dict.fromkeys(figures) if reason else figures),
            status="not_measured" if reason else "measured",
            reason=reason,
            red_on_clean=clean.failed if clean and not clean.trouble else None,
            harmless_changes=len(harmless),
            output=next(complaints, None),
        )

    def _catches(self, guard: Guard, judged: Sequence[AuditedDefect]) -> dict[str, Any]:
        unique = [defect.id for defect in judged if defect.caught_by == [guard.name]]
        shares = ((each.severity, each.id in unique) for each in judged)
        return {
            "catches": [defect.id for defect in judged if guard.name in defect.caught_by],
            "unique_catches": unique,
            "unique_points": weighted_share(shares, self.config.weights),
        }

    def _costs(self, guard: Guard) -> dict[str, Any]:
        ledger, harmless = self.ledger, self.ledger.on_harmless(guard.name)
        runs = [run for name in ledger.proofs for run in ledger.runs(guard.name, name).values()]
        return {
            "false_alarms": sum(run.failed for run in harmless),
            "seconds": round(median([run.seconds for run in (*harmless, *runs)] or [0]), 2),
        }

    @cached_property
    def _unmeasured(self) -> dict[Guard, str | None]:
        ledger = self.ledger
        planted = [name for name, proof in ledger.proofs.items() if proof.plant]
        reasons = {
            guard: why_unmeasured(
                ledger.on_clean(guard.name),
                ledger.on_harmless(guard.name),
                [self._cell(guard, name) for name in planted],
            )
            for guard in self.config.guards
        }
        return {
            guard: ledger.faults.get((guard.name, None), reason) if reason == NOT_RUN else reason
            for guard, reason in reasons.items()
        }

    def _cell(self, guard: Guard, defect: str) -> Cell:
        clean = self.ledger.on_clean(guard.name)
        cell = judge_cell(self.ledger.runs(guard.name, defect), is_red=bool(clean and clean.failed))
        fault = self.ledger.faults.get((guard.name, defect))
        return Cell("not_measured", fault) if fault and cell.reason == NOT_RUN else cell

    def _counted(self, guard: Guard, defect: str) -> Cell:
        reason = self._unmeasured[guard]
        return Cell("not_measured", reason) if reason else self._cell(guard, defect)

    def _shown(self, guard: Guard, defect: str, cell: Cell) -> CellRow:
        run = self.ledger.runs(guard.name, defect).get("plant")
        return CellRow(**vars(cell), output=run.output if run and not run.passed else None)
