"""One trial's tests by checkpoint, so that a regression stands out."""

from collections.abc import Iterator
from itertools import groupby

from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from metrics.grading.results import HiddenTest
from runner.reports.html.drawing import GREY, ORANGE, PALE, SKY, canvas
from runner.reports.html.evidence import Places
from runner.reports.html.page import Chart
from runner.reports.model import Row
from runner.reports.stored import StoredTrial

_COLOURS = {"passes": SKY, "fails": ORANGE, "regressed": "#7a1f00", "no result": PALE}
_ROW_HEIGHT = 17


def grid_chart(places: Places, trial: StoredTrial) -> Chart:
    """Its table is the trial's own. Neighbours that are alike are drawn as one box."""
    grades = trial.ledger.grades
    ids = (test.id for number in sorted(grades) for test in grades[number].grade.tests)
    columns = list(dict.fromkeys(ids))
    title, height = f"Its {len(columns)} tests, from the oldest", _ROW_HEIGHT * len(trial.rows) + 28
    with canvas(title, height, {"left": 24, "top": 2, "bottom": 26}) as drawing:
        boxes, colours, urls = [], [], []
        for row in trial.rows:
            top, bottom = row.checkpoint - 0.42, row.checkpoint + 0.42
            drawing.axes.text(
                0,
                row.checkpoint,
                f"{row.checkpoint}\N{NO-BREAK SPACE}",
                ha="right",
                va="center",
                color=GREY,
            )
            tests = grades[row.checkpoint].grade.tests if row.checkpoint in grades else None
            for state, left, right in _stretches(row, columns, tests):
                boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
                colours.append(_COLOURS[state])
                says = f"#{row.checkpoint}: {state}" + f", {right - left} tests" * bool(tests)
                urls.append(drawing.url(places.of_row(row), says))
        cells = PolyCollection(boxes, facecolors=colours, linewidths=0, urls=urls)
        drawing.axes.add_collection(cells)
        drawing.axes.set(xlim=(0, len(columns) or 1), ylim=(len(trial.rows) + 0.5, 0.5))
        drawing.axes.set_axis_off()
        keys = [Patch(color=colour, label=state) for state, colour in _COLOURS.items()]
        drawing.legend(columns=4, keys=keys)
    return Chart(title, drawing.svg)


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
