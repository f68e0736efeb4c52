"""The `new` command."""

import shlex
from pathlib import Path

import click

from runner.cli import options
from runner.cli.output import show
from runner.reports.document import Text, command
from runner.reports.render.escaping import visible


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.option(
    "--from",
    "starter",
    type=options.PATH,
    metavar="REPO",
    help="Start from this code and its suite.",
)
def new(folder: Path, starter: Path | None) -> None:
    """Write a trajectory that works, to turn into your own."""
    from trajectories.scaffolding import scaffold

    for name in scaffold(folder, starter):
        click.echo(f"Warning: the starter lacks {visible(name)}, which is no plain file.", err=True)
    show(
        Text(f"Wrote {folder}. Edit its specs, tests and solutions, then run:"),
        command(f"longwatch check {shlex.quote(str(folder))}"),
    )
