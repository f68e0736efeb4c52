"""The commands that bring runs together: compare and import."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.cli import options
from runner.cli.exits import finish, require_git

if TYPE_CHECKING:
    from runner.cli.output import Output


@click.command()
@click.argument("folders", type=options.PATH, nargs=2, metavar="RUN_A RUN_B")
@click.option("--primary", metavar="METRIC", help="It decides. [default: strict_pass_rate]")
@click.option(
    "--under-test",
    type=click.Choice(["prompt", "limits", "isolation"]),
    help="The one condition in which the runs are meant to differ.",
)
@options.share
@options.output
def compare(
    folders: tuple[Path, Path],
    primary: str | None,
    under_test: str | None,
    share: bool,
    output: "Output",
) -> None:
    """Say whether two stored runs differ, and by how much."""
    from runner.comparing.comparison import compare_folders
    from runner.reports.comparison_views import comparison_view

    runs, comparison = compare_folders(*folders, primary, under_test)
    output.emit(comparison_view(runs, comparison, share=share))
    finish(complete=comparison.complete)


@click.command("import")
@click.argument("source", type=options.PATH, metavar="SCBENCH_RUN")
@click.option(
    "--out", type=options.PATH, required=True, metavar="DIR", help="The new run's folder."
)
def import_(source: Path, out: Path) -> None:
    """Read a SlopCodeBench run, to report, regrade or compare it."""
    require_git()
    from runner.cli.live import live_progress
    from runner.cli.output import show
    from runner.importing.importing import import_run
    from runner.reports.building import build_report
    from runner.reports.terminal import plain

    with live_progress("problems") as progress:
        import_run(source, out, progress)
    report = build_report(out)
    counts = report.summary
    said = f"{counts.graded} graded, {counts.not_reached} not reached"
    show([plain(f"Imported into {out}: {said}, {counts.not_measured} not measured.")])
    finish(complete=report.complete)
