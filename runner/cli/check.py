"""The `check` command."""

from typing import Any

import click

from runner import defaults
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output
from runner.errors import require_git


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
def check(output: Output, **given: Any) -> None:
    """Audit trajectories, and exit 1 on a fault."""
    require_git()
    from runner.cli.live import live_progress
    from runner.reports.views.check import check_view
    from runner.validation import checking

    with live_progress("gradings") as progress:
        report = checking.check(checking.CheckRequest.of(**given), progress)
    output.emit(check_view(report))
    finish(complete=report.complete, missed_a_bar=any(each.faults for each in report.trajectories))
