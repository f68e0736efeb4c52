"""A run's figures with their intervals, and the closing assessment."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import get_args

from metrics.stats.estimates import Estimate
from metrics.wording import counted
from runner.reports.document import (
    Block,
    Bullets,
    Section,
    Table,
    Text,
)
from runner.reports.figures import STYLES, bounds, figure
from runner.reports.view import Json
from runner.scoring.run_results import Assessment, Horizon, Phase, Statistics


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
    yield from phases_table({"": statistics})


def phases_table(runs: Mapping[str, Statistics]) -> Iterator[Table]:
    """The main figures by phase. One run has them all, and several have a few each."""
    present = {each.phase for statistics in runs.values() for each in statistics.phases}
    phases = [phase for phase in get_args(Phase) if phase in present]
    table, lead = Table.of(["by phase"], phases), next(iter(runs.values())).pass_rate
    metrics = STYLES if len(runs) == 1 else (lead, "solved", "erosion", "verbosity", "cost")
    for metric, (name, statistics) in product(metrics, runs.items()):
        if cells := _by_phase(statistics, metric, phases):
            table.add_row(": ".join(filter(None, [STYLES[metric].label, name])), *cells)
    if phases[1:] and table.rows:
        yield table


def _by_phase(statistics: Statistics, metric: str, phases: Sequence[Phase]) -> list[str]:
    found = {e.phase: e.metrics[metric].estimate for e in statistics.phases if metric in e.metrics}
    return [figure(found.get(phase), STYLES[metric].form) for phase in phases if found]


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
    return f"{start} {counted(horizon.amendments, 'amendment')}{more}{interval}."


def assessment_sections(assessment: Assessment) -> list[Section]:
    remarks = {"Solid": assessment.solid, "Fragile": assessment.fragile}
    return [Section(title, [Bullets(items)]) for title, items in remarks.items() if items]


def statistics_rows(statistics: Json) -> Iterator[Json]:
    for name, metric in statistics["metrics"].items():
        yield {"metric": name} | {key: metric[key] for key in metric if key != "by_trajectory"}


def phase_rows(statistics: Json) -> Iterator[Json]:
    for each in statistics["phases"]:
        yield from ({"phase": each["phase"], "metric": n, **f} for n, f in each["metrics"].items())
