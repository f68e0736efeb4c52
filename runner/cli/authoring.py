"""The commands for those who write a trajectory: new and check."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from runner import defaults
from runner.cli import options
from runner.cli.exits import finish, require_git

if TYPE_CHECKING:
    from runner.cli.output import Output


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.option(
    "--from", "starter", type=options.PATH, metavar="REPO", help="Copy this as the starter code."
)
def new(folder: Path, starter: Path | None) -> None:
    """Write a small trajectory that works, to turn into your own."""
    from runner.cli.output import remark, show
    from runner.reports.terminal import command, plain
    from trajectories.scaffolding import scaffold

    left_out = scaffold(folder, starter)
    remark(
        plain(f"Warning: the starter lacks {name}, which is no plain file.") for name in left_out
    )
    check_it = f"longwatch check {shlex.quote(str(folder))}"
    show(
        [
            plain(f"Wrote {folder}. Edit its specs, tests and solutions, then run:"),
            command(check_it),
        ]
    )


@click.command(context_settings={"show_default": True})
@click.argument("trajectories", nargs=-1, required=True, metavar="TRAJECTORY...")
@options.checkpoints
@click.option(
    "--mutants",
    type=options.POSITIVE,
    is_flag=False,
    flag_value=str(defaults.MUTANTS),
    metavar="[N]",
    help=f"Try so many mutants of the last reference, or {defaults.MUTANTS}.",
)
@click.option(
    "--min-stopped",
    type=options.SHARE,
    default=defaults.MIN_STOPPED,
    metavar="SHARE",
    help="The tests must stop this share of the mutants.",
)
@click.option(
    "--max-noise",
    type=options.SHARE,
    default=defaults.MAX_NOISE,
    metavar="SHARE",
    help="The null and spam agents must pass less than this.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="For the needles and the mutants.")
@options.cores
@options.sandbox
@options.output
def check(output: "Output", **given: Any) -> None:
    """Audit trajectories, and exit 1 on a fault."""
    require_git()
    from runner.checks import checking
    from runner.cli.live import live_progress
    from runner.reports.check_table import check_view

    with live_progress("gradings") as progress:
        report = checking.check(checking.CheckRequest(**given), progress)
    output.emit(check_view(report))
    finish(complete=report.complete, missed_a_bar=any(each.faults for each in report.trajectories))
