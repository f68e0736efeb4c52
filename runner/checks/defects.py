"""Prove each catalogued defect on the reference, in a vigilance run that is thrown away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from runner.checks.results import Fault
from runner.progress import Progress
from runner.reports.building import build_report
from runner.reports.vigilance_model import DefectRow
from runner.starting import RunRequest, start_run
from runner.vigilance.setup import VigilanceRequest
from sabotage.catalogue import FILE_NAME, Catalogue
from workspaces.files import scratch_folder


@dataclass(frozen=True)
class Proofs:
    proven: int
    faults: list[Fault]
    not_measured: list[str]


def prove_defects(catalogue: Catalogue, request: RunRequest, progress: Progress) -> Proofs:
    """`request` is for a run of the reference, whose `out` and `vigilance` are set here."""
    due = [each.id for each in catalogue.defects if each.after < (request.checkpoints or 0)]
    if not due:
        return Proofs(0, [], [])
    with scratch_folder() as scratch:
        start_run(replace(request, out=scratch, vigilance=VigilanceRequest(len(due))), progress)
        vigilance = build_report(scratch).vigilance
    return _proofs(catalogue, due, vigilance.defects if vigilance else [])


def _proofs(catalogue: Catalogue, due: Sequence[str], rows: Sequence[DefectRow]) -> Proofs:
    faults = [
        Fault(
            kind="defect",
            file=str(catalogue.folder / FILE_NAME),
            problem=f"{defect.id} does not prove on the reference: {defect.reason}.",
            mend="Give it a way that fits the reference, or mend its canary or its control.",
        )
        for defect in rows
        if defect.verdict == "not_planted" and defect.id in due
    ]
    untried = sorted(set(due) - {defect.id for defect in rows})
    reasons = [f"the defect {name} could not be tried" for name in untried]
    return Proofs(len(due) - len(faults) - len(untried), faults, reasons)
