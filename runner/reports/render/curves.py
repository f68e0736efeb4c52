"""Draw the charts that follow a figure through time: by checkpoint, and by commit."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, cycle, groupby, pairwise, zip_longest
from typing import Any

from markupsafe import Markup
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from metrics.stats.estimates import Estimate
from runner.reports.charts import CurveChart, HistoryChart, Mark
from runner.reports.render.drawing import BLUE, GREY, INK, RED, SERIES, Canvas, canvas

_BELOW_THE_AXIS = -0.1
# How far a dot may stand to the side of its checkpoint.
_LEEWAY = 0.36


def draw_curves(chart: CurveChart) -> Markup:
    with canvas(chart.title, 250, {"top": 24}) as drawing:
        _frame(drawing, chart)
        for series, (colour, shape) in zip(chart.series, cycle(SERIES)):
            _line(drawing, series.means, color=colour, linewidth=2.5)
            drawing.key(series.name, colour, shape)
        for (name, means), dashes in zip(chart.baselines.items(), ("--", ":"), strict=False):
            _line(drawing, means, color=INK, linestyle=dashes, linewidth=1.2)
            drawing.key(name, INK, dashes)
        _dots(drawing, chart)
        _crosses(drawing, chart)
        _counts(drawing, chart)
    return drawing.svg


def _line(drawing: Canvas, means: Mapping[int, Estimate], **style: Any) -> None:
    """The means and their band. The line thins where two are over different numbers of trials."""
    axes, colour = drawing.axes, style["color"]
    for (x, before), (further, after) in pairwise(means.items()):
        if before.n != after.n:
            ends = [_or_gap(before.estimate), _or_gap(after.estimate)]
            axes.plot([x, further], ends, color=colour, linewidth=0.6)
    for _, alike in groupby(means, lambda position: means[position].n):
        positions = list(alike)
        mean, low, high = (
            [_or_gap(getattr(means[position], name)) for position in positions]
            for name in ("estimate", "low", "high")
        )
        axes.plot(positions, mean, zorder=3, **style)
        axes.fill_between(positions, low, high, color=colour, alpha=0.14, linewidth=0)


def _dots(drawing: Canvas, chart: CurveChart) -> None:
    """A dot for each mark that has room, and a speck for each other. The series take turns."""
    places: dict[Mark, Mark | None] = {}
    for mark in chain.from_iterable(zip_longest(*(series.marks for series in chart.series))):
        if mark and mark.y is not None:
            places[mark] = drawing.place(mark, _LEEWAY)
    alpha = 0.45 if chart.trajectories > 1 else 1
    for series, (colour, shape) in zip(chart.series, cycle(SERIES)):
        dots = list(filter(None, map(places.get, series.marks)))
        drawing.marks(dots, color=colour, marker=shape, alpha=alpha)
        _specks(drawing, [mark for mark in series.marks if not places.get(mark)], colour)


def _specks(drawing: Canvas, marks: Sequence[Mark], colour: str) -> None:
    x, y = [mark.x for mark in marks], [_or_gap(mark.y) for mark in marks]
    drawing.axes.plot(x, y, ".", color=colour, markersize=4, alpha=0.5)


def _crosses(drawing: Canvas, chart: CurveChart) -> None:
    if unknown := [mark for series in chart.series for mark in series.marks if mark.y is None]:
        placed = (drawing.place(mark._replace(y=_BELOW_THE_AXIS), _LEEWAY) for mark in unknown)
        drawing.marks(list(filter(None, placed)), color=GREY, marker="X")
        drawing.key("no figure", GREY, "X")


def _counts(drawing: Canvas, chart: CurveChart) -> None:
    """How many trajectories a mean is over, wherever that changes, unless it is always all."""
    counts = {x: each.n for series in chart.series for x, each in series.means.items() if each.n}
    if chart.trajectories == 1 or set(counts.values()) == {chart.trajectories}:
        return
    above: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "ha": "center", "va": "bottom"}
    for count, alike in groupby(counts, counts.get):
        drawing.axes.annotate(f"n={count}", (next(alike), 1.02), fontsize=10, color=GREY, **above)


def _frame(drawing: Canvas, chart: CurveChart) -> None:
    axes = drawing.axes
    positions = [1, *(round(mark.x) for series in chart.series for mark in series.marks)]
    first, last = min(positions), max(positions)
    axes.set(xlim=(first - 0.5, last + 0.5), ylim=(-0.16, 1.04), yticks=[0, 0.25, 0.5, 0.75, 1])
    if chart.by_progress:
        ticks = {0: "starter", 1: "first", (1 + last) / 2: "halfway", last: "last"}
        ticks = {position: name for position, name in ticks.items() if position >= first}
        axes.set_xticks(list(ticks), list(ticks.values()))
        axes.set_xlabel("progress through each trajectory")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.set_xlabel("checkpoint")
    if chart.is_percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines["left"].set_bounds(0, 1)
    axes.spines["bottom"].set_visible(False)
    axes.grid(axis="y")


def draw_history(chart: HistoryChart) -> Markup:
    with canvas(chart.title, 220, {"left": 54, "bottom": 38}) as drawing:
        axes = drawing.axes
        days = [float(date2num(when)) for when, _ in chart.line]
        values = [_or_gap(value) for _, value in chart.line]
        axes.step(days, values, where="post", color=BLUE, linewidth=1.5)
        axes.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=6))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(dates))
        low, high = axes.get_ylim()
        top = min(high, 1) if chart.is_percent else high
        axes.set(xlim=axes.get_xlim(), ylim=(max(low, 0), top))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        numbers = PercentFormatter(1) if chart.is_percent else StrMethodFormatter("{x:,g}")
        axes.yaxis.set_major_formatter(numbers)
        axes.grid(axis="y")
        _commits(drawing, chart)
    return drawing.svg


def _commits(drawing: Canvas, chart: HistoryChart) -> None:
    """A mark for each commit that has room. Those that say most get it first."""
    bottom = drawing.axes.get_ylim()[0]
    styles = {
        "costliest commits": (RED, "v"),
        "no figure": (GREY, "X"),
        "some other commits": (BLUE, "o"),
    }
    costly, unknown, plain = styles
    marks: dict[str, list[Mark]] = {name: [] for name in styles}
    for when, value, is_costly, says, link in reversed(chart.marks):
        kind = unknown if value is None else costly if is_costly else plain
        marks[kind].append(
            Mark(float(date2num(when)), bottom if value is None else value, says, link)
        )
    for name, (colour, shape) in styles.items():
        if placed := list(filter(None, map(drawing.place, marks[name]))):
            drawing.marks(placed, color=colour, marker=shape, alpha=0.35 if name == plain else 1)
            drawing.key(name, colour, shape)


def _or_gap(value: float | None) -> float:
    return math.nan if value is None else value
