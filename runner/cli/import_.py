"""The `import` command."""

import shlex
from pathlib import Path

import click

from runner import api
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import show
from runner.errors import require_git
from runner.reports.document import Text, command


@click.command("import")
@click.argument("source", type=options.PATH, metavar="SCBENCH_RUN")
@click.option(
    "--out", type=options.PATH, required=True, metavar="DIR", help="The new run's folder."
)
def import_(source: Path, out: Path) -> None:
    """Read a SlopCodeBench run, to report, regrade or compare it."""
    require_git()
    from runner.cli.live import live_progress
    from runner.scbench.importing import import_run

    with live_progress("problems") as progress:
        import_run(source, out, progress)
    report = api.report(out)
    counts = report.summary
    said = f"{counts.graded} graded, {counts.not_reached} not reached"
    show(
        Text(f"Imported into {out}: {said}, {counts.not_measured} not measured. Next:"),
        command(f"longwatch report {shlex.quote(str(out))}"),
    )
    finish(complete=report.complete)
