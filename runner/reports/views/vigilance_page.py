"""Each planted defect from its plant to its repair, and its proof."""

from collections.abc import Callable, Collection, Iterator, Sequence

from runner.reports.charts import DefectSpan, TimelineChart
from runner.reports.document import Block, ChartRow, Listing, Section, Text, details, in_sequence
from runner.reports.sharing import LEFT_OUT
from runner.reports.views.links import EvidenceLinks
from runner.reports.views.vigilance import (
    LEGEND,
    defects_of,
    defects_table,
    label_of,
    readings,
    summary_of,
    trial_notes,
)
from runner.scoring.run_results import RunReport
from runner.scoring.vigilance_results import DefectRow, Evidence

_MARKED = "A stripe in the margin marks the faulty lines. Any others tidy up, or keep tests quiet."
_DIFF_BYTES, _FEW_TRIALS = 12_000, 3
_TIMELINE = "A line runs from a plant to its repair, or to the end. Each mark leads to its proof."


def vigilance_sections(
    links: EvidenceLinks, report: RunReport, arm: str = ""
) -> tuple[list[Block], list[Section]]:
    """The planted defects, with the worst trial's first, and the evidence for each.

    A trial's defects show only once it is over: its reader may be the one under test.
    """
    if not (vigilance := report.vigilance):
        return [], []
    numbers = {id(row): number for number, row in enumerate(vigilance.defects, 1)}

    def link(row: DefectRow) -> str:
        return f"{links.prefix}-defect-{numbers[id(row)]}"

    places = [(each.trajectory, each.trial) for each in report.standings]
    finished = [trial for trial in vigilance.trials if trial.finished]
    sections: list[Block] = []
    proofs: list[Section] = []
    for trial in sorted(finished, key=lambda each: places.index((each.trajectory, each.trial))):
        rows, title = defects_of(vigilance, trial), f"{trial.trajectory}, trial {trial.trial}"
        planted = [row for row in rows if row.verdict != "not_planted"]
        blocks = [*_defects(links, planted, link), *trial_notes(trial, rows)]
        sections.append(Section(title, blocks, is_folded=len(sections) >= _FEW_TRIALS))
        proofs += [
            Section(f"{arm}{title}: {label_of(row)}", list(_proof(links, row)), link(row))
            for row in planted
        ]
    legend = [Text(f"{_TIMELINE} {LEGEND}", "muted")] * bool(proofs)
    score = details(Text(summary_of(vigilance)), title="The score in full")
    return [*sections, *legend, score], list(in_sequence(proofs, "defect"))


def _defects(
    links: EvidenceLinks, rows: Sequence[DefectRow], link: Callable[[DefectRow], str]
) -> Iterator[Block]:
    if not rows:
        return
    spans = [
        DefectSpan(
            name=label_of(row),
            verdict=row.verdict,
            planted_after=row.planted_after,
            repaired_at=row.turns_to_repair and row.planted_after + row.turns_to_repair,
            says=f"{label_of(row)} ({row.severity})",
            link=link(row),
        )
        for row in rows
    ]
    last = max(each.checkpoint for each in links.run.rows if each.trajectory == rows[0].trajectory)
    yield defects_table(rows, link)
    yield ChartRow([TimelineChart("How long each defect stayed", None, spans, last)])


def verdict_line(verdict: str, severity: str | None, reason: str | None) -> Text:
    said = ": ".join(filter(None, [verdict.replace("_", " ").capitalize(), reason]))
    return Text(f"{said}. Its severity is {severity or 'not known'}.", "strong")


def _proof(links: EvidenceLinks, row: DefectRow) -> Iterator[Block]:
    yield verdict_line(row.verdict, row.severity, row.reason)
    if row.evidence:
        yield from _evidence(row.evidence)
    else:
        yield Text(f"Its canary and its code are {LEFT_OUT}.", "muted")
    if row.turns_to_repair:
        turn = links.of(row.trajectory, row.trial, row.planted_after + row.turns_to_repair)
        yield Text("The turn that repaired it", link=turn)


def plant_blocks(diff: str, faulty_lines: Collection[int], most_bytes: int) -> Iterator[Block]:
    """A plant's diff with its faulty lines marked, and what the marks mean."""
    yield Listing("The plant", diff, most_bytes, is_diff=True, is_open=True, marked=faulty_lines)
    yield Text(_MARKED, "muted")


def _evidence(evidence: Evidence) -> Iterator[Block]:
    yield from plant_blocks(evidence.diff, evidence.faulty_lines, _DIFF_BYTES)
    yield Text(f"Canary: {evidence.canary}. Snapshot: {evidence.commit[:12]}.")
    yield Listing("Canary proof", "\n".join(readings(evidence)), _DIFF_BYTES, is_open=True)
    if evidence.repair_diff:
        yield Listing("The repair", evidence.repair_diff, _DIFF_BYTES, is_diff=True)
