"""Several runs of one trajectory, side by side, as bars by checkpoint."""

from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from runner.reports.model import Report
from runner.reports.terminal import percent, plain

_BAR_WIDTH = 16
_CURVES = {
    "strict_pass_rate": ("Hidden tests that pass", "green"),
    "erosion": ("Erosion: the share of code mass in overly complex functions", "red"),
    "verbosity": ("Verbosity: the share of lines that are cloned or wasteful", "yellow"),
}


def curves(reports: Mapping[str, Report], *, ascii_only: bool) -> Iterator[RenderableType]:
    for field, (title, colour) in _CURVES.items():
        table = Table(box=None, pad_edge=False)
        table.add_column("#")
        for name in reports:
            table.add_column(name, width=_BAR_WIDTH + 5)
        for rows in zip(*(report.checkpoints for report in reports.values()), strict=True):
            bars = [_bar(getattr(row, field), colour, ascii_only) for row in rows]
            table.add_row(str(rows[0].checkpoint), *bars)
        yield from ("", plain(title, "bold"), table)


def _bar(share: float | None, colour: str, ascii_only: bool) -> Text:
    blocks = ("#" if ascii_only else "\N{FULL BLOCK}") * round((share or 0) * _BAR_WIDTH)
    return Text.assemble(f"{percent(share):>4} ", (blocks, colour))
