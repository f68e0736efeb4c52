"""Pieces shared by everything that is shown in a terminal."""

from collections.abc import Iterable

from rich import box
from rich.table import Table
from rich.text import Text

from metrics.stats.estimates import Estimate

UNKNOWN = "-"
HEADING = "bold underline"
SOUND = (
    "Code is sound unless it is in a function with complexity above 10, in a clone, or in a "
    "wasteful pattern by Longwatch's own rules. Other code is worn."
)


def plain(text: str, style: str = "") -> Text:
    """Text that an agent or a repository may have written: no markup, no escape sequences."""
    return Text("".join(c if c.isprintable() else ascii(c)[1:-1] for c in text), style)


def diff_lines(diff: str, most: int | None = None) -> list[Text]:
    lines = diff.replace("\r\n", "\n").removesuffix("\n").split("\n")
    colours = {"+": "green", "-": "red"}
    shown = [
        plain(f"  {line.expandtabs(4)}", colours.get(line[:1], "dim")) for line in lines[:most]
    ]
    cut = len(lines) - len(shown)
    return [*shown, plain(f"  [{cut} more lines; see --evidence]", "dim")] if cut else shown


def figure(value: float | None, form: str) -> str:
    return UNKNOWN if value is None else format(value, form)


def percent(share: float | None) -> str:
    """Rounded, but never to all or nothing."""
    if share is None or share in (0, 1):
        return figure(share, ".0%")
    return format(min(max(share, 0.01), 0.99), ".0%")


def points(share: Estimate) -> str:
    """A change in a share, in percentage points."""
    return interval(share.scaled(100), "+.1f", " points")


def interval(value: Estimate, form: str, unit: str = "") -> str:
    if value.estimate is None:
        return UNKNOWN
    bounds = (
        "no interval" if value.low is None else f"95%: {value.low:{form}} to {value.high:{form}}"
    )
    return f"{value.estimate:{form}}{unit} ({bounds})"


def heading(title: str) -> tuple[str, Text]:
    return "", plain(title, HEADING)


def command(line: str) -> Text:
    """To be copied, so it stays on one line."""
    text = plain(f"  {line}")
    text.no_wrap = True
    return text


def new_table(left: Iterable[str | Text] = (), right: Iterable[str | Text] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 0))
    for header in left:
        table.add_column(header, overflow="fold")
    for header in right:
        table.add_column(header, justify="right", overflow="fold")
    return table
