"""A measurement of one codebase."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from metrics import Measurement
from metrics.source.results import Figures
from metrics.wording import counted
from runner.reports.document import Block, Column, Document, Table, Text
from runner.reports.figures import figure, percent
from runner.reports.view import Rows, View, listed
from runner.reports.views.unread import other_languages_note, unparsed_note


def measure_view(result: Measurement, *, findings: bool) -> View:
    tables: dict[str, Rows] = {"figures": lambda data: [data], "findings": listed("findings")}
    return View(lambda: asdict(result), tables, lambda: Document(list(_blocks(result, findings))))


def language_table(languages: dict[str, Figures]) -> Iterator[Block]:
    if languages.keys() <= {"python"}:
        return
    table = Table.of(["language"], ["files", "lines", "erosion", "eroded mass", "cloned lines"])
    for name, each in languages.items():
        sizes = str(each.files), str(each.sloc)
        erosion = figure(each.erosion, ".3f"), f"{each.eroded_mass:.0f}"
        table.add_row(name, *sizes, *erosion, str(each.clone_lines))
    yield from (table, Text("Outside Python, verbosity counts only clones.", "muted"))


def _blocks(result: Measurement, findings: bool) -> Iterator[Block]:
    for finding in result.findings if findings else ():
        yield Text(f"{finding.path}:{finding.line}: {finding.rule}: {finding.reason}")
    yield Text(f"Profile: {result.profile}. Verbosity uses Longwatch's own rules.", "strong")
    yield _figures(result)
    yield from language_table(result.languages)
    yield from _set_aside(result)
    yield from _not_measured(result)


def _figures(result: Measurement) -> Table:
    tests = f", and {result.test_sloc} lines of tests apart" if result.test_sloc else ""
    mass = f"{result.eroded_mass:.0f} of {result.mass:.0f} mass is above complexity 10"
    lines = f"{result.clone_lines} lines in clones, {result.pattern_lines} in wasteful patterns"
    worn = f"{result.worn_lines} lines are eroded or verbose"
    table = Table([Column(""), Column("", is_right=True), Column("")], gap=2)
    table.add_row("source lines", str(result.sloc), f"in {counted(result.files, 'file')}{tests}")
    table.add_row("sound share", figure(result.sound_share, ".3f"), worn)
    table.add_row("erosion", figure(result.erosion, ".3f"), mass)
    table.add_row("cognitive erosion", figure(result.cognitive_erosion, ".3f"), "")
    table.add_row("verbosity", figure(result.verbosity, ".3f"), lines)
    if peer := result.scb_check:
        table.add_row("", figure(peer.verbosity, ".3f"), f"by scb-check {peer.version}'s rules")
    index = figure(result.maintainability, ".1f")
    table.add_row("maintainability", index, "of 100; higher is better")
    return table


def _set_aside(result: Measurement) -> Iterator[Block]:
    for kind, files in Counter(file.kind for file in result.set_aside).items():
        own = [file for file in result.set_aside if file.kind == kind]
        largest = max(own, key=lambda file: file.lines).path
        lines = counted(sum(file.lines for file in own), "line")
        yield Text(f"Set aside as {kind}: {lines} in {counted(files, 'file')}, such as {largest}")


def _not_measured(result: Measurement) -> Iterator[Block]:
    for file in result.skipped:
        share = f" ({percent(file.share)} of the {'tests' if file.is_test else 'source'})"
        yield Text(f"Not measured: {file.path}: {file.reason}{share * bool(file.share)}", "warning")
    for note in (*unparsed_note(result.unparsed), *other_languages_note(result.other_languages)):
        yield Text(note, "warning")
    if result.scb_check and result.scb_check.reason:
        yield Text(f"Not measured: {result.scb_check.reason}", "warning")
    if not result.sloc:
        yield Text("There is no source to measure.", "warning")
