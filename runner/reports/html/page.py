"""What a page is made of, and its rendering. The template escapes all but the charts."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from markupsafe import Markup
from rich.console import RenderableType
from rich.table import Table

from runner.reports.blocks import Grid, Words, blocks, grid_of

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# Controls, and the marks that would make text read in another order than it runs.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Chart:
    title: str
    svg: Markup
    grid: Grid | None = None

    @classmethod
    def of(cls, title: str, svg: Markup, table: Table) -> "Chart":
        return cls(title, svg, grid_of(table))


@dataclass(frozen=True)
class Listing:
    """Text as someone else wrote it."""

    title: str
    text: str
    is_diff: bool = False
    is_open: bool = False

    @classmethod
    def cut(cls, title: str, text: str, most_bytes: int, **options: bool) -> "Listing":
        """`most_bytes` counts the text as it stands in the file."""
        kept = _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text[:most_bytes])
        markup = len("<ins></ins>") * options.get("is_diff", False)
        size = len(html.escape(kept).encode()) + markup * kept.count("\n")
        if size > most_bytes or len(text) > most_bytes:
            kept = kept[: len(kept) * most_bytes // max(size, most_bytes)]
            kept += "\n[Cut here for length. The run's folder has all of it.]"
        return cls(title, kept, **options)


@dataclass(frozen=True)
class Section:
    """One with an `id` is evidence, and shows only once a link leads to it."""

    title: str
    parts: Sequence["Part"]
    id: str | None = None
    is_folded: bool = False


Part = Words | Grid | Listing | list[Chart] | Section


def text(*parts: RenderableType) -> list[Words | Grid]:
    return list(blocks(parts))


@dataclass(frozen=True)
class Page:
    """`tiles` are (figure, what it is). `labels` warn of what the figures are not."""

    subject: str
    answer: str
    details: Iterable[str]
    labels: Sequence[str] = ()
    tiles: Sequence[tuple[str, str]] = ()
    sections: Sequence[Section] = ()
    evidence: Sequence[Section] = field(default_factory=list)

    def render(self) -> str:
        verdict, stop, rest = self.answer.partition(". ")
        template = _TEMPLATES.get_template("page.html.jinja")
        page = template.render(page=self, verdict=verdict + stop.strip(), rest=rest)
        return _UNSEEN.sub("\N{REPLACEMENT CHARACTER}", page)


def plain_page(parts: Iterable[RenderableType]) -> Page:
    """For a result that has no charts."""
    return Page("result", "Result", (), sections=[Section("", text(*parts))])
