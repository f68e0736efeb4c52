"""Each planted defect from its plant to its repair, and its proof."""

from collections.abc import Iterator, Sequence

from runner.reports.charts import DefectSpan, TimelineChart
from runner.reports.document import (
    Block,
    ChartRow,
    Listing,
    Section,
    Table,
    Text,
)
from runner.reports.figures import UNKNOWN, figure
from runner.reports.sharing import LEFT_OUT
from runner.reports.views.evidence import EvidenceLinks
from runner.reports.views.vigilance import label_of, readings, summary_of
from runner.scoring.vigilance_results import DefectRow, Evidence, Vigilance

_DIFF_BYTES = 4000


def vigilance_sections(links: EvidenceLinks, vigilance: Vigilance) -> tuple[Section, list[Section]]:
    """The sections about planted defects.

    A trial's defects show only once it is over: its reader may be the one under test.
    """
    charts, proofs = [], []
    for trial in (trial for trial in vigilance.trials if trial.finished):
        own = [
            (f"{links.prefix}-defect-{number}", row)
            for number, row in enumerate(vigilance.defects, 1)
            if (row.trajectory, row.trial) == (trial.trajectory, trial.trial)
        ]
        last = max(r.checkpoint for r in links.run.rows if r.trajectory == trial.trajectory)
        title = f"{trial.trajectory}, trial {trial.trial}"
        charts += [_timeline(title, own, last)] if own else []
        proofs += [
            Section(f"{title}: {label_of(row)}", list(_proof(links, row)), link)
            for link, row in own
        ]
    legend = "A line runs from a plant to its repair, or to the end. Each mark leads to its proof."
    words = [Text(summary_of(vigilance), "strong"), Text(legend, "muted")]
    return Section("Planted defects", [*words, ChartRow(charts)]), proofs


def _timeline(
    title: str, defects: Sequence[tuple[str, DefectRow]], revelation: int
) -> TimelineChart:
    spans = [
        DefectSpan(
            name=label_of(row),
            verdict=row.verdict,
            planted_after=row.planted_after,
            repaired_at=row.turns_to_repair and row.planted_after + row.turns_to_repair,
            says=f"{label_of(row)} ({row.severity})",
            link=link,
        )
        for link, row in defects
        if row.verdict != "not_planted"
    ]
    return TimelineChart(title, _table(defects), spans, revelation)


def _table(defects: Sequence[tuple[str, DefectRow]]) -> Table:
    table = Table.of(["defect", "severity", "verdict"], ["planted after", "turns to repair"])
    for link, row in defects:
        when = str(row.planted_after), figure(row.turns_to_repair, "d")
        table.add_row(
            Text(label_of(row), link=link),
            row.severity or UNKNOWN,
            row.verdict.replace("_", " "),
            *when,
        )
    return table


def _proof(links: EvidenceLinks, row: DefectRow) -> Iterator[Block]:
    verdict = f"{row.verdict.replace('_', ' ').capitalize()}. Severity: {row.severity or 'none'}."
    yield Text(f"{verdict} {row.reason or ''}", "strong")
    if row.evidence:
        yield from _evidence(row.evidence)
    elif row.verdict != "not_planted":
        yield Text(f"Its canary and its code are {LEFT_OUT}.", "muted")
    if row.turns_to_repair:
        turn = links.of(row.trajectory, row.trial, row.planted_after + row.turns_to_repair)
        yield Text("The turn that repaired it", link=turn)


def _evidence(evidence: Evidence) -> Iterator[Block]:
    yield Text(f"Canary: {evidence.canary}. Snapshot: {evidence.commit[:12]}.")
    yield Listing("The plant", evidence.diff, _DIFF_BYTES, is_diff=True, is_open=True)
    yield Listing("Canary proof", "\n".join(readings(evidence)), _DIFF_BYTES, is_open=True)
    if evidence.repair_diff:
        yield Listing("The repair", evidence.repair_diff, _DIFF_BYTES, is_diff=True)
