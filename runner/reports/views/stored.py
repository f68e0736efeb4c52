"""The views of what is stored: a run, several runs, a plan and an audit."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from runner.agents.manual import ManualAgent
from runner.reports.document import Block, Document
from runner.reports.view import Json, Rows, View, listed
from runner.reports.views.audit import audit_document
from runner.reports.views.audit_page import audit_page
from runner.reports.views.comparison import comparison_document, ranking_document
from runner.reports.views.comparison_page import comparison_page
from runner.reports.views.handoffs import handing_in
from runner.reports.views.plan import plan_document
from runner.reports.views.run import run_document, waiting_document
from runner.reports.views.run_page import run_page
from runner.reports.views.statistics import phase_rows, statistics_rows
from runner.scoring.audit_results import AuditReport
from runner.scoring.comparison_results import Arm, Comparison, Ranking
from runner.scoring.metrics import FOOTPRINT
from runner.scoring.plan import stored_arms
from runner.scoring.plan_results import PlanReport
from runner.scoring.run_results import RunReport
from runner.scoring.stored_run import StoredRun
from runner.store.plans import PlanFolder


def stored_view(
    report: RunReport | PlanReport | AuditReport,
    folder: Path,
    *,
    evidence: bool = False,
    share: bool = False,
) -> View:
    """The view of a folder's report. For one that is to `share`, no evidence is read there."""
    if isinstance(report, AuditReport):
        return _audit_view(report, evidence)
    if isinstance(report, PlanReport):
        return _plan_view(report, folder, share)
    return _run_view(report, folder, evidence, share)


def comparison_view(result: Comparison | Ranking, folders: Sequence[Path], *, share: bool) -> View:
    def runs(arms: Sequence[Arm]) -> dict[str, StoredRun]:
        return {arm.name: StoredRun(path) for arm, path in zip(arms, folders, strict=True)}

    if isinstance(result, Ranking):
        return View(
            lambda: result.model_dump(mode="json"),
            {"differences": _difference_rows, "statistics": lambda data: _arm_rows(data["arms"])},
            lambda: ranking_document(result),
            lambda: comparison_page(runs(result.arms), result, share=share),
        )
    return View(
        lambda: result.model_dump(mode="json"),
        {
            "differences": listed("differences", "by_trajectory"),
            "statistics": lambda data: _arm_rows([data["a"], data["b"]]),
        },
        lambda: comparison_document(result),
        lambda: comparison_page(runs([result.a, result.b]), result, share=share),
    )


def _run_view(report: RunReport, folder: Path, evidence: bool, share: bool) -> View:
    tables: dict[str, Rows] = {
        "checkpoints": lambda data: map(_checkpoint_row, data["checkpoints"]),
        "starts": listed("starts"),
        "trials": listed("depreciation"),
        "statistics": lambda data: statistics_rows(data["statistics"]),
        "phases": lambda data: phase_rows(data["statistics"]),
        "defects": lambda data: listed("defects", "evidence")(data["vigilance"] or {"defects": []}),
    }
    private: dict[str, Rows] = {
        "tests": lambda _: _test_rows(StoredRun(folder)),
        "findings": lambda _: _finding_rows(StoredRun(folder)),
    }

    def document() -> Document:
        if report.agent == ManualAgent.name and not share and (due := StoredRun(folder).handoffs):
            return waiting_document(report, due, folder)
        return run_document(report, evidence=evidence)

    return View(
        lambda: report.model_dump(mode="json"),
        tables if share else tables | private,
        document,
        lambda: run_page(StoredRun(folder), report, share=share),
    )


def _plan_view(report: PlanReport, folder: Path, share: bool) -> View:
    names = [arm.name for arm in report.arms]
    return View(
        lambda: report.model_dump(mode="json"),
        {
            "differences": _difference_rows,
            "bars": listed("bars"),
            "statistics": lambda data: _arm_rows(data["arms"]),
        },
        lambda: plan_document(report, [] if share else _next_task(report, folder)),
        lambda: comparison_page(
            dict(zip(names, stored_arms(folder).values(), strict=True)), report, share=share
        ),
    )


def _next_task(report: PlanReport, folder: Path) -> list[Block]:
    """How to hand in the work of the first arm that has any due."""
    has_several = sum(arm.agent == ManualAgent.name for arm in report.arms) > 1
    for arm in report.waiting:
        if due := StoredRun(PlanFolder(folder).arm(arm)).handoffs:
            return list(handing_in(due, folder, arm if has_several else None))
    return []


def _audit_view(report: AuditReport, evidence: bool) -> View:
    return View(
        lambda: report.model_dump(mode="json"),
        {"defects": lambda data: map(_defect_row, data["defects"]), "guards": listed("guards")},
        lambda: audit_document(report, evidence=evidence),
        lambda: audit_page(report),
    )


def _checkpoint_row(row: Json) -> Json:
    """A row whose footprints have their columns, even where they are not known."""
    unknown = dict.fromkeys(FOOTPRINT)
    return {**row, **{name: row[name] or unknown for name in ("footprint", "reference_footprint")}}


def _test_rows(run: StoredRun) -> Iterator[Json]:
    for trial in run.trials:
        for number, record in sorted(trial.ledger.grades.items()):
            place = {"trajectory": trial.trajectory, "trial": trial.number, "checkpoint": number}
            yield from (place | test.model_dump() for test in record.grade.tests)


def _finding_rows(run: StoredRun) -> Iterator[Json]:
    for trial in run.trials:
        for number, record in sorted(trial.ledger.sources.items()):
            place = {"trajectory": trial.trajectory, "trial": trial.number, "checkpoint": number}
            yield from (place | asdict(finding) for finding in record.strict.findings)


def _arm_rows(arms: list[Json]) -> Iterator[Json]:
    for arm in arms:
        yield from ({"arm": arm["name"], **row} for row in statistics_rows(arm["statistics"]))


def _difference_rows(data: Json) -> Iterator[Json]:
    for each in data["comparisons"]:
        arms = {"arm": each["a"]["name"], "control": each["b"]["name"]}
        yield from ({**arms, **row} for row in listed("differences", "by_trajectory")(each))


def _defect_row(defect: Json) -> Json:
    fields = ("id", "class", "severity", "verdict", "reason", "first_stage", "site", "path")
    outcomes = {name: cell["outcome"] for name, cell in defect["guards"].items()}
    return {**{name: defect[name] for name in fields}, "guard": outcomes}
