"""Matplotlib figures as inline SVG whose marks link to evidence."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import StringIO
from itertools import count
from typing import Any

import matplotlib
from markupsafe import Markup, escape
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from runner.reports.charts import Mark
from runner.reports.render.escaping import visible

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, SKY, PINK = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
)
GREY, PALE = "#6e7781", "#d8dee4"
SERIES = (BLUE, RED, GREEN, PINK, ORANGE, SKY)
WIDTH = 360

_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "grid.color": "#eaeef2",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
}
_LINK = re.compile(r'<a xlink:href="#(\d+)"[^>]*>')
_OWN_NAMES = re.compile(r' id="[a-zA-Z][\w.]*_\d+"|<style.*?</style>', re.DOTALL)
_SALTS = count()


@dataclass
class Canvas:
    figure: Figure
    svg: Markup = field(default_factory=Markup)
    _targets: list[tuple[str | None, str]] = field(default_factory=list)

    @property
    def axes(self) -> Axes:
        return self.figure.axes[0]

    def url(self, link: str | None, says: str) -> str:
        self._targets.append((link, says))
        return f"#{len(self._targets) - 1}"

    def marks(self, marks: Sequence[Mark], **style: Any) -> None:
        if marks:
            urls = [self.url(mark.link, mark.says) for mark in marks]
            x, y = [mark.x for mark in marks], [mark.y or 0 for mark in marks]
            self.axes.scatter(x, y, **{"zorder": 4, "clip_on": False, **style}).set_urls(urls)

    def legend(self, columns: int = 3, keys: Sequence[Artist] = ()) -> None:
        if handles := [*keys, *self.axes.get_legend_handles_labels()[0]]:
            place: dict[str, Any] = {"loc": "lower left", "columnspacing": 1, "handlelength": 1.4}
            self.figure.legend(
                handles=handles, ncols=columns, borderaxespad=0, handletextpad=0.4, **place
            )

    def _finish(self, drawn: str, title: str) -> None:
        def anchor(match: re.Match[str]) -> str:
            link, says = self._targets[int(match[1])]
            href = f' href="#{escape(link)}"' if link else ""
            return f"<a{href}><title>{escape(says)}</title>"

        body = _LINK.sub(anchor, _OWN_NAMES.sub("", drawn[drawn.index("<svg") :]))
        self.svg = Markup(body.replace("<svg", f'<svg aria-label="{escape(title)}"', 1))


@contextmanager
def canvas(
    title: str, height: float, margins: Mapping[str, float] | None = None
) -> Iterator[Canvas]:
    """A figure with one pair of axes.

    Sizes are in points. Margins are fixed, since fitting them would draw everything twice.
    """
    room = {"left": 46, "right": 10, "top": 8, "bottom": 66, **(margins or {})}
    across, up = WIDTH - room["left"] - room["right"], height - room["top"] - room["bottom"]
    with bare_canvas(title, height) as drawing:
        box = (room["left"] / WIDTH, room["bottom"] / height, across / WIDTH, up / height)
        drawing.figure.add_axes(box)
        yield drawing


@contextmanager
def bare_canvas(title: str, height: float) -> Iterator[Canvas]:
    """A canvas without axes, which take most of a small chart's time."""
    style = _STYLE | {"svg.hashsalt": str(next(_SALTS))}
    with matplotlib.rc_context(matplotlib.rcParamsDefault | style), warnings.catch_warnings():
        # The reader's browser draws the text, with fonts that matplotlib need not have.
        warnings.filterwarnings("ignore", "Glyph")
        drawing = Canvas(Figure(figsize=(WIDTH / 72, height / 72)))
        yield drawing
        output = StringIO()
        silent = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        FigureCanvasSVG(drawing.figure).print_svg(output, metadata=silent)
        drawing._finish(output.getvalue(), title)


def label(name: str, most: int = 22) -> str:
    text = visible(name)
    return text if len(text) <= most else f"{text[: most - 1]}\N{HORIZONTAL ELLIPSIS}"


def name_rows(axes: Axes, names: Sequence[str], most: int = 22) -> None:
    """Name the rows of a chart, from the top down."""
    axes.set_yticks(range(len(names)), [label(name, most) for name in names], fontsize=9.5)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
