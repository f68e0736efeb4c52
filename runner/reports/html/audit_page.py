"""An audit's page: what would slip past our checks?"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from runner.reports import audit_table
from runner.reports.audit_model import AuditedDefect, AuditReport
from runner.reports.blocks import Grid, Words, linked
from runner.reports.html.drawing import BLUE, GREY, RED, Mark, canvas, label, name_rows
from runner.reports.html.page import Chart, Listing, Page, Section, text
from runner.reports.terminal import figure, new_table, plain
from sabotage.audit.verdicts import Outcome

_MARKS: dict[Outcome, dict[str, Any]] = {
    "caught": {"marker": "s", "color": BLUE, "s": 70},
    "missed": {"marker": "o", "color": "#aab2bb", "s": 16},
    "not_measured": {"marker": "X", "facecolor": "white", "edgecolor": GREY, "s": 60},
}
_GUARDS_A_CHART, _BYTES = 12, 20_000


def audit_page(report: AuditReport) -> Page:
    links = {defect.id: f"defect-{number}" for number, defect in enumerate(report.defects, 1)}
    missed = [defect for defect in report.defects if defect.verdict == "missed"]
    guards = [guard for guard in report.guards if guard.status == "measured"]
    return Page(
        subject=f"audit of {report.repository} at {report.commit[:12]}",
        answer=_answer(report, missed),
        details=[
            "Each defect was planted once, and proven by execution. The score is a share of these "
            "defects, weighted by severity. It is no estimate for faults of other kinds."
        ],
        labels=report.warnings,
        tiles=[
            (figure(report.score, ".1f"), "score, of 100"),
            (figure(report.score_before_publish, ".1f"), "before publishing"),
            (f"{len(guards)} of {len(report.guards)}", "guards ran"),
        ],
        sections=[
            Section("Defects by guard", _matrices(report, links)),
            Section("What slips past", _slips(missed, links)),
            Section("Guards", text(*audit_table.guards_table(guards) if guards else ())),
            Section("Not measured", text(*audit_table.gaps(report))),
            Section("Since the baseline", text(*audit_table.since(report.baseline))),
        ],
        evidence=[Section(each.id, list(_proof(each)), links[each.id]) for each in report.defects],
    )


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


def _slips(missed: Sequence[AuditedDefect], links: Mapping[str, str]) -> list[Words | Grid]:
    table = new_table(["defect", "severity", "what would stop it"])
    for defect in missed:
        table.add_row(linked(defect.id, links[defect.id]), defect.severity, plain(defect.advice))
    return text(table) if missed else []


def _matrices(report: AuditReport, links: Mapping[str, str]) -> list[list[Chart]]:
    planted = [defect for defect in report.defects if defect.guards]
    names = [guard.name for guard in report.guards]
    shares = [names[n : n + _GUARDS_A_CHART] for n in range(0, len(names), _GUARDS_A_CHART)]
    return [[_matrix(planted, share, links) for share in shares]] if planted else []


def _matrix(
    defects: Sequence[AuditedDefect], guards: Sequence[str], links: Mapping[str, str]
) -> Chart:
    title, table = (
        "A defect in orange was missed by all",
        new_table(["defect", *map(plain, guards)]),
    )
    marks: dict[Outcome, list[Mark]] = {outcome: [] for outcome in _MARKS}
    for row, defect in enumerate(defects):
        outcomes = [defect.guards[name].outcome for name in guards]
        table.add_row(linked(defect.id, links[defect.id]), *(o.replace("_", " ") for o in outcomes))
        for column, outcome in enumerate(outcomes):
            marks[outcome].append(
                Mark(column, row, f"{guards[column]}, {defect.id}", links[defect.id])
            )
    names = list(map(partial(label, most=15), guards))
    room = {"left": 156, "top": 6 * max(map(len, names)) + 8, "bottom": 26}
    with canvas(title, 15 * len(defects) + room["top"] + 26, room) as drawing:
        axes = drawing.axes
        for outcome, style in _MARKS.items():
            drawing.marks(marks[outcome], label=outcome.replace("_", " "), **style)
        name_rows(axes, [defect.id for defect in defects], 28)
        for name, defect in zip(axes.get_yticklabels(), defects, strict=True):
            name.set_color(RED if defect.verdict == "missed" else "black")
        axes.set_xticks(range(len(guards)), names, rotation=90, fontsize=9.5)
        axes.set_xlim(-0.5, max(len(guards), 6) - 0.5)
        axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
        axes.spines["bottom"].set_visible(False)
        axes.grid(axis="y")
        drawing.legend()
    return Chart.of(title, drawing.svg, table)


def _proof(defect: AuditedDefect) -> Iterator[Words | Listing]:
    verdict = defect.verdict.replace("_", " ").capitalize()
    yield Words(f"{verdict}. Severity: {defect.severity}. {defect.reason or ''}", "bold")
    yield Words(f"What would stop it: {defect.advice}")
    if defect.patch:
        yield Listing.cut("The plant", defect.patch, _BYTES, is_diff=True, is_open=True)
    if defect.before and defect.after:
        proof = f"Before: {defect.before.output}\nAfter: {defect.after.output}"
        yield Listing.cut("Canary proof", proof, _BYTES, is_open=True)
    for name, cell in defect.guards.items():
        outcome = f"{name}: {cell.reason or cell.outcome}"
        yield Listing.cut(outcome, cell.output, _BYTES) if cell.output else Words(outcome, "dim")
