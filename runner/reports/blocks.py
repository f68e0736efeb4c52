"""What the terminal shows, as plain paragraphs and tables from which other formats are made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from runner.reports.terminal import HEADING


@dataclass(frozen=True)
class Words:
    """`tone` is its style in a terminal, and `link` the id of some evidence."""

    text: str
    tone: str = ""
    link: str | None = None


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    is_right: Sequence[bool]
    rows: Sequence[Sequence[Words]]


def linked(text: str, evidence: str) -> Text:
    return Text(text, f"link #{evidence}")


def blocks(parts: Iterable[RenderableType]) -> Iterator[Words | Grid]:
    for part in parts:
        if isinstance(part, Table):
            yield grid_of(part)
        elif (words := _words(part)).text:
            yield words


def grid_of(table: Table) -> Grid:
    columns = table.columns
    return Grid(
        [_words(column.header).text for column in columns],
        [column.justify == "right" for column in columns],
        list(zip(*(map(_words, column.cells) for column in columns), strict=True)),
    )


def _words(part: RenderableType) -> Words:
    if not isinstance(part, Text):
        return Words(str(part))
    style = str(part.style)
    if style.startswith("link #"):
        return Words(part.plain, link=style.removeprefix("link #"))
    return Words(part.plain, "heading" if style == HEADING else style)
