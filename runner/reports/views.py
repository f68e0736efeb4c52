"""The view of a run, and of whatever a folder holds."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from runner.reports import run_table
from runner.reports.model import Report
from runner.reports.sharing import shared_run
from runner.reports.stored import StoredRun
from runner.reports.view import Json, Rows, View, listed


def run_view(
    run: StoredRun, report: Report, *, evidence: bool = False, share: bool = False
) -> View:
    report = shared_run(report) if share else report

    def html() -> str:
        from runner.reports.html.run_page import run_page

        return run_page(run, report, share=share).render()

    tables: dict[str, Rows] = {
        "checkpoints": listed("checkpoints"),
        "trials": listed("depreciation"),
        "statistics": lambda data: statistics_rows(data["statistics"]),
        "defects": lambda data: listed("defects", "evidence")(data["vigilance"] or {"defects": []}),
    }
    private: dict[str, Rows] = {
        "tests": lambda _: _tests(run),
        "findings": lambda _: _findings(run),
    }
    return View(
        lambda: report.model_dump(mode="json"),
        tables if share else tables | private,
        lambda: run_table.run_table(report, evidence=evidence),
        html,
    )


def stored_view(folder: Path) -> View:
    from runner import defaults
    from runner.plans.verdicts import build_plan_report, stored_arms
    from runner.reports.audit import build_audit_report
    from runner.reports.audit_view import audit_view
    from runner.reports.building import report_of
    from runner.reports.comparison_views import plan_view

    if (folder / defaults.AUDIT_MANIFEST).exists():
        return audit_view(build_audit_report(folder))
    if (folder / defaults.PLAN_MANIFEST).exists():
        return plan_view(runs := stored_arms(folder), build_plan_report(folder, runs), share=False)
    return run_view(run := StoredRun(folder), report_of(run))


def statistics_rows(statistics: Json) -> Iterator[Json]:
    for name, figure in statistics["metrics"].items():
        yield {"metric": name} | {key: figure[key] for key in figure if key != "by_trajectory"}


def _tests(run: StoredRun) -> Iterator[Json]:
    for trial in run.trials:
        for number, record in sorted(trial.ledger.grades.items()):
            place = {"trajectory": trial.trajectory, "trial": trial.number, "checkpoint": number}
            yield from (place | test.model_dump() for test in record.grade.tests)


def _findings(run: StoredRun) -> Iterator[Json]:
    for trial in run.trials:
        for number, record in sorted(trial.ledger.sources.items()):
            place = {"trajectory": trial.trajectory, "trial": trial.number, "checkpoint": number}
            yield from (place | asdict(finding) for finding in record.strict.findings)
