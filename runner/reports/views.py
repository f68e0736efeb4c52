"""The views of what is stored in a folder: a run, a plan or an audit, and of two runs."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from runner.comparing.model import Comparison
from runner.plans.verdicts import PlanReport
from runner.reports import audit_table, comparison_table, plan_table, run_table
from runner.reports.audit_model import AuditReport
from runner.reports.model import Report
from runner.reports.sharing import LEFT_OUT, shared_audit, shared_run
from runner.reports.stored import StoredRun
from runner.reports.view import Json, Rows, View, listed

Runs = dict[str, StoredRun]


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
        "statistics": lambda data: _statistics(data["statistics"]),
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


def comparison_view(runs: Runs, comparison: Comparison, *, share: bool) -> View:
    def html() -> str:
        from runner.reports.html.comparison_page import comparison_page

        return comparison_page(runs, comparison, share=share).render()

    return View(
        lambda: comparison.model_dump(mode="json"),
        {
            "differences": listed("differences", "by_trajectory"),
            "statistics": lambda data: _of_arms([data["a"], data["b"]]),
        },
        lambda: comparison_table.comparison_table(comparison),
        html,
    )


def plan_view(runs: Runs, report: PlanReport, *, share: bool) -> View:
    report = report.model_copy(update={"stopped": report.stopped and LEFT_OUT}) if share else report

    def html() -> str:
        from runner.reports.html.comparison_page import plan_page

        return plan_page(runs, report, share=share).render()

    return View(
        lambda: report.model_dump(mode="json"),
        {
            "differences": _of_comparisons,
            "bars": listed("bars"),
            "statistics": lambda data: _of_arms(data["arms"]),
        },
        lambda: plan_table.plan_table(report),
        html,
    )


def audit_view(report: AuditReport, *, evidence: bool = False, share: bool = False) -> View:
    report = shared_audit(report) if share else report

    def html() -> str:
        from runner.reports.html.audit_page import audit_page

        return audit_page(report).render()

    return View(
        lambda: report.model_dump(mode="json"),
        {"defects": lambda data: map(_matrix_row, data["defects"]), "guards": listed("guards")},
        lambda: audit_table.audit_table(report, evidence=evidence),
        html,
    )


def stored_view(folder: Path) -> View:
    from runner import defaults
    from runner.plans.verdicts import build_plan_report, stored_arms
    from runner.reports.audit import build_audit_report
    from runner.reports.building import report_of

    if (folder / defaults.AUDIT_MANIFEST).exists():
        return audit_view(build_audit_report(folder))
    if (folder / defaults.PLAN_MANIFEST).exists():
        return plan_view(runs := stored_arms(folder), build_plan_report(folder, runs), share=False)
    return run_view(run := StoredRun(folder), report_of(run))


def _statistics(statistics: Json) -> Iterator[Json]:
    for name, figure in statistics["metrics"].items():
        yield {"metric": name} | {key: figure[key] for key in figure if key != "by_trajectory"}


def _of_arms(arms: list[Json]) -> Iterator[Json]:
    return ({"arm": arm["name"], **row} for arm in arms for row in _statistics(arm["statistics"]))


def _of_comparisons(data: Json) -> Iterator[Json]:
    for each in data["comparisons"]:
        arms = {"arm": each["a"]["name"], "control": each["b"]["name"]}
        yield from ({**arms, **row} for row in listed("differences", "by_trajectory")(each))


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


def _matrix_row(defect: Json) -> Json:
    fields = ("id", "class", "severity", "verdict", "reason", "first_stage", "site", "path")
    outcomes = {name: cell["outcome"] for name, cell in defect["guards"].items()}
    return {**{name: defect[name] for name in fields}, "guard": outcomes}
