"""A metric by checkpoint, for one run or several, with its baselines."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from statistics import fmean

from matplotlib.ticker import MaxNLocator, PercentFormatter

from metrics.stats.clusters import cluster_share
from metrics.stats.estimates import Estimate
from runner.reports.aggregates import noise_floor
from runner.reports.html.drawing import GREY, SERIES, Canvas, Mark, canvas, label
from runner.reports.html.evidence import Places
from runner.reports.html.page import Chart
from runner.reports.measures import MEASURES, PRIMARY
from runner.reports.model import Row
from runner.reports.statistics_table import bounds
from runner.reports.stored import StoredRun
from runner.reports.terminal import figure, new_table, plain

CURVES = {
    PRIMARY: "Tests that pass",
    "erosion": "Erosion (lower is better)",
    "verbosity": "Verbosity (lower is better)",
}
LEGEND = (
    "Each dot is one trial's checkpoint, and leads to its evidence. A line is their mean, and a "
    "band its 95% interval, across trajectories or else across one trajectory's trials. A cross "
    "under the axis has no figure, which is not zero."
)
_BELOW_THE_AXIS = -0.07


def curves(arms: Mapping[str, Places], names: Collection[str]) -> list[Chart]:
    """For these trajectories."""
    return [_curve(metric, arms, names) for metric in CURVES]


def _curve(metric: str, arms: Mapping[str, Places], names: Collection[str]) -> Chart:
    form, first = MEASURES[metric].form, next(iter(arms.values())).run
    table = new_table(["series"], ["#", "mean", "95% interval"])
    series = {}
    with canvas(CURVES[metric], 262) as drawing:
        for position, ((name, places), colour) in enumerate(zip(arms.items(), cycle(SERIES))):
            rows = [row for row in places.run.rows if row.trajectory in names]
            series[name] = _by_checkpoint(rows, metric)
            _line(drawing, series[name], color=colour, label=label(name, 16))
            shift = 0.12 * (position - (len(arms) - 1) / 2)
            _dots(drawing, places, rows, metric, shift, colour)
        for (name, own), dashes in zip(
            _baselines(first, metric, names).items(), ("--", ":"), strict=False
        ):
            series[f"({name})"] = own
            _line(drawing, own, color="black", linestyle=dashes, linewidth=1.1, label=name)
        _frame(drawing, metric, max(max(own, default=1) for own in series.values()))
    for name, own in series.items():
        for number, each in own.items():
            cells = figure(each.estimate, form), bounds(each.low, each.high, form)
            table.add_row(plain(name), str(number), *cells)
    return Chart.of(CURVES[metric], drawing.svg, table)


def _by_checkpoint(rows: Sequence[Row], metric: str) -> dict[int, Estimate]:
    has_several = len({row.trajectory for row in rows}) > 1
    clusters: dict[int, dict[object, list[float]]] = {
        row.checkpoint: defaultdict(list) for row in rows
    }
    for row in rows:
        if (value := getattr(row, metric)) is not None:
            clusters[row.checkpoint][row.trajectory if has_several else row.trial].append(value)
    return {n: cluster_share(list(map(fmean, clusters[n].values()))) for n in sorted(clusters)}


def _baselines(
    run: StoredRun, metric: str, names: Collection[str]
) -> dict[str, dict[int, Estimate]]:
    """One that covers only some of the trajectories would not be the same mean."""
    found: dict[str, list[tuple[int, float | None]]] = {}
    if (reference := run.baselines.get("reference")) and set(names) <= set(reference.names):
        rows = (row for row in reference.rows if row.trajectory in names)
        found["reference"] = [(row.checkpoint, getattr(row, metric)) for row in rows]
    floors = noise_floor(MEASURES[metric], run) if metric == PRIMARY else {}
    if set(names) <= floors.keys():
        found["noise floor"] = [each for name in names for each in floors[name].items()]
    return {name: _means(points) for name, points in found.items()}


def _means(points: Sequence[tuple[int, float | None]]) -> dict[int, Estimate]:
    known = defaultdict(list)
    for number, value in points:
        if value is not None:
            known[number].append(value)
    return {n: Estimate(fmean(known[n]), None, None, len(known[n])) for n in sorted(known)}


def _line(drawing: Canvas, series: Mapping[int, Estimate], **style: object) -> None:
    numbers = list(series)
    mean, low, high = (
        [math.nan if (value := getattr(each, name)) is None else value for each in series.values()]
        for name in ("estimate", "low", "high")
    )
    [line] = drawing.axes.plot(numbers, mean, **{"linewidth": 2, **style})  # type: ignore[arg-type]
    drawing.axes.fill_between(numbers, low, high, color=line.get_color(), alpha=0.14, linewidth=0)


def _dots(
    drawing: Canvas, places: Places, rows: Sequence[Row], metric: str, shift: float, colour: str
) -> None:
    known, unknown = [], []
    for row in rows:
        value, where = (
            getattr(row, metric),
            f"{row.trajectory}, trial {row.trial}, #{row.checkpoint}",
        )
        says = f"{where}: {'no figure' if value is None else format(value, MEASURES[metric].form)}"
        mark = Mark(row.checkpoint + shift, value or 0, says, places.of_row(row))
        if value is None:
            unknown.append(mark._replace(y=_BELOW_THE_AXIS))
        else:
            known.append(mark)
    is_crowded = len(rows) > 2 * max((row.checkpoint for row in rows), default=0)
    drawing.marks(
        known,
        color=colour,
        s=14 if is_crowded else 34,
        alpha=0.4 if is_crowded else 1,
        linewidths=0,
    )
    drawing.marks(unknown, color=GREY, marker="X", s=40, linewidths=0)


def _frame(drawing: Canvas, metric: str, last: int) -> None:
    axes = drawing.axes
    axes.set(
        xlim=(0.6, last + 0.4),
        ylim=(-0.13, 1.04),
        xlabel="checkpoint",
        yticks=[0, 0.25, 0.5, 0.75, 1],
    )
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    if metric == PRIMARY:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines["left"].set_bounds(0, 1)
    axes.spines["bottom"].set_visible(False)
    axes.grid(axis="y")
    drawing.legend()
