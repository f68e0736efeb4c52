"""A run's report for the terminal."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table

from runner.reports import run_answer
from runner.reports.blocks import linked
from runner.reports.model import Count, Depreciation, Report, Row, Summary
from runner.reports.statistics_table import assessment_text, statistics_table
from runner.reports.terminal import (
    UNKNOWN,
    figure,
    heading,
    interval,
    new_table,
    percent,
    plain,
    points,
)
from runner.reports.vigilance_table import vigilance_table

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
LEGEND = (
    "broken: tests that passed before and fail now. MI: maintainability index, higher is better. "
    "Verbosity is by Longwatch's own rules. "
    f"{UNKNOWN}: no figure."
)


def run_table(report: Report, *, evidence: bool = False) -> Iterator[RenderableType]:
    yield from map(plain, introduction(report))
    yield plain(run_answer.answer(report), "bold")
    rates = {(each.trajectory, each.trial): each for each in report.depreciation}
    for trial, rows in groupby(report.checkpoints, lambda row: (row.trajectory, row.trial)):
        yield from heading("{}, trial {}".format(*trial))
        yield from trial_table(list(rows), rates[trial])
    yield from ("", plain(summary_text(report)), plain(LEGEND, "dim"))
    if len(rates) > 1 and report.summary.not_measured < report.summary.checkpoints:
        yield from heading("Over all trials, with each trajectory weighing the same")
        yield from statistics_table(report.statistics)
    if report.vigilance:
        yield from vigilance_table(report.vigilance, evidence=evidence)
    yield from (plain(f"Warning: {warning}", "yellow") for warning in report.warnings)
    yield from assessment_text(report.assessment)


def introduction(report: Report) -> Iterator[str]:
    agent = f"{report.agent} (scripted, not a model)" if report.scripted else report.agent
    model = f" Model: {report.model}." if report.model else ""
    yield f"Agent: {agent}.{model} Sandbox: {report.isolation}."
    if imported := report.imported:
        groups = (imported.settings, *imported.conditions.values())
        stated = "; ".join(f"{name}: {value}" for group in groups for name, value in group.items())
        yield f"Imported from {imported.harness}. Its {stated}."


def trial_table(
    rows: Sequence[Row], rates: Depreciation, link: Callable[[Row], str] | None = None
) -> Iterator[RenderableType]:
    yield figures_table(rows, link)
    yield from (*_usage(rows), *map(plain, wear(rates, rows)), *_notes(rows))


def figures_table(rows: Sequence[Row], link: Callable[[Row], str] | None = None) -> Table:
    table = new_table(right=_COLUMNS)
    for row in rows:
        number, *cells = _cells(row)
        table.add_row(linked(f"#{number}", link(row)) if link else number, *cells)
    return table


def summary_text(report: Report) -> str:
    return _summary(report) + _spending(report.summary)


def wear(rates: Depreciation, rows: Sequence[Row]) -> Iterator[str]:
    if rates.rate.estimate is not None:
        yield f"Sound share, per amendment: {points(rates.rate)}."
    if rates.early_rework and rates.early_rework.share is not None:
        yield f"Of one turn's new lines, the next replaced {percent(rates.early_rework.share)}."
    if rates.cost_rate.estimate is not None:
        yield f"Cost of each further amendment: {interval(rates.cost_rate, '+.3f', ' dollars')}."
    if any(row.scb_check_verbosity is not None for row in rows):
        figures = ", ".join(figure(row.scb_check_verbosity, ".2f") for row in rows)
        yield f"Verbosity by scb-check's rules: {figures}."


def _cells(row: Row) -> list[str]:
    return [
        str(row.checkpoint),
        *map(_fraction, row.tests.values()),
        percent(row.strict_pass_rate),
        UNKNOWN if row.regressed is None else str(len(row.regressed)),
        figure(row.sloc, "d"),
        figure(row.churn, "d"),
        figure(row.erosion, ".2f"),
        figure(row.verbosity, ".2f"),
        figure(row.maintainability, ".0f"),
    ]


def _usage(rows: Sequence[Row]) -> Iterator[RenderableType]:
    if all(row.requests is None and row.tokens.output is None for row in rows):
        return
    table = new_table(right=_USAGE_COLUMNS)
    for row in rows:
        tokens = [figure(count, ",") for _, count in row.tokens]
        seconds, requests = figure(row.agent_seconds, ".0f"), figure(row.requests, "d")
        table.add_row(str(row.checkpoint), seconds, requests, *tokens, _dollars(row.cost))
    yield from ("", table)


def _dollars(cost: float | None) -> str:
    return UNKNOWN if cost is None else f"${cost:.{2 if cost >= 0.1 else 4}f}"


def _spending(summary: Summary) -> str:
    cost = "" if summary.cost is None else f" Cost: {_dollars(summary.cost)}."
    lost = (
        "" if summary.discarded_cost is None else f", which cost {_dollars(summary.discarded_cost)}"
    )
    turns = f" Turns discarded after a fault: {summary.discarded_turns}{lost}."
    return cost + (turns if summary.discarded_turns else "")


def _fraction(count: Count) -> str:
    return UNKNOWN if count.total is None else f"{count.passed}/{count.total}"


def _notes(rows: Sequence[Row]) -> Iterator[RenderableType]:
    """Each reason once, for the checkpoints in a row that share it."""
    for note, group in groupby(rows, note_of):
        first, *rest = (row.checkpoint for row in group)
        if note:
            yield plain(f"{first}-{rest[-1]}: {note}" if rest else f"{first}: {note}", "yellow")


def note_of(row: Row) -> str:
    status = "" if row.status == "graded" else f"{row.status.replace('_', ' ')}: "
    planted = len(row.broken_by_plants or ())
    notes = [
        "the revelation" if row.revelation else None,
        row.reason,
        row.source_reason,
        row.scb_check_reason,
        "its test results are reused from an identical grading" if row.reused_from else None,
        f"plants broke {planted} of the failing tests" if planted else None,
    ]
    return status + "; ".join(filter(None, dict.fromkeys(notes)))


def _summary(report: Report) -> str:
    summary = report.summary
    scored = summary.checkpoints - summary.not_measured
    if not scored:
        return "No checkpoint was measured."
    gap = f" {summary.not_measured} more not measured." if summary.not_measured else ""
    return (
        f"Solved {summary.solved} of {scored} checkpoints.{gap} Mean pass rate: "
        f"strict {percent(summary.strict_pass_rate)}, "
        f"isolated {percent(summary.isolated_pass_rate)}, core {percent(summary.core_pass_rate)}."
    )
