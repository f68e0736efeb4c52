"""A report as plain data: headings, text, tables, charts and links, with no markup.

Any string here may be an agent's or a repository's. Each renderer makes it harmless in its format.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

Tone = Literal["plain", "strong", "muted", "warning", "good", "bad", "marked"]


@dataclass(frozen=True)
class Text:
    """A paragraph, or a piece of a table's cell. `link` is the id of a section of evidence.

    `url` is an address on the web that we built ourselves.
    """

    text: str
    tone: Tone = "plain"
    link: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Lines that stand as they are, such as a diff. A command to copy never `wraps`."""

    lines: Sequence[Text]
    wraps: bool = True


@dataclass(frozen=True)
class Column:
    """A table's column. `joiner` stands between the pieces of one cell.

    One that `is_prose` has our own sentences, in which backticks mark code.
    """

    title: str
    is_right: bool = False
    wraps: bool = True
    joiner: str = " "
    is_prose: bool = False


@dataclass(frozen=True)
class Table:
    """Rows of cells, each made of pieces of text. `gap` is the spaces between two columns."""

    columns: Sequence[Column]
    gap: int = 1
    rows: list[list[Sequence[Text]]] = field(default_factory=list)

    @classmethod
    def of(cls, left: Iterable[str] = (), right: Iterable[str] = ()) -> "Table":
        """An empty table, with columns that are aligned left and then some aligned right."""
        return cls([*map(Column, left), *(Column(title, is_right=True) for title in right)])

    @property
    def has_titles(self) -> bool:
        return any(column.title for column in self.columns)

    def add_row(self, *cells: str | Text | Sequence[Text]) -> None:
        """Add a row. Cells that are not given are empty."""
        texts = (Text(cell) if isinstance(cell, str) else cell for cell in cells)
        row = [[cell] if isinstance(cell, Text) else cell for cell in texts]
        self.rows.append([*row, *[()] * (len(self.columns) - len(row))])


@dataclass(frozen=True)
class Listing:
    """A text that someone else wrote, to be shown in at most so many bytes.

    The lines that are `marked` count from 1.
    """

    title: str
    text: str
    most_bytes: int
    is_diff: bool = False
    is_open: bool = False
    marked: Collection[int] = ()


@dataclass(frozen=True)
class Chart:
    """What every kind of chart in `charts` has. `table` gives its figures as text."""

    title: str
    table: Table | None


@dataclass(frozen=True)
class ChartRow:
    """Charts that stand side by side."""

    charts: Sequence[Chart]


@dataclass(frozen=True)
class Section:
    """Blocks under a heading, or only set apart if there is no title. Links lead to its `id`.

    One that `is_folded` is detail: a page opens it on a click, and a terminal with --details. One
    of evidence leads to its `neighbours`, and is on paper only if it `is_printed`.
    """

    title: str
    blocks: Sequence["Block"]
    id: str | None = None
    is_folded: bool = False
    neighbours: Sequence[Text] = ()
    is_printed: bool = False


Block = Text | Bullets | Code | Table | Listing | ChartRow | Section


@dataclass(frozen=True)
class Header:
    """What a report says first: its answer, and one sentence on the `certainty` of that.

    Each of the `tiles` is a figure and its meaning.
    """

    subject: str
    answer: str
    details: Sequence[str] = ()
    warnings: Sequence[str] = ()
    tiles: Sequence[tuple[str, str]] = ()
    certainty: str = ""


@dataclass(frozen=True)
class Document:
    """A whole report. Tiles, charts and `evidence` show only on a page, which has links.

    What to do `next` shows only in a terminal.
    """

    blocks: Sequence[Block]
    header: Header | None = None
    evidence: Iterable[Section] = ()
    next: Sequence[Block] = ()

    @property
    def as_text(self) -> list[Block]:
        """Its blocks for a format that has only text, with the header as paragraphs."""
        if (header := self.header) is None:
            return list(self.blocks)
        subject = [Text(header.subject, "muted")] if header.subject else []
        certainty = [Text(header.certainty)] if header.certainty else []
        opening = [*subject, Text(header.answer, "strong"), *certainty, *warnings(header.warnings)]
        return [*opening, *map(Text, header.details), *self.blocks]


def command(*lines: str) -> Code:
    """Lines for the reader to copy."""
    return Code(list(map(Text, lines)), wraps=False)


def details(*blocks: Block, title: str = "") -> Section:
    return Section(title, blocks, is_folded=True)


def diff(text: str, most: int | None = None, marked: Collection[int] = ()) -> Code:
    """A diff's first so many lines, with additions and removals in their own tones."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    tones: dict[str, Tone] = {"+": "good", "-": "bad"}
    shown = [
        Text(line.expandtabs(4), "marked" if number in marked else tones.get(line[:1], "muted"))
        for number, line in enumerate(lines[:most], 1)
    ]
    cut = len(lines) - len(shown)
    notice = Text(f"[Cut after {most} lines; see --evidence]", "muted")
    return Code([*shown, notice] if cut else shown)


def warnings(lines: Iterable[str]) -> list[Text]:
    return [Text(f"Warning: {line}", "warning") for line in lines]


def in_sequence(sections: Sequence[Section], noun: str, *more: Text) -> Iterator[Section]:
    """The sections, each with links to the previous and the next, and to `more`."""
    ids = [None, *(each.id for each in sections), None]
    for section, before, after in zip(sections, ids, ids[2:], strict=False):
        steps = [Text(f"Previous {noun}", link=before), Text(f"Next {noun}", link=after)]
        yield replace(section, neighbours=[*(each for each in steps if each.link), *more])
