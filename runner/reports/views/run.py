"""A run's report: each trial's checkpoints, then the figures over all trials."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from runner.reports.document import Block, Document, Section, Table, Text, warnings
from runner.reports.figures import STYLES, UNKNOWN, dollars, figure, interval, percent, points
from runner.reports.views import follow_ups, footprint, run_answer
from runner.reports.views.statistics import assessment_sections, statistics_table
from runner.reports.views.vigilance import vigilance_blocks
from runner.scoring.metrics import PRIMARY
from runner.scoring.models import other_models
from runner.scoring.run_results import (
    CheckpointRow,
    Count,
    Depreciation,
    RunReport,
    SourceRow,
    StartRow,
    Summary,
)

_COLUMNS = (
    *("#", "core", "func", "error", "regress", "strict", "broken"),
    *("lines", "churn", "erosion", "verbose", "MI"),
)
_USAGE_COLUMNS = (
    "#",
    "seconds",
    "requests",
    "input",
    "cache read",
    "cache write",
    "output",
    "cost",
)
_ENERGY_COLUMNS = {
    "joules": "joules",
    "tokens_per_joule": "tokens a joule",
    "tokens_per_second": "tokens a second",
    "idle_watts": "idle watts",
    "accelerator_memory": "accelerator's MiB",
}
LEGEND = (
    "0: the starter, if any. broken: tests that passed before and fail now. "
    "MI: maintainability index, higher is better. Verbosity is by Longwatch's own rules. "
    f"{footprint.LEGEND} {UNKNOWN}: no figure."
)


def run_document(report: RunReport, *, evidence: bool = False) -> Document:
    leading = other_models(report.model, report.served_by)
    blocks: list[Block] = [
        *map(Text, introduction(report)),
        *(Text(each, "warning") for each in leading),
        Text(run_answer.answer(report), "strong"),
    ]
    trials = groupby(report.checkpoints, lambda row: (row.trajectory, row.trial))
    for (trial, rows), start, rates in zip(trials, report.starts, report.depreciation, strict=True):
        title = "{}, trial {}".format(*trial)
        blocks.append(Section(title, trial_blocks(start, list(rows), rates)))
    blocks.append(Section("", [Text(summary_text(report)), Text(LEGEND, "muted")]))
    if len(report.starts) > 1 and report.summary.not_measured < report.summary.checkpoints:
        title = "Over all trials"
        blocks.append(Section(title, list(statistics_table(report.statistics))))
    if report.vigilance:
        blocks += vigilance_blocks(report.vigilance, evidence=evidence)
    rest = [each for each in report.warnings if each not in leading]
    return Document([*blocks, *warnings(rest), *assessment_sections(report.assessment)])


def introduction(report: RunReport) -> Iterator[str]:
    agent = f"{report.agent} (scripted, not a model)" if report.scripted else report.agent
    model = f" Model: {report.model}." if report.model else ""
    yield f"Agent: {agent}.{model} Sandbox: {report.isolation}."
    if imported := report.imported:
        groups = (imported.settings, *imported.conditions.values())
        stated = "; ".join(f"{name}: {value}" for group in groups for name, value in group.items())
        yield f"Imported from {imported.harness}. Its {stated}."


def trial_blocks(
    start: StartRow,
    rows: Sequence[CheckpointRow],
    rates: Depreciation,
    link: Callable[[CheckpointRow], str] | None = None,
) -> list[Block]:
    table = figures_table([start, *rows] if start.sloc else rows, link)
    tables = [
        *footprint.footprint_table(rows),
        *follow_ups.follow_up_table(rows),
        *_usage(rows),
        *_energy(rows),
    ]
    notes = [*_start_note(start), *_notes(rows)]
    return [table, *tables, *map(Text, wear(rates, rows)), *notes]


def figures_table(
    rows: Sequence[SourceRow], link: Callable[[CheckpointRow], str] | None = None
) -> Table:
    table = Table.of(right=_COLUMNS)
    for row in rows:
        number, *cells = _cells(row)
        target = link(row) if link and isinstance(row, CheckpointRow) else None
        table.add_row(Text(f"#{number}", link=target) if link else number, *cells)
    return table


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


def wear(rates: Depreciation, rows: Sequence[CheckpointRow]) -> Iterator[str]:
    if rates.rate.estimate is not None:
        yield f"Sound share, per amendment: {points(rates.rate)}."
    if rates.early_rework and rates.early_rework.share is not None:
        yield f"Of one turn's new lines, the next replaced {percent(rates.early_rework.share)}."
    if rates.cost_rate.estimate is not None:
        yield f"Cost of each further amendment: {interval(rates.cost_rate, '+.3f', ' dollars')}."
    if any(row.scb_check_verbosity is not None for row in rows):
        figures = ", ".join(figure(row.scb_check_verbosity, ".2f") for row in rows)
        yield f"Verbosity by scb-check's rules: {figures}."


def _start_note(start: StartRow) -> Iterator[Block]:
    if start.skipped:
        yield Text(f"0: {start.source_reason}", "warning")


def _cells(row: SourceRow) -> list[str]:
    tests, churn = [""] * 6, ""
    if isinstance(row, CheckpointRow):
        broken = UNKNOWN if row.regressed is None else str(len(row.regressed))
        tests = [*map(_fraction, row.tests.values()), percent(row.strict_pass_rate), broken]
        churn = figure(row.churn, "d")
    return [
        str(row.checkpoint),
        *tests,
        figure(row.sloc, "d"),
        churn,
        figure(row.erosion, ".2f"),
        figure(row.verbosity, ".2f"),
        figure(row.maintainability, ".0f"),
    ]


def _usage(rows: Sequence[CheckpointRow]) -> Iterator[Block]:
    if all(row.requests is None and row.tokens.output is None for row in rows):
        return
    table = Table.of(right=_USAGE_COLUMNS)
    for row in rows:
        tokens = [figure(count, ",") for _, count in row.tokens]
        seconds, requests = figure(row.agent_seconds, ".0f"), figure(row.requests, "d")
        table.add_row(str(row.checkpoint), seconds, requests, *tokens, dollars(row.cost))
    yield table


def _energy(rows: Sequence[CheckpointRow]) -> Iterator[Block]:
    if any(row.joules is not None for row in rows):
        table = Table.of(right=["#", *_ENERGY_COLUMNS.values()])
        for row in rows:
            cells = (figure(getattr(row, name), STYLES[name].form) for name in _ENERGY_COLUMNS)
            table.add_row(str(row.checkpoint), *cells)
        yield table


def _spending(summary: Summary) -> str:
    cost = "" if summary.cost is None else f" Cost: {dollars(summary.cost)}."
    lost = (
        "" if summary.discarded_cost is None else f", which cost {dollars(summary.discarded_cost)}"
    )
    turns = f" Turns discarded after a fault: {summary.discarded_turns}{lost}."
    return cost + (turns if summary.discarded_turns else "")


def _fraction(count: Count) -> str:
    return UNKNOWN if count.total is None else f"{count.passed}/{count.total}"


def _notes(rows: Sequence[CheckpointRow]) -> Iterator[Block]:
    """Each reason once, for the checkpoints in a row that share it."""
    for note, group in groupby(rows, note_of):
        first, *rest = (row.checkpoint for row in group)
        if note:
            yield Text(f"{first}-{rest[-1]}: {note}" if rest else f"{first}: {note}", "warning")


def note_of(row: CheckpointRow) -> str:
    status = "" if row.status == "graded" else f"{row.status.replace('_', ' ')}: "
    planted = len(row.broken_by_plants or ())
    notes = [
        "the revelation" if row.revelation else None,
        row.reason,
        row.source_reason,
        row.footprint_reason,
        row.scb_check_reason,
        row.energy_reason,
        "its source fell by half or more, and its tests still pass" if row.source_shrank else None,
        "its test results are reused from an identical grading" if row.reused_from else None,
        f"plants broke {planted} of the failing tests" if planted else None,
    ]
    return status + "; ".join(filter(None, dict.fromkeys(notes)))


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
        f"Solved {summary.solved} of {scored} checkpoints.{gap} Mean pass rate: "
        f"strict {strict}, isolated {isolated}, core {core}. All isolated tests pass at "
        f"{summary.isolated_solved} of them, and all core tests at {summary.core_solved}."
    )
