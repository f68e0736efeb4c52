"""The `demo` command."""

import sys
import tempfile
from pathlib import Path

import click

from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output
from runner.errors import require_git


@click.command()
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="Where to keep the runs. [default: a temporary folder]",
)
def demo(out: Path | None) -> None:
    """Watch scripted agents let code decay, and miss planted defects. Needs no key."""
    require_git()
    from runner.cli.demo_runs import PAGES, run_demo
    from runner.cli.live import live_progress
    from runner.reports.views.demo import demo_document

    out = out or Path(tempfile.mkdtemp(prefix="longwatch-demo-"))
    with live_progress() as progress:
        reports = run_demo(out, progress)
    bar = "\N{FULL BLOCK}" if sys.stdout.encoding.lower().startswith("utf") else "#"
    Output().show(demo_document(reports, out, [out.resolve() / page for page in PAGES], bar))
    finish(complete=all(report.complete for report in reports.values()))
