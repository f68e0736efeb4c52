"""A grid of a trial's tests by checkpoint. It has no axes, as a page may hold a hundred."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup
from matplotlib.collections import PolyCollection
from matplotlib.transforms import Affine2D, Transform

from runner.reports.charts import OutcomeChart
from runner.reports.render.drawing import (
    BROKE,
    GREY,
    ORANGE,
    PALE,
    PAPER,
    PINK,
    ROW_HEIGHT,
    SKY,
    WIDTH,
    Canvas,
    bare_canvas,
)

# From the lowest layer up, so that what broke is never covered.
_COLOURS = {"no result": PALE, "passes": SKY, "skipped": PINK, "fails": ORANGE, "broke": BROKE}
_BOX_HEIGHT, _NARROWEST = ROW_HEIGHT - 4, 2
_LEFT, _ACROSS = 24, WIDTH - 34

# A box's left edge, its lower edge and its width, in points.
_Box = tuple[float, float, float]


def draw_outcomes(chart: OutcomeChart) -> Markup:
    height, each = ROW_HEIGHT * len(chart.rows) + 4, _ACROSS / (chart.tests or 1)
    with bare_canvas(chart.title, height) as drawing:
        boxes: dict[str, list[_Box]] = {outcome: [] for outcome in _COLOURS}
        rows: list[_Box] = []
        for row in chart.rows:
            y = height - ROW_HEIGHT * row.checkpoint
            place: dict[str, Any] = {"transform": _points(drawing), "ha": "right", "color": GREY}
            drawing.figure.text(_LEFT - 4, y + 5, str(row.checkpoint), **place)
            rows.append((_LEFT, y, _ACROSS))
            for outcome, start, stop in row.stretches:
                boxes[outcome].append((_LEFT + each * start, y, each * (stop - start)))
        for name in filter(boxes.get, _COLOURS):
            _paint(drawing, boxes[name], facecolors=_COLOURS[name])
            drawing.key(name, _COLOURS[name], "s")
        # One test is too narrow to hit, so the whole row is the link.
        urls = [drawing.url(row.link, row.says) for row in chart.rows]
        _paint(drawing, rows, facecolors=PAPER, alpha=0.01, urls=urls)
    return drawing.svg


def _points(drawing: Canvas) -> Transform:
    return Affine2D().scale(1 / 72) + drawing.figure.dpi_scale_trans


def _paint(drawing: Canvas, boxes: Iterable[_Box], **style: Any) -> None:
    edges = ((x, x + max(width, _NARROWEST), y, y + _BOX_HEIGHT) for x, y, width in boxes)
    corners = [[(x, y), (right, y), (right, top), (x, top)] for x, right, y, top in edges]
    drawing.figure.add_artist(
        PolyCollection(corners, transform=_points(drawing), linewidths=0, **style)
    )
