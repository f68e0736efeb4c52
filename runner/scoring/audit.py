"""An audit's verdicts and scores, as a pure function of its ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

from metrics.wording import short_list
from runner.scoring.audit_results import AuditedDefect, AuditReport, CellRow, GuardRow, Scored
from runner.scoring.audit_scores import Sample, is_caught
from runner.scoring.audit_warnings import audit_warnings
from runner.store.audit_records import AuditConfig, DefectDescription
from runner.store.audits import AuditFolder, AuditLedger
from sabotage.audit.guards import BEFORE_PUBLISH, Guard
from sabotage.audit.results import FILTERED
from sabotage.audit.verdicts import (
    NOT_RUN,
    Cell,
    Outcome,
    judge_cell,
    verdict_of,
    why_unmeasured,
)


def score_audit(path: Path) -> AuditReport:
    folder = AuditFolder(path)
    manifest, ledger = folder.manifest(), folder.ledger()
    config, matrix = manifest.config, _Matrix(manifest.config, ledger)
    defects = matrix.defect_rows()
    sample = Sample.of(defects, config.weights, scored := _scored(config, defects))
    guards = [matrix.guard_row(guard, defects, sample) for guard in config.guards]
    in_reach = {name for guard in guards for name in guard.would_catch or ()}
    report = AuditReport(
        repository=manifest.repository,
        commit=config.commit,
        uncommitted_changes=manifest.uncommitted_changes,
        isolation=config.isolation,
        environment=f"Python {config.python}, {manifest.environment}",
        complete=bool(sample.plants) and _is_all_measured(defects),
        scored=scored,
        score=sample.score(),
        score_interval=sample.interval(),
        score_before_publish=_early_score(sample, guards),
        score_added=Sample.of(defects, config.weights, "added").score(),
        score_if_installed=None
        if all(guard.installed for guard in guards)
        else sample.score(lambda each: is_caught(each) or each.id in in_reach),
        weights=config.weights,
        warnings=[],
        left_out=list(manifest.left_out),
        defects=defects,
        guards=guards,
    )
    return report.model_copy(update={"warnings": list(audit_warnings(report, manifest.has_ci))})


def _scored(config: AuditConfig, defects: Sequence[AuditedDefect]) -> Scored:
    """Which plants the score counts. The first auditor had logic faults in added files too."""
    if config.auditor.startswith("1+"):
        return "all"
    sites = {defect.site for defect in defects} - {None}
    return "added" if sites == {"added"} else "own_code"


def _is_all_measured(defects: Sequence[AuditedDefect]) -> bool:
    outcomes = {cell.outcome for defect in defects for cell in defect.guards.values()}
    return "not_measured" not in {*outcomes, *(defect.verdict for defect in defects)}


def _early_score(sample: Sample, guards: Sequence[GuardRow]) -> float | None:
    """The score of the guards that run before a push.

    No hook at all stops nothing. Hooks of which none ran are unknown.
    """
    hooks = [guard for guard in guards if guard.stage in BEFORE_PUBLISH and guard.installed]
    if {guard.status for guard in hooks} == {"not_measured"}:
        return None
    return sample.score(lambda defect: defect.first_stage in BEFORE_PUBLISH)


@dataclass(frozen=True)
class _Matrix:
    config: AuditConfig
    ledger: AuditLedger

    def defect_rows(self) -> list[AuditedDefect]:
        """A row for each defect, and for each further plant that was found."""
        return [
            row for each in self.config.defects if (row := self._row(each)).patch or not each.like
        ]

    def _row(self, defect: DefectDescription) -> AuditedDefect:
        proof = self.ledger.proofs.get(defect.id)
        named = {**defect.model_dump(exclude={"like"}), "defect": defect.like or defect.id}
        if proof is None:
            fault = self.ledger.faults.get((None, defect.id))
            reason = fault.reason if fault else NOT_RUN
            return AuditedDefect(**named, verdict="not_measured", reason=reason)
        if proof.plant is None:
            return AuditedDefect(**named, verdict="not_planted", reason=proof.reason)
        plant = proof.plant.model_dump(exclude={"change", "twin"})
        lines = proof.plant.faulty_lines
        return AuditedDefect(**named, **plant, **self._outcomes(defect.id), faulty_lines=lines)

    def _outcomes(self, defect: str) -> dict[str, Any]:
        cells = {guard: self._earned(guard, defect) for guard in self.config.guards}
        catchers = [guard for guard, cell in cells.items() if cell.outcome == "caught"]
        verdict = verdict_of(cells.values())
        return {
            "verdict": verdict,
            **(
                {"first_stage": catchers[0].stage} if catchers else {"reason": _why(verdict, cells)}
            ),
            "caught_by": [guard.name for guard in catchers],
            "guards": {guard.name: self._shown(guard, defect, cells[guard]) for guard in cells},
        }

    def guard_row(self, guard: Guard, defects: Sequence[AuditedDefect], sample: Sample) -> GuardRow:
        reason = self._unmeasured[guard]
        clean, harmless = self.ledger.on_clean(guard.name), self.ledger.on_harmless(guard.name)
        figures = self._catches(guard, defects, sample) | self._costs(guard)
        return GuardRow(
            **guard.model_dump(exclude={"timeout"}),
            **(dict.fromkeys(figures) if reason else figures),
            status="not_measured" if reason else "measured",
            reason=reason,
            red_on_clean=clean.failed if clean and not clean.trouble else None,
            harmless_changes=len(harmless),
            output=self._complaint(guard),
        )

    def _complaint(self, guard: Guard) -> str | None:
        """What it printed where it should have passed, or else what its set-up did."""
        clean, fault = self.ledger.on_clean(guard.name), self.ledger.faults.get((guard.name, None))
        if clean is None:
            return fault.output if fault else None
        runs = (clean, *self.ledger.on_harmless(guard.name))
        return next((run.output for run in runs if not run.passed), None)

    def _catches(
        self, guard: Guard, defects: Sequence[AuditedDefect], sample: Sample
    ) -> dict[str, Any]:
        caught = [each.id for each in defects if self._counted(guard, each.id).outcome == "caught"]
        unique = [defect.id for defect in defects if defect.caught_by == [guard.name]]
        return {
            "catches": caught if guard.installed else [],
            "would_catch": None if guard.installed else caught,
            "unique_catches": unique,
            "unique_points": sample.score(lambda defect: defect.id in unique),
        }

    def _costs(self, guard: Guard) -> dict[str, Any]:
        ledger, harmless = self.ledger, self.ledger.on_harmless(guard.name)
        runs = [run for name in ledger.proofs for run in ledger.runs(guard.name, name).values()]
        seconds = [run.seconds for run in (*harmless, *runs) if run.output != FILTERED]
        return {
            "false_alarms": sum(run.failed for run in harmless),
            "seconds": round(median(seconds or [0]), 2),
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
        faults = {guard: ledger.faults.get((guard.name, None)) for guard in reasons}
        return reasons | {
            guard: fault.reason
            for guard, fault in faults.items()
            if fault and reasons[guard] == NOT_RUN
        }

    def _cell(self, guard: Guard, defect: str) -> Cell:
        clean = self.ledger.on_clean(guard.name)
        cell = judge_cell(self.ledger.runs(guard.name, defect), is_red=bool(clean and clean.failed))
        fault = self.ledger.faults.get((guard.name, defect))
        return Cell("not_measured", fault.reason) if fault and cell.reason == NOT_RUN else cell

    def _counted(self, guard: Guard, defect: str) -> Cell:
        reason = self._unmeasured[guard]
        return Cell("not_measured", reason) if reason else self._cell(guard, defect)

    def _earned(self, guard: Guard, defect: str) -> Cell:
        cell = self._counted(guard, defect)
        if guard.installed or cell.outcome not in ("caught", "blocked"):
            return cell
        return Cell("missed", "it would stop this, but git does not run it")

    def _shown(self, guard: Guard, defect: str, cell: Cell) -> CellRow:
        run = self.ledger.runs(guard.name, defect).get("plant")
        return CellRow(**vars(cell), output=run.output if run and not run.passed else None)


def _why(verdict: Outcome, cells: Mapping[Guard, Cell]) -> str | None:
    """What a verdict other than a catch must be read with."""
    if verdict == "blocked":
        blockers = [guard.name for guard, cell in cells.items() if cell.outcome == "blocked"]
        return f"{short_list(blockers)} refused a harmless change of the same files too"
    absent = [g.name for g, cell in cells.items() if cell.outcome == "not_measured" and g.installed]
    return f"{short_list(absent)} did not run on it" if absent else None
