"""The `report` command."""

import gc
from pathlib import Path

import click

from runner import api, defaults
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output, show
from runner.reports.document import Text


@click.command()
@click.argument("folder", type=options.PATH, metavar="RUN")
@options.evidence
@options.baseline
@options.share
@click.option("--verify", is_flag=True, help="First check the ledgers against the snapshots.")
@options.details
@options.output
def report(
    folder: Path, evidence: bool, baseline: Path | None, share: bool, verify: bool, output: Output
) -> None:
    """Show a stored run, checkpoint by checkpoint, or a stored plan or audit."""
    # A large run is millions of objects that live to the end, and need no collecting.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    from runner.reports.views.stored import stored_view
    from runner.scoring.plan_results import PlanReport

    if verify:
        _verify(folder)
    result = api.report(folder, share=share, baseline=baseline)
    output.emit(stored_view(result, folder, evidence=evidence, share=share))
    has_missed = isinstance(result, PlanReport) and result.verdict == "missed"
    finish(complete=result.complete, missed_a_bar=has_missed)


def _verify(folder: Path) -> None:
    from runner.store.verifying import discrepancies

    if (folder / defaults.AUDIT_MANIFEST).exists():
        raise click.UsageError("--verify is for runs and plans. An audit has no snapshots.")
    inner = [
        file.parent
        for name in ("arms", "baselines")
        for file in folder.glob(f"{name}/*/manifest.json")
    ]
    runs = inner if (folder / defaults.PLAN_MANIFEST).exists() else [folder, *inner]
    if problems := [problem for run in runs for problem in discrepancies(run)]:
        show(*map(Text, problems))
        finish(complete=False, missed_a_bar=True)
    click.echo("The ledgers agree with the snapshots.", err=True)
