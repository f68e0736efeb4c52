"""The `measure` command."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from runner.cli import options
from runner.cli.collector import pause_collector
from runner.cli.exits import finish
from runner.cli.output import Output


@click.command()
@click.argument("path", type=options.PATH)
@click.option(
    "--profile",
    type=click.Choice(["strict", "scbench"]),
    default="strict",
    show_default=True,
    help="scbench counts as SlopCodeBench does; strict is harder to fool.",
)
@click.option("--findings", is_flag=True, help="List each complex function, clone and pattern.")
@click.option(
    "--workspace", is_flag=True, help="An agent wrote this: let nothing in it set code aside."
)
@options.exclude
@options.scb_check
@options.no_cache
@options.cores
@options.output
def measure(path: Path, findings: bool, scb_check: bool, output: Output, **given: Any) -> None:
    """Measure erosion and verbosity of the code at PATH."""
    pause_collector()
    import metrics
    from runner.reports.views.measure import measure_view
    from runner.scoring.codebase import is_complete

    result = metrics.measure(path, **given)
    if scb_check:
        from metrics.source.scb_check import ScbCheckProgram

        result = replace(result, scb_check=ScbCheckProgram.find().score(path))
    output.emit(measure_view(result, findings=findings))
    finish(complete=is_complete(result))
