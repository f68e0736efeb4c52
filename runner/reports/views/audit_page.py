"""An audit's page: what would slip past our checks?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from runner.reports.charts import MatrixChart, MatrixRow
from runner.reports.document import (
    Block,
    ChartRow,
    Column,
    Document,
    Listing,
    Section,
    Table,
    Text,
    in_sequence,
)
from runner.reports.figures import figure
from runner.reports.views.audit import LEANS_HIGH, audit_header, gaps, guards_table, left_out, since
from runner.reports.views.caveats import further_warnings
from runner.reports.views.vigilance_page import plant_blocks, verdict_line
from runner.scoring.audit_results import AuditedDefect, AuditReport

_GUARDS_A_CHART, _BYTES = 12, 20_000


def audit_page(report: AuditReport) -> Document:
    links = {defect.id: f"defect-{number}" for number, defect in enumerate(report.defects, 1)}
    missed = [defect for defect in report.defects if defect.verdict == "missed"]
    missed.sort(key=lambda defect: (-report.weights[defect.severity], defect.site != "own_code"))
    guards = [guard for guard in report.guards if guard.status == "measured"]
    header = replace(
        audit_header(report),
        details=[f"The score is the share that was stopped, weighted by severity. {LEANS_HIGH}"],
        tiles=[*_scores(report), (f"{len(guards)} of {len(report.guards)}", "guards ran")],
    )
    sections = [
        Section("What slips past, gravest first", _slips(missed, links)),
        Section("Defects by guard", _matrices(report, links)),
        Section("Guards", list(guards_table(guards)) if guards else []),
        Section("Not measured", [*gaps(report), *left_out(report)]),
        Section("Since the baseline", list(since(report.baseline))),
        Section("", further_warnings(report.warnings)),
    ]
    proofs = [Section(each.id, list(_proof(each)), links[each.id]) for each in report.defects]
    return Document(sections, header, in_sequence(proofs, "defect"))


def _scores(report: AuditReport) -> list[tuple[str, str]]:
    place = "in your own code" if report.scored == "own_code" else "on all that it counts"
    scores = {
        f"score of 100, {place}": report.score,
        "of 100 before a push, by hooks alone": report.score_before_publish,
        "of 100 in files that the audit added": report.score_added,
    }
    return [(figure(score, ".1f"), said) for said, score in scores.items() if score is not None]


def _slips(missed: Sequence[AuditedDefect], links: Mapping[str, str]) -> list[Table]:
    first = Column("defect, and what would stop it", joiner="\n", is_prose=True)
    table = Table([first, Column("severity, and place", joiner="\n")])
    for defect in missed:
        place = "added file" if defect.site == "added" else "own code"
        name = Text(defect.id, link=links[defect.id])
        table.add_row([name, Text(defect.advice)], [Text(defect.severity), Text(place, "muted")])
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
    return MatrixChart("A defect in bold was missed by every guard", table, guards, rows)


def _proof(defect: AuditedDefect) -> Iterator[Block]:
    yield verdict_line(defect.verdict, defect.severity, defect.reason)
    yield Text(f"What would stop it: {defect.advice}")
    if defect.patch:
        yield from plant_blocks(defect.patch, defect.faulty_lines, _BYTES)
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
