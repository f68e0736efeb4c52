"""The `submit` command."""

from pathlib import Path
from typing import Any

import click

from runner import api
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output
from runner.errors import require_git


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=options.PATH, metavar="RUN")
@click.argument("work", type=options.PATH, required=False)
@click.option("--trial", metavar="NAME/K", help="Whose work it is, if several trials wait.")
@click.option("--arm", metavar="NAME", help="Whose work it is, if a plan has several manual arms.")
@click.option("--unchanged", is_flag=True, help="Accept work that changes nothing.")
@click.option("--as-is", is_flag=True, help="Accept work that lacks the program, or is old.")
@options.moved_trajectories
@options.sandbox
def submit(
    folder: Path,
    work: Path | None,
    trial: str | None,
    arm: str | None,
    unchanged: bool,
    as_is: bool,
    **given: Any,
) -> None:
    """Hand in a manual agent's work, and get the next task.

    RUN is the folder of a run or a plan. WORK is a folder or a zip. Without it, the workspace in
    the hand-off folder is taken.
    """
    require_git()
    from runner.cli.live import live_progress
    from runner.reports.views.stored import stored_view
    from runner.runs import submitting
    from runner.runs.reopening import ReopenRequest

    submission = submitting.Submission(work, trial, unchanged, as_is, arm)
    request = ReopenRequest.of(folder=submitting.run_for(folder, submission), **given)
    with live_progress() as progress:
        is_graded = submitting.submit(request, submission, progress)
    # The run's report names its next task. Once it has none, a plan can give its verdict.
    shown, report = request.folder, api.report(request.folder)
    if report.complete and shown != folder:
        shown, report = folder, api.report(folder)
    Output().emit(stored_view(report, shown), shown)
    finish(complete=is_graded)
