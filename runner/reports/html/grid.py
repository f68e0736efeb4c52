"""One trial's tests by checkpoint, so that a regression stands out."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from matplotlib.collections import PolyCollection
from matplotlib.transforms import Affine2D

from metrics.grading.results import HiddenTest
from runner.reports.html.drawing import GREY, ORANGE, PALE, SKY, WIDTH, Canvas, sheet
from runner.reports.html.evidence import Places
from runner.reports.html.page import Chart
from runner.reports.model import Row
from runner.reports.stored import StoredTrial

_COLOURS = {"passes": SKY, "fails": ORANGE, "regressed": "#7a1f00", "no result": PALE}
_ROW_HEIGHT, _BOX_HEIGHT, _KEY_WIDTH = 17, 14, 82
_LEFT, _ACROSS = 24, WIDTH - 34


def grid_chart(places: Places, trial: StoredTrial) -> Chart:
    """Its table is the trial's own. Neighbours that are alike are drawn as one box."""
    grades = trial.ledger.grades
    ids = (test.id for number in sorted(grades) for test in grades[number].grade.tests)
    columns = list(dict.fromkeys(ids))
    title, height = f"Its {len(columns)} tests, from the oldest", _ROW_HEIGHT * len(trial.rows) + 28
    each = _ACROSS / (len(columns) or 1)
    with sheet(title, height) as drawing:
        grid = _Grid(drawing)
        for row in trial.rows:
            y = height - _ROW_HEIGHT * row.checkpoint
            grid.write(_LEFT - 4, y, str(row.checkpoint), ha="right", color=GREY)
            tests = grades[row.checkpoint].grade.tests if row.checkpoint in grades else None
            for state, left, right in _stretches(row, columns, tests):
                says = f"#{row.checkpoint}: {state}" + f", {right - left} tests" * bool(tests)
                url = drawing.url(places.of_row(row), says)
                grid.box(_LEFT + each * left, y, each * (right - left), state, url)
        for position, state in enumerate(_COLOURS):
            grid.box(_LEFT + _KEY_WIDTH * position, 2, _BOX_HEIGHT, state)
            grid.write(_LEFT + _KEY_WIDTH * position + _BOX_HEIGHT + 4, 2, state, fontsize=9.5)
        grid.paint()
    return Chart(title, drawing.svg)


class _Grid:
    """It draws in points from the lower left. A report can hold a hundred, so it has no axes."""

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


def _stretches(
    row: Row, columns: list[str], tests: tuple[HiddenTest, ...] | None
) -> Iterator[tuple[str, int, int]]:
    if tests is None:
        yield "no result", 0, len(columns) or 1
        return
    states = {test.id: "passes" if test.passed else "fails" for test in tests}
    states |= dict.fromkeys(row.regressed or row.newly_regressed or (), "regressed")
    left = 0
    for state, alike in groupby(columns, states.get):
        right = left + len(list(alike))
        if state:
            yield state, left, right
        left = right
