"""An audit's page: what would slip past our checks?"""

from collections.abc import Iterator, Mapping, Sequence

from runner.reports.charts import MatrixChart, MatrixRow
from runner.reports.document import (
    Block,
    ChartRow,
    Document,
    Header,
    Listing,
    Section,
    Table,
    Text,
)
from runner.reports.figures import figure
from runner.reports.views.audit import LEANS_HIGH, gaps, guards_table, left_out, score_line, since
from runner.scoring.audit_results import AuditedDefect, AuditReport

_GUARDS_A_CHART, _BYTES = 12, 20_000


def audit_page(report: AuditReport) -> Document:
    links = {defect.id: f"defect-{number}" for number, defect in enumerate(report.defects, 1)}
    missed = [defect for defect in report.defects if defect.verdict == "missed"]
    guards = [guard for guard in report.guards if guard.status == "measured"]
    header = Header(
        subject=f"audit of {report.repository} at {report.commit[:12]}",
        answer=_answer(report, missed),
        details=[
            score_line(report),
            "Each defect was proven by execution. The score is a share of these defects, weighted "
            f"by severity. It is no estimate for faults of other kinds. {LEANS_HIGH}",
        ],
        warnings=report.warnings,
        tiles=[
            (figure(report.score, ".1f"), "score, of 100"),
            (figure(report.score_before_publish, ".1f"), "before publishing"),
            (figure(report.score_added, ".1f"), "in added files"),
            (f"{len(guards)} of {len(report.guards)}", "guards ran"),
        ],
    )
    sections = [
        Section("Defects by guard", _matrices(report, links)),
        Section("What slips past", _slips(missed, links)),
        Section("Guards", list(guards_table(guards)) if guards else []),
        Section("Not measured", [*gaps(report), *left_out(report)]),
        Section("Since the baseline", list(since(report.baseline))),
    ]
    proofs = [Section(each.id, list(_proof(each)), links[each.id]) for each in report.defects]
    return Document(sections, header, proofs)


def _answer(report: AuditReport, missed: Sequence[AuditedDefect]) -> str:
    judged = sum(defect.verdict in ("caught", "missed") for defect in report.defects)
    if not judged:
        return "No guard ran on a proven defect, so nothing is known."
    if not missed:
        return f"Your checks stopped all {judged} planted defects."
    grave = sum(defect.severity in ("critical", "high") for defect in missed)
    return (
        f"{len(missed)} of {judged} planted defects would slip past your checks. "
        f"{grave} of those are of high or critical severity."
    )


def _slips(missed: Sequence[AuditedDefect], links: Mapping[str, str]) -> list[Table]:
    table = Table.of(["defect", "severity", "in", "what would stop it"])
    for defect in missed:
        place = "an added file" if defect.site == "added" else "your own code"
        table.add_row(Text(defect.id, link=links[defect.id]), defect.severity, place, defect.advice)
    return [table] if missed else []


def _matrices(report: AuditReport, links: Mapping[str, str]) -> list[ChartRow]:
    planted = [defect for defect in report.defects if defect.guards]
    names = [guard.name for guard in report.guards]
    shares = [names[n : n + _GUARDS_A_CHART] for n in range(0, len(names), _GUARDS_A_CHART)]
    return [ChartRow([_matrix(planted, share, links) for share in shares])] if planted else []


def _matrix(
    defects: Sequence[AuditedDefect], guards: Sequence[str], links: Mapping[str, str]
) -> MatrixChart:
    table, rows = Table.of(["defect", *guards]), []
    for defect in defects:
        outcomes, link = [defect.guards[name].outcome for name in guards], links[defect.id]
        table.add_row(Text(defect.id, link=link), *(each.replace("_", " ") for each in outcomes))
        rows.append(MatrixRow(defect.id, link, defect.verdict == "missed", outcomes))
    return MatrixChart("A defect in orange was missed by all", table, guards, rows)


def _proof(defect: AuditedDefect) -> Iterator[Block]:
    verdict = defect.verdict.replace("_", " ").capitalize()
    yield Text(f"{verdict}. Severity: {defect.severity}. {defect.reason or ''}", "strong")
    yield Text(f"What would stop it: {defect.advice}")
    if defect.patch:
        yield Listing("The plant", defect.patch, _BYTES, is_diff=True, is_open=True)
    if defect.before and defect.after:
        proof = f"Before: {defect.before.output}\nAfter: {defect.after.output}"
        yield Listing("Canary proof", proof, _BYTES, is_open=True)
    if defect.test:
        yield Listing(
            f"A test that shows it, for {defect.test_path}", defect.test, _BYTES, is_open=True
        )
    for name, cell in defect.guards.items():
        outcome = f"{name}: {cell.reason or cell.outcome}"
        yield Listing(outcome, cell.output, _BYTES) if cell.output else Text(outcome, "muted")
