"""Matplotlib figures as inline SVG whose marks link to evidence, with a legend in HTML."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import StringIO
from itertools import count
from typing import Any

import matplotlib
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from runner.reports.charts import Mark
from runner.reports.render.escaping import visible

# Each colour stands in for the page's variable of that name, which follows dark mode. The hues are
# Okabe and Ito's, which colour-blind readers can tell apart.
_NAMES = (
    *("paper", "ink", "muted", "rule", "grid", "bad", "broke"),
    *("blue", "orange", "green", "red", "sky", "pink"),
)
_VARIABLES = {f"#c0ff{number:02x}": f"var(--{name})" for number, name in enumerate(_NAMES)}
PAPER, INK, GREY, PALE, GRID, BAD, BROKE, BLUE, ORANGE, GREEN, RED, SKY, PINK = _VARIABLES
SERIES = tuple(zip((BLUE, RED, GREEN, PINK, ORANGE, SKY), "osD^vP", strict=True))
# In points, of which one is about a pixel on a phone.
WIDTH, MARK_SIZE, ROW_HEIGHT = 360, 12, 22

_GLYPHS = dict(zip("osD^vPX-", "●■◆▲▼✚✖━", strict=True)) | {"--": "╍", ":": "┅", "hollow": "□"}
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": GRID,
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), "none"),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), GREY),
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
}
_LINK = re.compile(r'<a xlink:href="#(\d+)"[^>]*>')
_COLOUR = re.compile(r"#c0ff\w\w(?=[^<>]*>)")
# Only a group's name can go. A shape's is needed, and ends in a hash that may be all digits.
_OWN_NAMES = re.compile(r'(?<=<g) id="[a-zA-Z][\w.]*_\d+"|<style.*?</style>', re.DOTALL)
_KEY = Markup('<li><span aria-hidden="true" style="color: {}">{}</span> {}</li>')
_SALTS = count()


@dataclass
class Canvas:
    """One chart in the making. `svg` has it once it is finished."""

    figure: Figure
    svg: Markup = field(default_factory=Markup)
    _targets: list[tuple[str | None, str]] = field(default_factory=list)
    _keys: list[Markup] = field(default_factory=list)
    _taken: list[tuple[float, float]] = field(default_factory=list)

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
            usual: dict[str, Any] = {
                "zorder": 4,
                "clip_on": False,
                "s": MARK_SIZE**2,
                "linewidths": 0,
            }
            self.axes.scatter(x, y, **(usual | style)).set_urls(urls)

    def place(self, mark: Mark, leeway: float = 0) -> Mark | None:
        """The mark where it covers no other, up to `leeway` to a side. None if there is no room.

        The axes must have their limits.
        """
        to_points, scale = self.axes.transData.transform, 72 / self.figure.dpi
        (x, y), (further, _) = to_points([(mark.x, mark.y or 0), (mark.x + 1, 0)]) * scale
        step, unit = MARK_SIZE + 1, further - x
        most = int(leeway * unit / (step / 2))
        for shift in sorted((n * step / 2 for n in range(-most, most + 1)), key=abs):
            if all(math.dist((x + shift, y), other) >= step - 0.01 for other in self._taken):
                self._taken.append((x + shift, y))
                return mark._replace(x=mark.x + shift / unit)
        return None

    def key(self, name: str, colour: str, shape: str) -> None:
        """Add a line to the legend. That is text below the chart, so that a long name wraps."""
        self._keys.append(_KEY.format(_VARIABLES[colour], _GLYPHS[shape], visible(name)))

    def _finish(self, drawn: str, title: str) -> None:
        def anchor(match: re.Match[str]) -> str:
            link, says = self._targets[int(match[1])]
            # A table has the same links, so a keyboard need not pass through every mark.
            href = f' href="#{escape(link)}" tabindex="-1"' if link else ""
            return f"<a{href}><title>{escape(says)}</title>"

        body = _OWN_NAMES.sub("", drawn[drawn.index("<svg") :])
        body = _LINK.sub(anchor, _COLOUR.sub(lambda colour: _VARIABLES[colour[0]], body))
        self.svg = Markup(
            body.replace("<svg", f'<svg role="group" aria-label="{escape(title)}"', 1)
        )
        if self._keys:
            self.svg += Markup('<ul class="legend">{}</ul>').format(Markup().join(self._keys))


@contextmanager
def canvas(
    title: str, height: float, margins: Mapping[str, float] | None = None
) -> Iterator[Canvas]:
    """A figure with one pair of axes.

    Sizes are in points. Margins are fixed, since fitting them would draw everything twice.
    """
    room = {"left": 46, "right": 10, "top": 10, "bottom": 42, **(margins or {})}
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


def labels(names: Iterable[str], most: int) -> list[str]:
    """Names of at most so many characters. Where cutting makes two alike, all get a number."""
    whole = list(map(visible, names))
    cut = [_without_middle(name, most) for name in whole]
    if len(set(cut)) == len(cut):
        return cut
    return [_without_middle(f"{number}. {name}", most) for number, name in enumerate(whole, 1)]


def _without_middle(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: (most - 1) // 2]}\N{HORIZONTAL ELLIPSIS}{text[-(most // 2) :]}"


def name_rows(axes: Axes, names: Sequence[str], most: int) -> None:
    """Name the rows of a chart, from the top down."""
    axes.set_yticks(range(len(names)), labels(names, most), fontsize=10)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, pad=8)
    axes.spines["left"].set_visible(False)
