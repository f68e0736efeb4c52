"""Figures with their intervals, and the closing assessment, for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from metrics.stats.estimates import Estimate
from runner.reports.measures import MEASURES
from runner.reports.model import Assessment, Horizon, Statistics
from runner.reports.terminal import UNKNOWN, figure, heading, new_table, plain


def bounds(low: float | None, high: float | None, form: str) -> str:
    return UNKNOWN if low is None or high is None else f"{low:{form}} to {high:{form}}"


def statistics_table(statistics: Statistics) -> Iterator[RenderableType]:
    """The source is shown only where some figure was not measured here."""
    metrics = statistics.metrics
    has_sources = any(each.source != "measured here" for each in metrics.values())
    table = new_table([""], ["mean", "95% interval", "noise floor", *["source"] * has_sources])
    for name, each in metrics.items():
        form = MEASURES[name].form
        cells = figure(each.estimate, form), bounds(each.low, each.high, form)
        floor = "" if each.noise_floor is None else figure(each.noise_floor, form)
        table.add_row(MEASURES[name].label, *cells, floor, *[each.source] * has_sources)
    for label, share in _repeats(statistics):
        table.add_row(label, figure(share.estimate, ".0%"), bounds(share.low, share.high, ".0%"))
    yield table
    yield from (plain(horizon_text(each)) for each in statistics.horizons)


def _repeats(statistics: Statistics) -> Iterator[tuple[str, Estimate]]:
    for each in statistics.repeats[:1]:
        yield "trials wholly solved", each.pass_at_k
    for each in statistics.repeats[1:][-1:]:
        yield from ((f"pass@{each.k}", each.pass_at_k), (f"pass^{each.k}", each.pass_all_k))


def horizon_text(horizon: Horizon) -> str:
    start = f"Horizon at {horizon.reliability:.0%}:"
    if not horizon.checkpoints:
        return f"{start} it does not pass the first checkpoint in full."
    more = " or more" if horizon.censored else ""
    upper = "or more" if horizon.high is None else f"to {horizon.high}"
    interval = "" if horizon.low is None else f" (95%: {horizon.low} {upper})"
    return f"{start} {horizon.amendments} amendments{more}{interval}."


def assessment_text(assessment: Assessment) -> Iterator[RenderableType]:
    for title, remarks in (("Solid", assessment.solid), ("Fragile", assessment.fragile)):
        if remarks:
            yield from heading(title)
            yield from (plain(f"- {remark}") for remark in remarks)
