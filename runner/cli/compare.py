"""The `compare` command."""

from pathlib import Path

import click

from runner import api
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output


@click.command()
@click.argument("folders", type=options.PATH, nargs=-1, metavar="RUN RUN [RUN...]")
@click.option(
    "--primary",
    metavar="METRIC",
    help="It decides. [default: strict_pass_rate, or isolated_pass_rate with a project's suite]",
)
@click.option(
    "--under-test",
    type=click.Choice(["prompt", "limits", "isolation"]),
    help="The one condition in which the runs are meant to differ.",
)
@options.share
@options.details
@options.output
def compare(
    folders: tuple[Path, ...],
    primary: str | None,
    under_test: str | None,
    share: bool,
    output: Output,
) -> None:
    """Say whether stored runs differ, and by how much."""
    if len(folders) < 2:
        raise click.UsageError("Name two runs or more. For a plan's folder, use `report`.")
    from runner.reports.views.stored import comparison_view

    comparison = api.compare(*folders, primary=primary, under_test=under_test, share=share)
    output.emit(comparison_view(comparison, folders, share=share))
    finish(complete=comparison.complete)
