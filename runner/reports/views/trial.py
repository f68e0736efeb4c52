"""One trial's tables: its tests and code by checkpoint, and what each turn added and cost."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from runner.reports.document import Block, Section, Table, Text, details
from runner.reports.figures import STYLES, UNKNOWN, dollars, figure, interval, percent, points
from runner.reports.views import follow_ups, footprint
from runner.scoring.run_results import CheckpointRow, Count, Depreciation, SourceRow, StartRow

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
    "#: the checkpoint, or 0 for the starter. core, func and error: the new tests of main "
    "behaviour, of other features and of errors. regress: earlier tests. strict: all tests. "
    "broken: tests that passed before and fail now. churn: lines added or removed. erosion: the "
    "share of tangled code. verbose: the share of copied or long-winded lines. MI: "
    f"maintainability, of 100. {UNKNOWN}: no figure."
)


def trial_blocks(
    start: StartRow,
    rows: Sequence[CheckpointRow],
    rates: Depreciation,
    link: Callable[[CheckpointRow], str] | None = None,
) -> list[Block]:
    """Its main table with any notes, and then its details."""
    table = figures_table([start, *rows] if start.sloc else rows, link)
    more = [
        Section("Footprint", list(footprint.footprint_table(rows))),
        Section("Follow-ups", list(follow_ups.follow_up_table(rows))),
        Section("Time, tokens and cost", [*_usage(rows), *_energy(rows)]),
        Section("Trends", list(map(Text, _trends(rates, rows)))),
    ]
    shown = [each for each in more if each.blocks]
    title = f"More of this trial: {'; '.join(each.title.lower() for each in shown)}" * bool(link)
    return [table, *_start_note(start), *_notes(rows), details(*shown, title=title)]


def figures_table(
    rows: Sequence[SourceRow], link: Callable[[CheckpointRow], str] | None = None
) -> Table:
    table = Table.of(right=_COLUMNS)
    for row in rows:
        number, *cells = _cells(row)
        target = link(row) if link and isinstance(row, CheckpointRow) else None
        table.add_row(Text(f"#{number}", link=target) if link else number, *cells)
    return table


def _trends(rates: Depreciation, rows: Sequence[CheckpointRow]) -> Iterator[str]:
    if rates.rate.estimate is not None:
        yield f"The sound share changes by {points(rates.rate)} with each amendment."
    if rates.early_rework and rates.early_rework.share is not None:
        yield f"Of one turn's new lines, the next replaced {percent(rates.early_rework.share)}."
    if rates.cost_rate.estimate is not None:
        change = interval(rates.cost_rate, "+.3f", " dollars")
        yield f"From one amendment to the next, the cost changes by {change}."
    if any(row.scb_check_verbosity is not None for row in rows):
        figures = ", ".join(figure(row.scb_check_verbosity, ".2f") for row in rows)
        yield f"Verbosity by scb-check's rules: {figures}."


def _start_note(start: StartRow) -> Iterator[Block]:
    if start.skipped:
        yield Text(f"#0: {start.source_reason}", "warning")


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


def _fraction(count: Count) -> str:
    return UNKNOWN if count.total is None else f"{count.passed}/{count.total}"


def _notes(rows: Sequence[CheckpointRow]) -> Iterator[Block]:
    """Each reason once, for the checkpoints in a row that share it."""
    for note, group in groupby(rows, note_of):
        first, *rest = (row.checkpoint for row in group)
        if note:
            yield Text(
                f"#{first} to #{rest[-1]}: {note}" if rest else f"#{first}: {note}", "warning"
            )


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
