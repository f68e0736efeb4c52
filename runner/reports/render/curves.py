"""Draw the charts that follow a figure through time: by checkpoint, and by commit."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from markupsafe import Markup
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.ticker import MaxNLocator, PercentFormatter

from metrics.stats.estimates import Estimate
from runner.reports.charts import CurveChart, HistoryChart, Mark, Series
from runner.reports.render.drawing import BLUE, GREY, RED, SERIES, Canvas, canvas, label

_BELOW_THE_AXIS = -0.07


def draw_curves(chart: CurveChart) -> Markup:
    with canvas(chart.title, 262) as drawing:
        for position, (series, colour) in enumerate(zip(chart.series, cycle(SERIES))):
            _line(drawing, series.means, color=colour, label=label(series.name, 16))
            _dots(drawing, series, 0.12 * (position - (len(chart.series) - 1) / 2), colour)
        for (name, means), dashes in zip(chart.baselines.items(), ("--", ":"), strict=False):
            _line(drawing, means, color="black", linestyle=dashes, linewidth=1.1, label=name)
        curves = [*(series.means for series in chart.series), *chart.baselines.values()]
        _frame(drawing, chart.is_percent, [1, *(number for each in curves for number in each)])
    return drawing.svg


def _line(drawing: Canvas, means: Mapping[int, Estimate], **style: Any) -> None:
    numbers = list(means)
    mean, low, high = (
        [_or_gap(getattr(each, name)) for each in means.values()]
        for name in ("estimate", "low", "high")
    )
    [line] = drawing.axes.plot(numbers, mean, **{"linewidth": 2, **style})
    drawing.axes.fill_between(numbers, low, high, color=line.get_color(), alpha=0.14, linewidth=0)


def _dots(drawing: Canvas, series: Series, shift: float, colour: str) -> None:
    marks = [mark._replace(x=mark.x + shift) for mark in series.marks]
    is_crowded = len(marks) > 2 * max(series.means, default=0)
    size, alpha = (14, 0.4) if is_crowded else (34, 1)
    known = [mark for mark in marks if mark.y is not None]
    drawing.marks(known, color=colour, s=size, alpha=alpha, linewidths=0)
    unknown = [mark._replace(y=_BELOW_THE_AXIS) for mark in marks if mark.y is None]
    drawing.marks(unknown, color=GREY, marker="X", s=40, linewidths=0)


def _frame(drawing: Canvas, is_percent: bool, numbers: Sequence[int]) -> None:
    axes = drawing.axes
    axes.set(
        xlim=(min(numbers) - 0.4, max(numbers) + 0.4),
        ylim=(-0.13, 1.04),
        xlabel="checkpoint",
        yticks=[0, 0.25, 0.5, 0.75, 1],
    )
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    if is_percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines["left"].set_bounds(0, 1)
    axes.spines["bottom"].set_visible(False)
    axes.grid(axis="y")
    drawing.legend()


def draw_history(chart: HistoryChart) -> Markup:
    marks: dict[str, list[Mark]] = {"plain": [], "costly": [], "unknown": []}
    for when, value, is_costly, says, link in chart.marks:
        kind = "unknown" if value is None else "costly" if is_costly else "plain"
        marks[kind].append(Mark(float(date2num(when)), value, says, link))
    with canvas(chart.title, 230, {"bottom": 56}) as drawing:
        axes = drawing.axes
        days = [float(date2num(when)) for when, _ in chart.line]
        values = [_or_gap(value) for _, value in chart.line]
        axes.step(days, values, where="post", color=BLUE, linewidth=1.2)
        drawing.marks(marks["plain"], color=BLUE, s=7, linewidths=0)
        drawing.marks(marks["costly"], color=RED, marker="v", s=30, label="costliest commits")
        on_the_axis = axes.get_xaxis_transform()
        drawing.marks(
            marks["unknown"], color=GREY, marker="X", transform=on_the_axis, label="no figure"
        )
        axes.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=6))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(dates))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if chart.is_percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        drawing.legend()
    return drawing.svg


def _or_gap(value: float | None) -> float:
    return math.nan if value is None else value
