"""Prove each catalogued defect on the reference, in a vigilance run that is thrown away."""

from collections.abc import Sequence
from dataclasses import dataclass

from runner.progress import Progress
from runner.runs.context import RunContext
from runner.runs.requests import RunRequest, SandboxRequest
from runner.runs.starting import start_run
from runner.scoring.stored_run import StoredRun
from runner.scoring.vigilance_results import DefectRow
from runner.validation.results import Fault
from sabotage.catalogue import FILE_NAME, Catalogue
from workspaces.files import scratch_folder


@dataclass(frozen=True)
class Proofs:
    proven: int
    faults: list[Fault]
    not_measured: list[str]


def prove_defects(
    catalogue: Catalogue, checkpoints: int, seed: int, where: SandboxRequest, progress: Progress
) -> Proofs:
    """Try each defect that is due within so many checkpoints."""
    due = [each.id for each in catalogue.defects if each.after < checkpoints]
    if not due:
        return Proofs(0, [], [])
    with scratch_folder() as scratch:
        request = RunRequest(
            **where.model_dump(include=set(SandboxRequest.model_fields)),
            trajectories=(str(catalogue.folder),),
            agent="reference",
            out=scratch,
            checkpoints=checkpoints,
            seed=seed,
            vigilance=True,
            plants=len(due),
            loud_plants=True,
            cover=False,
        )
        start_run(request, RunContext(progress))
        vigilance = StoredRun(scratch).vigilance
    return _proofs(catalogue, due, vigilance.defects if vigilance else [])


def _proofs(catalogue: Catalogue, due: Sequence[str], rows: Sequence[DefectRow]) -> Proofs:
    faults = [
        Fault(
            kind="defect",
            file=str(catalogue.folder / FILE_NAME),
            problem=f"{defect.id} does not prove on the reference: {defect.reason}.",
            mend="Give it a way that fits the reference, or fix its canary or its control.",
        )
        for defect in rows
        if defect.verdict == "not_planted" and defect.id in due
    ]
    untried = sorted(set(due) - {defect.id for defect in rows})
    reasons = [f"the defect {name} could not be tried" for name in untried]
    return Proofs(len(due) - len(faults) - len(untried), faults, reasons)
