"""The view of an audit."""

from runner.reports import audit_table
from runner.reports.audit_model import AuditReport
from runner.reports.sharing import shared_audit
from runner.reports.view import Json, View, listed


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


def _matrix_row(defect: Json) -> Json:
    fields = ("id", "class", "severity", "verdict", "reason", "first_stage", "site", "path")
    outcomes = {name: cell["outcome"] for name, cell in defect["guards"].items()}
    return {**{name: defect[name] for name in fields}, "guard": outcomes}
