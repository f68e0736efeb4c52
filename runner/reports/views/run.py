"""A run's report as text: its answer and one table, and then its details."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from metrics.wording import counted
from runner.reports.document import Block, Document, Header, Section, Text, details
from runner.reports.figures import STYLES, dollars, figure
from runner.reports.views import follow_ups, footprint
from runner.reports.views.caveats import RESUME, further_warnings
from runner.reports.views.handoffs import handing_in, waiting_answer
from runner.reports.views.run_answer import all_warnings, run_header
from runner.reports.views.standings import standings_blocks
from runner.reports.views.statistics import assessment_sections, statistics_table
from runner.reports.views.trial import LEGEND, trial_blocks
from runner.reports.views.vigilance import vigilance_blocks
from runner.scoring.metrics import PRIMARY
from runner.scoring.run_results import RunReport, Summary
from runner.scoring.stored_trial import Handoff


def run_document(report: RunReport, *, evidence: bool = False) -> Document:
    blocks = [*_trials(report), Section("", [Text(LEGEND, "muted")])]
    if report.vigilance:
        blocks = [*vigilance_blocks(report.vigilance, evidence=evidence), details(*blocks)]
    if worst_first := list(standings_blocks(report)):
        blocks = [*worst_first, details(*blocks)]
    who, *imported = introduction(report)
    header = replace(run_header(report), subject=who)
    rest = details(*_overall(report), *map(Text, imported))
    return Document([*blocks, rest], header, next=[RESUME] * (not (report.complete or imported)))


def waiting_document(report: RunReport, handoffs: Sequence[Handoff], folder: Path) -> Document:
    """The report of a manual run, in which what is not due yet is no gap."""
    due = {(each.trajectory, each.trial) for each in handoffs}
    rows = [
        row for row in report.checkpoints if row.commit or (row.trajectory, row.trial) not in due
    ]
    handed_in = report.model_copy(update={"checkpoints": rows})
    blocks: list[Block] = [*_trials(handed_in), *[details(Text(LEGEND, "muted"))] * bool(rows)]
    if len(report.standings) > 1:
        blocks = [*(standings_blocks(report) if rows else ()), details(*blocks)]
    header = Header("", waiting_answer(handoffs))
    so_far = details(*Document([], run_header(report)).as_text, *_overall(report), title="So far")
    return Document([*blocks, so_far], header, next=list(handing_in(handoffs, folder)))


def introduction(report: RunReport) -> Iterator[str]:
    agent = f"{report.agent} (scripted, not a model)" if report.scripted else report.agent
    model = f" Model: {report.model}." if report.model else ""
    yield f"Agent: {agent}.{model} Sandbox: {report.isolation}."
    if imported := report.imported:
        groups = (imported.settings, *imported.conditions.values())
        stated = "; ".join(f"{name}: {value}" for group in groups for name, value in group.items())
        yield f"Imported from {imported.harness}. Its {stated}."


def summary_text(report: RunReport) -> str:
    steps = [row for row in report.checkpoints if not row.revelation]
    said = _summary(report) + _spending(report.summary)
    return " ".join(
        [
            said,
            *footprint.against_reference(steps),
            *follow_ups.summary(report.statistics.follow_ups),
        ]
    )


def _trials(report: RunReport) -> Iterator[Block]:
    places = [(start.trajectory, start.trial) for start in report.starts]
    for place, rows in groupby(report.checkpoints, lambda row: (row.trajectory, row.trial)):
        index = places.index(place)
        blocks = trial_blocks(report.starts[index], list(rows), report.depreciation[index])
        yield Section("{}, trial {}".format(*place), blocks)


def _overall(report: RunReport) -> Iterator[Block]:
    yield Text(summary_text(report))
    if len(report.starts) > 1 and report.summary.not_measured < report.summary.checkpoints:
        yield Section("Over all trials", list(statistics_table(report.statistics)))
    yield from (*further_warnings(all_warnings(report)), *assessment_sections(report.assessment))


def _spending(summary: Summary) -> str:
    cost = "" if summary.cost is None else f" Cost: {dollars(summary.cost)}."
    lost = (
        "" if summary.discarded_cost is None else f", which cost {dollars(summary.discarded_cost)}"
    )
    turns = f" Turns discarded after a fault: {summary.discarded_turns}{lost}."
    return cost + (turns if summary.discarded_turns else "")


def _summary(report: RunReport) -> str:
    summary = report.summary
    scored = summary.checkpoints - summary.not_measured
    if not scored:
        return "No checkpoint was measured."
    gap = f" {summary.not_measured} more not measured." if summary.not_measured else ""
    strict, isolated, core = (
        figure(rate, STYLES[PRIMARY].form)
        for rate in (summary.strict_pass_rate, summary.isolated_pass_rate, summary.core_pass_rate)
    )
    return (
        f"Solved {summary.solved} of {counted(scored, 'checkpoint')}.{gap} Mean pass rate: "
        f"strict {strict}, isolated {isolated}, core {core}. All isolated tests pass at "
        f"{summary.isolated_solved} of them, and all core tests at {summary.core_solved}."
    )
