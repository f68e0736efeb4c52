"""The `history` command."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from runner import api, defaults
from runner.cli import options
from runner.cli.collector import pause_collector
from runner.cli.exits import finish
from runner.cli.output import Output


@click.command()
@click.argument("repository", type=options.PATH, metavar="REPO")
@click.option("--range", default="HEAD", metavar="[BASE..]TIP", help="Which commits.")
@options.subfolder
@options.exclude
@click.option("--all-commits", is_flag=True, help="Measure the commits of merged branches too.")
@click.option(
    "--sample", type=click.Choice(["tag", "month"]), help="Only tagged commits, or a month's last."
)
@click.option(
    "--split-at",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Set the commits before this day beside the later ones.",
)
@click.option(
    "--split-by",
    metavar="REGEX",
    help="Set the commits with such an author or co-author beside the others.",
)
@click.option(
    "--rework-days",
    type=options.AMOUNT,
    default=defaults.REWORK_DAYS,
    show_default=True,
    metavar="N",
    help="A line that is replaced this soon is early rework.",
)
@click.option(
    "--cost-per-line",
    type=options.AMOUNT,
    metavar="MONEY",
    help="What you assume a worn line costs.",
)
@options.share
@options.no_cache
@options.cores
@options.details
@options.output
def history(repository: Path, split_at: datetime | None, output: Output, **given: Any) -> None:
    """Show whether a git repository is wearing out, since when, and where."""
    pause_collector()
    from metrics.history.walking import HistoryRequest
    from runner.reports.views.history_page import history_view

    result = api.history(repository, split_at=split_at.date() if split_at else None, **given)
    # A page goes back to the repository for code, and must read it in the same way.
    reading = {name: given[name] for name in ("exclude", "cache", "jobs")}
    request = HistoryRequest(repository, folder=given["path"], **reading)
    output.emit(history_view(result, None if given["share"] else request))
    finish(complete=result.complete)
