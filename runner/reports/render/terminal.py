"""A document as a terminal's text."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

import rich.box
import rich.table
import rich.text
from rich.console import Console, RenderableType

from runner.reports.document import Block, Bullets, Code, Document, Section, Table, Text, Tone
from runner.reports.render.escaping import visible

_STYLES: dict[Tone, str] = {
    "plain": "",
    "strong": "bold",
    "muted": "dim",
    "warning": "yellow",
    "good": "green",
    "bad": "red",
    "marked": "bold reverse",
}
_WIDEST_PROSE = 100


class Terminal(Console):
    """A console that leaves a closed pipe to its caller. Rich would exit 1, as for a missed bar."""

    def on_broken_pipe(self) -> None:
        self.quiet = True
        raise BrokenPipeError


def print_document(document: Document, console: Console, *, details: bool = False) -> None:
    width = min(console.width, _WIDEST_PROSE)
    blocks = [*document.as_text, Section("", document.next)]
    parts = list(_parts(blocks if details else _unfolded(blocks), width))
    for part, before in zip(parts, ["", *parts], strict=False):
        if part != "" or before != "":
            console.print(part, soft_wrap=not isinstance(part, rich.table.Table))


def styled(text: Text) -> rich.text.Text:
    link = f" link {text.url}" if text.url else ""
    return rich.text.Text(visible(text.text), _STYLES[text.tone] + link)


def _unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if not isinstance(block, Section):
            yield block
        elif not block.is_folded:
            yield replace(block, blocks=list(_unfolded(block.blocks)))


def _parts(blocks: Iterable[Block], width: int) -> Iterator[RenderableType]:
    """What to print. An empty string is an empty line."""
    for block in blocks:
        match block:
            case Text():
                yield _wrapped(block, "", "", width)
            case Bullets():
                yield from (_wrapped(Text(item), "- ", "  ", width) for item in block.items)
            case Code():
                room = width if block.wraps else None
                yield from (_wrapped(line, "  ", "  ", room) for line in block.lines)
            case Table():
                yield from ("", _table(block))
            case Section(blocks=[_, *_]):
                yield from _section(block, width)


def _section(section: Section, width: int) -> Iterator[RenderableType]:
    yield ""
    if section.title:
        yield rich.text.Text(visible(section.title), "bold underline")
    yield from _parts(section.blocks, width)


def _wrapped(text: Text, first: str, hanging: str, width: int | None) -> rich.text.Text:
    """A paragraph that is broken only at spaces, so that a path can be copied whole."""
    line = first + visible(text.text)
    if width and len(line) > width:
        line = textwrap.fill(
            line, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
        )
    return rich.text.Text(line, _STYLES[text.tone])


def _table(table: Table) -> rich.table.Table:
    shown = rich.table.Table(
        box=rich.box.SIMPLE_HEAD,
        show_header=table.has_titles,
        show_edge=False,
        pad_edge=False,
        padding=(0, table.gap - 1, 0, 0),
    )
    for column in table.columns:
        shown.add_column(
            styled(Text(column.title)),
            justify="right" if column.is_right else "left",
            overflow="fold",
            no_wrap=not column.wraps,
        )
    for row in table.rows:
        cells = zip(table.columns, row, strict=True)
        shown.add_row(*(rich.text.Text(c.joiner).join(map(styled, cell)) for c, cell in cells))
    return shown
