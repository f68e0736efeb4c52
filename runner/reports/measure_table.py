"""A measurement for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table

from metrics import Measurement
from runner.reports.terminal import figure, plain


def measure_table(result: Measurement, *, findings: bool) -> Iterator[RenderableType]:
    if findings:
        for finding in result.findings:
            yield plain(f"{finding.path}:{finding.line}: {finding.rule}: {finding.reason}")
    tests = f", and {result.test_sloc} lines of tests apart" if result.test_sloc else ""
    mass = f"{result.eroded_mass:.0f} of {result.mass:.0f} mass is in functions above complexity 10"
    lines = f"{result.clone_lines} lines in clones, {result.pattern_lines} in wasteful patterns"
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "left"):
        table.add_column(justify=justify)
    table.add_row("source lines", str(result.sloc), f"in {result.files} files{tests}")
    table.add_row("erosion", figure(result.erosion, ".3f"), mass)
    table.add_row("cognitive erosion", figure(result.cognitive_erosion, ".3f"), "")
    table.add_row("verbosity", figure(result.verbosity, ".3f"), lines)
    table.add_row(
        "maintainability", figure(result.maintainability, ".1f"), "of 100; higher is better"
    )
    yield plain(f"Profile: {result.profile}. Verbosity uses Longwatch's own rules.", "bold")
    yield table
    for file in result.skipped:
        yield plain(f"Not measured: {file.path}: {file.reason}", "yellow")
    if not result.sloc:
        yield plain("There is no Python source to measure.", "yellow")
