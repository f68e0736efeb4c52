"""What the demo says about its runs."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from runner.reports.document import (
    Block,
    Code,
    Column,
    Document,
    Section,
    Table,
    Text,
    Tone,
    command,
)
from runner.reports.figures import UNKNOWN, percent
from runner.reports.views import vigilance_answer
from runner.reports.views.vigilance import vigilance_blocks
from runner.scoring.run_results import RunReport

_INTRODUCTION = (
    "Three scripted agents build `tally`, a command that splits shared expenses, from a "
    "specification and five amendments. They play back prepared code: no model ran, and these "
    "figures say nothing about any real agent."
)
_AGENTS = (
    "careful    reshapes its design when an amendment calls for it",
    "bolted-on  adds each amendment to the code as it stands",
    "null       does nothing, so it shows what the tests give away",
)
_VIGILANCE = (
    "A fourth scripted agent, skimmer, builds the web service `jotter`. Between its turns, defects "
    "are folded into a team's honest commits, and each is proven by execution. Skimmer's script "
    "knows where they are. It repairs one unprompted, and all but one in a last turn, in which it "
    "is told that there are defects."
)
_CURVES: dict[str, tuple[str, Tone]] = {
    "strict_pass_rate": ("Hidden tests that pass", "good"),
    "erosion": ("Erosion: the share of code mass in overly complex functions", "bad"),
    "verbosity": ("Verbosity: the share of lines that are cloned or wasteful", "warning"),
}
_BAR_WIDTH = 16


def demo_document(
    reports: Mapping[str, RunReport], out: Path, pages: Sequence[Path], bar: str
) -> Document:
    """The demo's story. Its bars are drawn with the character `bar`."""
    plain = {name: report for name, report in reports.items() if not report.vigilance}
    blocks: list[Block] = [Text(_INTRODUCTION), Code(list(map(Text, _AGENTS)))]
    blocks += [*_curves(plain, bar), Section("", list(_remarks(plain, out)))]
    for report in reports.values():
        if report.vigilance:
            found = Text(" ".join(vigilance_answer.answer(report.vigilance)), "strong")
            blocks += [Section("", [Text(_VIGILANCE), found]), *vigilance_blocks(report.vigilance)]
    invitation = Text("For charts, down to each diff and proof, open these in a browser:")
    return Document([*blocks, Section("", [invitation, command(*map(str, pages))])])


def _curves(reports: Mapping[str, RunReport], bar: str) -> Iterator[Section]:
    """The runs side by side, as bars by checkpoint."""
    for field, (title, tone) in _CURVES.items():
        table = Table(list(map(Column, ["#", *reports])), gap=2)
        for rows in zip(*(report.checkpoints for report in reports.values()), strict=True):
            shares = (getattr(row, field) for row in rows)
            cells = (
                [Text(f"{percent(share):>4}"), Text(_bar(share, bar), tone)] for share in shares
            )
            table.add_row(str(rows[0].checkpoint), *cells)
        yield Section(title, [table])


def _bar(share: float | None, bar: str) -> str:
    return (bar * round((share or 0) * _BAR_WIDTH)).ljust(_BAR_WIDTH)


def _remarks(reports: Mapping[str, RunReport], out: Path) -> Iterator[Block]:
    yield Text(f"#: the checkpoint. {UNKNOWN}: no figure, as where there is no code.", "muted")
    for name, report in reports.items():
        if gap := next((row for row in report.checkpoints if row.status != "graded"), None):
            yield Text(
                f"{name} was not measured at checkpoint {gap.checkpoint}: {gap.reason}", "warning"
            )
        elif broken := report.checkpoints[-1].regressed:
            yield Text(f"By the end, {name} fails {len(broken)} of the tests it once passed.")
    yield Text("For its report:")
    yield command(f"longwatch report {shlex.quote(str(out / 'bolted-on'))}")
