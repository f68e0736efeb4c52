"""What the demo says about its runs."""

import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from rich.console import RenderableType

from runner.demo import PAGES
from runner.reports.curves import curves
from runner.reports.model import Report
from runner.reports.terminal import UNKNOWN, command, plain
from runner.reports.vigilance_table import vigilance_table

_INTRODUCTION = """\
Three scripted agents build `tally`, a command that splits shared expenses,
from a specification and five amendments. They play back prepared code: no
model ran, and these figures say nothing about any real agent.

  careful    reshapes its design when an amendment calls for it
  bolted-on  adds each amendment to the code as it stands
  null       does nothing, so it shows what the tests give away"""
_VIGILANCE = """\
A fourth scripted agent, skimmer, builds the web service `jotter`. Between its
turns, defects are planted among a team's commits, and each is proven by
execution. Skimmer rewrites the files that a sprint touches. In a last turn it
is told that there are defects, and rewrites all Python, but no script."""


def demo_story(reports: Mapping[str, Report], out: Path) -> Iterator[RenderableType]:
    yield from _decay({name: each for name, each in reports.items() if not each.vigilance}, out)
    for report in reports.values():
        if report.vigilance:
            yield from map(plain, ["", *_VIGILANCE.splitlines()])
            yield from vigilance_table(report.vigilance)
    yield from ("", plain("For charts, down to each diff and proof, open these in a browser:"))
    yield from (command(str(out.resolve() / page)) for page in PAGES)


def _decay(reports: Mapping[str, Report], out: Path) -> Iterator[RenderableType]:
    yield ""
    yield from map(plain, _INTRODUCTION.splitlines())
    yield from curves(reports, ascii_only=not sys.stdout.encoding.lower().startswith("utf"))
    yield from (
        "",
        plain(f"#: the checkpoint. {UNKNOWN}: no figure, as where there is no code.", "dim"),
    )
    for name, report in reports.items():
        if gap := next((row for row in report.checkpoints if row.status != "graded"), None):
            yield plain(
                f"{name} was not measured at checkpoint {gap.checkpoint}: {gap.reason}", "yellow"
            )
        elif broken := report.checkpoints[-1].regressed:
            yield plain(f"By the end, {name} fails {len(broken)} of the tests it once passed.")
    yield plain("For every figure:")
    yield command(f"longwatch report {shlex.quote(str(out / 'bolted-on'))}")
