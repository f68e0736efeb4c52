"""Take out of a report whatever would give away a private trajectory, or someone's code."""

from collections import defaultdict
from itertools import count

from runner.scoring.audit_results import AuditReport
from runner.scoring.plan_results import PlanReport
from runner.scoring.run_results import CheckpointRow, RunReport
from runner.scoring.vigilance_results import DefectRow

LEFT_OUT = "left out for sharing"

_LISTS_OF_TESTS = ("failed", "regressed", "newly_regressed", "broken_by_plants")
_WORDS = ("reason", "source_reason", "scb_check_reason")
_OF_DEFECTS = ("kind", "reason", "way", "path", "function", "evidence")


def shared_run(report: RunReport) -> RunReport:
    """A run's report, to share.

    Tests and defects become numbers, so every figure stays as it was.
    """
    tests: dict[str, int] = defaultdict(count(1).__next__)
    defects: dict[str, int] = defaultdict(count(1).__next__)

    def row(old: CheckpointRow) -> CheckpointRow:
        lists = {name: getattr(old, name) for name in _LISTS_OF_TESTS}
        return old.model_copy(
            update={name: ids and [f"test-{tests[i]}" for i in ids] for name, ids in lists.items()}
            | {name: getattr(old, name) and LEFT_OUT for name in _WORDS}
            | {"skipped": None, "changed_files": None}
        )

    def defect(old: DefectRow) -> DefectRow:
        return old.model_copy(
            update={"id": f"defect-{defects[old.id]}"} | dict.fromkeys(_OF_DEFECTS)
        )

    vigilance = report.vigilance and report.vigilance.model_copy(
        update={"defects": list(map(defect, report.vigilance.defects))}
    )
    rows = list(map(row, report.checkpoints))
    return report.model_copy(update={"checkpoints": rows, "vigilance": vigilance})


def shared_audit(report: AuditReport) -> AuditReport:
    silent = {"output": None}
    defects = [
        defect.model_copy(
            update=dict.fromkeys(("path", "function", "before", "after"))
            | {name: getattr(defect, name) and LEFT_OUT for name in ("patch", "reason")}
            | {
                "guards": {
                    name: each.model_copy(update=silent) for name, each in defect.guards.items()
                }
            }
        )
        for defect in report.defects
    ]
    guards = [guard.model_copy(update={**silent, "run": LEFT_OUT}) for guard in report.guards]
    return report.model_copy(update={"defects": defects, "guards": guards, "left_out": []})


def shared_plan(report: PlanReport) -> PlanReport:
    return report.model_copy(update={"stopped": report.stopped and LEFT_OUT})
