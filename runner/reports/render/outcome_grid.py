"""A grid of a trial's tests by checkpoint. It has no axes, as a page may hold a hundred."""

from typing import Any

from markupsafe import Markup
from matplotlib.collections import PolyCollection
from matplotlib.transforms import Affine2D

from runner.reports.charts import OutcomeChart
from runner.reports.render.drawing import GREY, ORANGE, PALE, SKY, WIDTH, Canvas, bare_canvas

_COLOURS = {"passes": SKY, "fails": ORANGE, "regressed": "#7a1f00", "no result": PALE}
_ROW_HEIGHT, _BOX_HEIGHT, _KEY_WIDTH = 17, 14, 82
_LEFT, _ACROSS = 24, WIDTH - 34


def draw_outcomes(chart: OutcomeChart) -> Markup:
    height, each = _ROW_HEIGHT * len(chart.rows) + 28, _ACROSS / (chart.tests or 1)
    with bare_canvas(chart.title, height) as drawing:
        grid = _Grid(drawing)
        for row in chart.rows:
            y = height - _ROW_HEIGHT * row.checkpoint
            grid.write(_LEFT - 4, y, str(row.checkpoint), ha="right", color=GREY)
            for outcome, start, stop, says in row.stretches:
                url = drawing.url(row.link, says)
                grid.box(_LEFT + each * start, y, each * (stop - start), outcome, url)
        for position, name in enumerate(_COLOURS):
            grid.box(_LEFT + _KEY_WIDTH * position, 2, _BOX_HEIGHT, name)
            grid.write(_LEFT + _KEY_WIDTH * position + _BOX_HEIGHT + 4, 2, name, fontsize=9.5)
        grid.paint()
    return drawing.svg


class _Grid:
    """Boxes and words on a canvas, placed in points from its lower left."""

    def __init__(self, drawing: Canvas) -> None:
        self._figure = drawing.figure
        self._points = Affine2D().scale(1 / 72) + drawing.figure.dpi_scale_trans
        self._boxes: list[tuple[Any, str, str | None]] = []

    def box(self, x: float, y: float, width: float, state: str, url: str | None = None) -> None:
        corners = [(x, y), (x + width, y), (x + width, y + _BOX_HEIGHT), (x, y + _BOX_HEIGHT)]
        self._boxes.append((corners, _COLOURS[state], url))

    def write(self, x: float, y: float, words: str, **style: Any) -> None:
        self._figure.text(x, y + 3.5, words, transform=self._points, **style)

    def paint(self) -> None:
        corners, colours, urls = zip(*self._boxes, strict=True)
        style: dict[str, Any] = {"facecolors": colours, "linewidths": 0, "urls": urls}
        self._figure.add_artist(PolyCollection(corners, transform=self._points, **style))
