"""A run's figures with their intervals, and the closing assessment."""

from collections.abc import Iterator

from metrics.stats.estimates import Estimate
from runner.reports.document import (
    Block,
    Bullets,
    Section,
    Table,
    Text,
)
from runner.reports.figures import STYLES, bounds, figure
from runner.reports.view import Json
from runner.scoring.run_results import Assessment, Horizon, Statistics


def statistics_table(statistics: Statistics) -> Iterator[Block]:
    """A table of a run's figures.

    The source is shown only where some figure was not measured here.
    """
    metrics = statistics.metrics
    has_sources = any(each.source != "measured here" for each in metrics.values())
    table = Table.of([""], ["mean", "95% interval", "noise floor", *["source"] * has_sources])
    for name, each in metrics.items():
        form = STYLES[name].form
        cells = figure(each.estimate, form), bounds(each.low, each.high, form)
        floor = "" if each.noise_floor is None else figure(each.noise_floor, form)
        table.add_row(STYLES[name].label, *cells, floor, *[each.source] * has_sources)
    for label, share in _repeats(statistics):
        table.add_row(label, figure(share.estimate, ".0%"), bounds(share.low, share.high, ".0%"))
    yield table
    yield from (Text(horizon_text(each)) for each in statistics.horizons)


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


def assessment_sections(assessment: Assessment) -> list[Section]:
    remarks = {"Solid": assessment.solid, "Fragile": assessment.fragile}
    return [Section(title, [Bullets(items)]) for title, items in remarks.items() if items]


def statistics_rows(statistics: Json) -> Iterator[Json]:
    for name, metric in statistics["metrics"].items():
        yield {"metric": name} | {key: metric[key] for key in metric if key != "by_trajectory"}
