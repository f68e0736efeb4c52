"""A measurement for the terminal."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from rich.console import RenderableType
from rich.table import Table

from metrics import Measurement
from metrics.source.languages import BY_SUFFIX, PYTHON
from metrics.source.results import Figures
from metrics.source.roles import suffix_of
from runner.reports.terminal import figure, new_table, percent, plain
from runner.reports.view import Rows, View, listed

# Many a template is named like JavaScript, and is not.
_TOLERATED_SHARE = 0.01


def measure_view(result: Measurement, *, findings: bool) -> View:
    tables: dict[str, Rows] = {"figures": lambda data: [data], "findings": listed("findings")}
    return View(lambda: asdict(result), tables, lambda: _text(result, findings))


def is_complete(result: Measurement) -> bool:
    is_python = [BY_SUFFIX.get(suffix_of(file.path), PYTHON) is PYTHON for file in result.skipped]
    shares = [1 if file.share is None else file.share for file in result.skipped]
    has_asked_in_vain = result.scb_check is not None and result.scb_check.reason is not None
    is_read = not any(is_python) and sum(shares) <= _TOLERATED_SHARE
    return result.sloc > 0 and is_read and not has_asked_in_vain


def language_table(languages: dict[str, Figures]) -> Iterator[RenderableType]:
    if languages.keys() <= {"python"}:
        return
    table = new_table(["language"], ["files", "lines", "erosion", "eroded mass", "cloned lines"])
    for name, each in languages.items():
        sizes = str(each.files), str(each.sloc)
        erosion = figure(each.erosion, ".3f"), f"{each.eroded_mass:.0f}"
        table.add_row(name, *sizes, *erosion, str(each.clone_lines))
    yield from ("", table, plain("Outside Python, verbosity counts only clones.", "dim"))


def _text(result: Measurement, findings: bool) -> Iterator[RenderableType]:
    for finding in result.findings if findings else ():
        yield plain(f"{finding.path}:{finding.line}: {finding.rule}: {finding.reason}")
    yield plain(f"Profile: {result.profile}. Verbosity uses Longwatch's own rules.", "bold")
    yield _figures(result)
    yield from language_table(result.languages)
    yield from _set_aside(result)
    yield from _not_measured(result)


def _figures(result: Measurement) -> Table:
    tests = f", and {result.test_sloc} lines of tests apart" if result.test_sloc else ""
    mass = f"{result.eroded_mass:.0f} of {result.mass:.0f} mass is above complexity 10"
    lines = f"{result.clone_lines} lines in clones, {result.pattern_lines} in wasteful patterns"
    worn = f"{result.worn_lines} lines are eroded or verbose"
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "left"):
        table.add_column(justify=justify)
    table.add_row("source lines", str(result.sloc), f"in {result.files} files{tests}")
    table.add_row("sound share", figure(result.sound_share, ".3f"), worn)
    table.add_row("erosion", figure(result.erosion, ".3f"), mass)
    table.add_row("cognitive erosion", figure(result.cognitive_erosion, ".3f"), "")
    table.add_row("verbosity", figure(result.verbosity, ".3f"), lines)
    if peer := result.scb_check:
        table.add_row("", figure(peer.verbosity, ".3f"), f"by scb-check {peer.version}'s rules")
    index = figure(result.maintainability, ".1f")
    table.add_row("maintainability", index, "of 100; higher is better")
    return table


def _set_aside(result: Measurement) -> Iterator[RenderableType]:
    for kind, files in Counter(file.kind for file in result.set_aside).items():
        own = [file for file in result.set_aside if file.kind == kind]
        largest = max(own, key=lambda file: file.lines).path
        lines = sum(file.lines for file in own)
        yield plain(f"Set aside as {kind}: {lines} lines in {files} files, such as {largest}")


def _not_measured(result: Measurement) -> Iterator[RenderableType]:
    for file in result.skipped:
        share = f" ({percent(file.share)} of the {'tests' if file.is_test else 'source'})"
        yield plain(f"Not measured: {file.path}: {file.reason}{share * bool(file.share)}", "yellow")
    if result.scb_check and result.scb_check.reason:
        yield plain(f"Not measured: {result.scb_check.reason}", "yellow")
    if not result.sloc:
        yield plain("There is no source to measure.", "yellow")
