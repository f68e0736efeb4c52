"""Draw any chart as inline SVG."""

from functools import singledispatch
from itertools import cycle
from typing import Any

from markupsafe import Markup
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from runner.reports.charts import (
    BarChart,
    CostChart,
    DifferenceChart,
    Mark,
    MatrixChart,
    TimelineChart,
)
from runner.reports.document import Chart
from runner.reports.figures import dollars, figure
from runner.reports.render.curves import draw_curves, draw_history
from runner.reports.render.drawing import (
    BAD,
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    PAPER,
    RED,
    ROW_HEIGHT,
    SERIES,
    canvas,
    labels,
    name_rows,
)
from runner.reports.render.outcome_grid import draw_outcomes

_VERDICT_MARKS = {
    "unprompted": ("repaired unprompted", BLUE, "o"),
    "after_revelation": ("repaired once told", ORANGE, "s"),
    "missed": ("missed", RED, "X"),
    "not_measured": ("not measured", GREY, "D"),
}
_GUARD_MARKS = {
    "caught": (BLUE, "s"),
    "blocked": (BLUE, "hollow"),
    "missed": (PALE, "o"),
    "not_measured": (GREY, "X"),
}


@singledispatch
def draw(chart: Chart) -> Markup:
    raise TypeError(f"there is no way to draw a {type(chart).__name__}")


draw.register(draw_curves)
draw.register(draw_history)
draw.register(draw_outcomes)


@draw.register
def _draw_timeline(chart: TimelineChart) -> Markup:
    defects, last = chart.defects, chart.revelation
    with canvas(chart.title, ROW_HEIGHT * len(defects) + 66, {"left": 140, "top": 20}) as drawing:
        axes = drawing.axes
        for verdict, (name, colour, shape) in _VERDICT_MARKS.items():
            marks = []
            for row, defect in enumerate(defects):
                if defect.verdict == verdict:
                    end = defect.repaired_at or last + 0.4
                    axes.hlines(row, defect.planted_after + 0.35, end, color=colour, linewidth=2.5)
                    marks.append(Mark(end, row, defect.says, defect.link))
            if marks:
                drawing.marks(marks, marker=shape, color=colour)
                drawing.key(name, colour, shape)
        axes.axvline(last - 0.5, color=INK, linestyle="--", linewidth=1)
        at_the_top = ("data", "axes fraction")
        axes.annotate("told", (last - 0.5, 1), xycoords=at_the_top, ha="center", va="bottom")
        axes.set(xlim=(0.7, last + 0.6), xticks=range(1, last + 1), xlabel="turn")
        name_rows(axes, [defect.name for defect in defects] or [""], 23)
    return drawing.svg


@draw.register
def _draw_matrix(chart: MatrixChart) -> Markup:
    guards, marks = chart.guards, {outcome: list[Mark]() for outcome in _GUARD_MARKS}
    for y, row in enumerate(chart.rows):
        for x, outcome in enumerate(row.outcomes):
            marks[outcome].append(Mark(x, y, f"{guards[x]}, {row.name}", row.link))
    names = labels(guards, 20)
    room = {"left": 172, "right": 2, "top": 6 * max(map(len, names)) + 12, "bottom": 4}
    with canvas(chart.title, 17 * len(chart.rows) + room["top"] + 4, room) as drawing:
        axes = drawing.axes
        for outcome, (colour, shape) in _GUARD_MARKS.items():
            hollow = {"marker": "s", "facecolor": PAPER, "edgecolor": colour, "linewidths": 1.5}
            style = hollow if shape == "hollow" else {"marker": shape, "color": colour}
            if marks[outcome]:
                drawing.marks(marks[outcome], **style)
                drawing.key(outcome.replace("_", " "), colour, shape)
        name_rows(axes, [row.name for row in chart.rows], 28)
        for name, row in zip(axes.get_yticklabels(), chart.rows, strict=True):
            name.set(**({"color": BAD, "fontweight": "bold"} if row.is_missed else {}))
        axes.set_xticks(range(len(guards)), names, rotation=90, fontsize=10)
        axes.set_xlim(-0.5, max(len(guards), 6) - 0.5)
        axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
        axes.spines["bottom"].set_visible(False)
        axes.grid(axis="y")
    return drawing.svg


@draw.register
def _draw_differences(chart: DifferenceChart) -> Markup:
    rows, mean = chart.differences, chart.mean
    with canvas(
        chart.title, ROW_HEIGHT * len(rows) + 60, {"left": 124, "right": 26, "bottom": 26}
    ) as drawing:
        axes = drawing.axes
        marks = [Mark(row.value, y, row.says, row.link) for y, row in enumerate(rows)]
        drawing.marks(marks, color=BLUE)
        drawing.marks([Mark(mean.estimate or 0, len(rows), "mean")], color=INK, marker="D", s=70)
        if mean.low is not None and mean.high is not None:
            axes.hlines(len(rows), mean.low, mean.high, color=INK, linewidth=2)
        axes.axvline(0, color=GREY, linewidth=1)
        side = "right" if chart.more_is_better else "left"
        drawing.key(f"a dot {side} of zero favours {chart.favoured}", BLUE, "o")
        if chart.form.endswith("%"):
            axes.set_xlim(max(axes.get_xlim()[0], -1), min(axes.get_xlim()[1], 1))
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: figure(value, chart.form)))
        last = "mean" if mean.low is None else "mean, 95% interval"
        name_rows(axes, [*(row.name for row in rows), last], 20)
    return drawing.svg


@draw.register
def _draw_costs(chart: CostChart) -> Markup:
    with canvas(chart.title, 230) as drawing:
        axes: Any = drawing.axes
        for (name, cost, quality), (colour, shape) in zip(chart.arms, cycle(SERIES)):
            if (x := cost.estimate) is not None and (y := quality.estimate) is not None:
                axes.plot([cost.low, cost.high], [y, y], color=colour, linewidth=1.2)
                axes.plot([x, x], [quality.low, quality.high], color=colour, linewidth=1.2)
                says = f"{name}: {figure(y, '.1%')} at {dollars(x)}"
                drawing.marks([Mark(x, y, says)], color=colour, marker=shape)
                drawing.key(says, colour, shape)
        axes.set(xlim=(0, 1.08 * axes.get_xlim()[1]), ylim=(0, 1), xlabel="dollars a trial")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
    return drawing.svg


@draw.register
def _draw_bars(chart: BarChart) -> Markup:
    rows, room = chart.bars, {"left": 156, "right": 22}
    with canvas(chart.title, ROW_HEIGHT * len(rows) + 52, room) as drawing:
        axes = drawing.axes
        axes.barh(range(len(rows)), [row.value for row in rows], color=RED, height=0.25)
        ends = [Mark(row.value, y, row.says, row.link) for y, row in enumerate(rows)]
        drawing.marks(ends, color=RED)
        name_rows(axes, [row.name for row in rows], 25)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlabel(chart.axis)
    return drawing.svg
