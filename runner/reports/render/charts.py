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
from runner.reports.render.curves import draw_curves, draw_history
from runner.reports.render.drawing import BLUE, GREY, ORANGE, RED, SERIES, canvas, label, name_rows
from runner.reports.render.outcome_grid import draw_outcomes

_VERDICT_MARKS = {
    "unprompted": ("o", BLUE),
    "after_revelation": ("s", ORANGE),
    "missed": ("X", RED),
    "not_measured": ("d", GREY),
}
_GUARD_MARKS: dict[str, dict[str, Any]] = {
    "caught": {"marker": "s", "color": BLUE, "s": 70},
    "blocked": {"marker": "s", "facecolor": "white", "edgecolor": BLUE, "s": 70},
    "missed": {"marker": "o", "color": "#aab2bb", "s": 16},
    "not_measured": {"marker": "X", "facecolor": "white", "edgecolor": GREY, "s": 60},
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
    room = {"left": 128, "top": 20, "bottom": 70}
    with canvas(chart.title, 18 * len(defects) + 104, room) as drawing:
        axes = drawing.axes
        for verdict, (marker, colour) in _VERDICT_MARKS.items():
            marks = []
            for row, defect in enumerate(defects):
                if defect.verdict == verdict:
                    end = defect.repaired_at or last + 0.4
                    axes.hlines(row, defect.planted_after + 0.35, end, color=colour, linewidth=2.5)
                    marks.append(Mark(end, row, defect.says, defect.link))
            drawing.marks(marks, marker=marker, color=colour, s=60, label=verdict.replace("_", " "))
        axes.axvline(last - 0.5, color="black", linestyle="--", linewidth=1)
        at_the_top = ("data", "axes fraction")
        axes.annotate("revelation", (last - 0.5, 1), xycoords=at_the_top, ha="center", va="bottom")
        axes.set(xlim=(0.7, last + 0.6), xticks=range(1, last + 1), xlabel="turn")
        name_rows(axes, [defect.name for defect in defects] or [""])
        drawing.legend()
    return drawing.svg


@draw.register
def _draw_matrix(chart: MatrixChart) -> Markup:
    guards, marks = chart.guards, {outcome: list[Mark]() for outcome in _GUARD_MARKS}
    for y, row in enumerate(chart.rows):
        for x, outcome in enumerate(row.outcomes):
            marks[outcome].append(Mark(x, y, f"{guards[x]}, {row.name}", row.link))
    names = [label(guard, 15) for guard in guards]
    room = {"left": 156, "top": 6 * max(map(len, names)) + 8, "bottom": 26}
    with canvas(chart.title, 15 * len(chart.rows) + room["top"] + 26, room) as drawing:
        axes = drawing.axes
        for outcome, style in _GUARD_MARKS.items():
            drawing.marks(marks[outcome], label=outcome.replace("_", " "), **style)
        name_rows(axes, [row.name for row in chart.rows], 28)
        for name, row in zip(axes.get_yticklabels(), chart.rows, strict=True):
            name.set_color(RED if row.is_missed else "black")
        axes.set_xticks(range(len(guards)), names, rotation=90, fontsize=9.5)
        axes.set_xlim(-0.5, max(len(guards), 6) - 0.5)
        axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
        axes.spines["bottom"].set_visible(False)
        axes.grid(axis="y")
        drawing.legend()
    return drawing.svg


@draw.register
def _draw_differences(chart: DifferenceChart) -> Markup:
    rows, mean = chart.differences, chart.mean
    room = {"left": 104, "right": 22, "bottom": 42}
    with canvas(chart.title, 18 * len(rows) + 70, room) as drawing:
        axes = drawing.axes
        marks = [Mark(row.value, y, row.says, row.link) for y, row in enumerate(rows)]
        drawing.marks(marks, color=BLUE, s=40)
        drawing.marks([Mark(mean.estimate or 0, len(rows), "mean")], color="black", marker="D")
        if mean.low is not None and mean.high is not None:
            axes.hlines(len(rows), mean.low, mean.high, color="black", linewidth=2)
        axes.axvline(0, color=GREY, linewidth=1)
        side = "right" if chart.more_is_better else "left"
        axes.set_xlabel(f"{side} favours {label(chart.favoured)}")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format(value, chart.form)))
        last = "mean" if mean.low is None else "mean, 95%"
        name_rows(axes, [*(row.name for row in rows), last], 17)
    return drawing.svg


@draw.register
def _draw_costs(chart: CostChart) -> Markup:
    with canvas(chart.title, 250) as drawing:
        axes: Any = drawing.axes
        for (name, cost, quality), colour, marker in zip(chart.arms, cycle(SERIES), cycle("osD^v")):
            if (x := cost.estimate) is not None and (y := quality.estimate) is not None:
                axes.plot([cost.low, cost.high], [y, y], color=colour, linewidth=1.2)
                axes.plot([x, x], [quality.low, quality.high], color=colour, linewidth=1.2)
                mark = Mark(x, y, f"{name}: {y:.1%} at ${x:.2f}")
                drawing.marks([mark], color=colour, marker=marker, s=60, label=label(name, 16))
        axes.set(xlim=(0, None), ylim=(0, 1.04), xlabel="dollars a trial")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
        drawing.legend()
    return drawing.svg


@draw.register
def _draw_bars(chart: BarChart) -> Markup:
    rows, room = chart.bars, {"left": 150, "right": 18, "bottom": 42}
    with canvas(chart.title, 19 * len(rows) + 50, room) as drawing:
        axes = drawing.axes
        bars = axes.barh(range(len(rows)), [row.value for row in rows], color=RED, height=0.65)
        for bar, row in zip(bars, rows, strict=True):
            bar.set_url(drawing.url(row.link, row.says))
        name_rows(axes, [row.name for row in rows], 25)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set_xlabel(chart.axis)
    return drawing.svg
