"""The `mine` command."""

from pathlib import Path
from typing import Any

import click

from runner import api, defaults
from runner.cli import options
from runner.cli.output import Output


@click.command(context_settings={"show_default": True})
@click.argument("repository", type=options.PATH, metavar="REPO")
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="Where they go.")
@click.option("--range", default="HEAD", metavar="BASE..TIP", help="The commits to mine.")
@options.subfolder
@click.option(
    "--trajectories",
    type=options.POSITIVE,
    default=defaults.MINED_TRAJECTORIES,
    metavar="N",
    help="Stop when there are so many.",
)
@click.option(
    "--amendments",
    type=options.POSITIVE,
    default=defaults.AMENDMENTS,
    metavar="N",
    help="For each trajectory.",
)
@click.option(
    "--size",
    type=options.POSITIVE,
    metavar="LINES",
    help=f"Changed source lines in an amendment. [default: {defaults.SIZE}, or less for a short "
    "history]",
)
@click.option("--setup", metavar="COMMAND", help="A shell line that prepares the tests.")
@click.option(
    "--test", metavar="COMMAND", help="A shell line that runs them, and writes JUnit XML."
)
@options.cores
@options.sandbox
@options.output
def mine(repository: Path, out: Path, output: Output, **given: Any) -> None:
    """Turn the git history of REPO into trajectories that its own tests grade.

    REPO is never changed. Repeat the command to resume, or to add more. Trajectories that are
    finished stay as they are, with your edits.
    """
    from runner.cli.live import live_progress
    from runner.reports.views.mine import mine_view

    with live_progress("test runs"):
        report = api.mine(repository, out=out, **given)
    output.emit(mine_view(report, out))
