"""The `regrade` command."""

from typing import Any

import click

from runner import api
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output
from runner.errors import require_git


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=options.PATH, metavar="RUN")
@options.moved_trajectories
@options.jobs
@options.scb_check
@options.sandbox
def regrade(jobs: int, **given: Any) -> None:
    """Grade and measure a run's snapshots again, without the agent."""
    require_git()
    from runner.cli.live import live_progress
    from runner.reports.views.stored import stored_view
    from runner.runs import regrading
    from runner.runs.reopening import ReopenRequest

    request = ReopenRequest.of(**given)
    with live_progress() as progress:
        is_regraded = regrading.regrade(request, jobs, progress)
    report = api.report(request.folder)
    Output().emit(stored_view(report, request.folder), request.folder)
    finish(complete=report.complete and is_regraded)
