"""The commands that only read: report, schema, list and doctor."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner import defaults
from runner.cli import options
from runner.cli.auditing import show_audit
from runner.cli.exits import finish
from runner.cli.planning import show_plan
from runner.cli.running import show_run

if TYPE_CHECKING:
    from runner.cli.output import Output


@click.command()
@click.argument("folder", type=options.PATH, metavar="RUN")
@options.evidence
@options.baseline
@options.share
@click.option("--verify", is_flag=True, help="First check the ledgers against the snapshots.")
@options.output
def report(
    folder: Path, evidence: bool, baseline: Path | None, share: bool, verify: bool, output: "Output"
) -> None:
    """Show a stored run, checkpoint by checkpoint, or a stored plan or audit."""
    # A large run is millions of objects that live to the end, and need no collecting.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    if verify:
        _verify(folder)
    if (folder / defaults.AUDIT_MANIFEST).exists():
        from runner.reports.audit import build_audit_report

        earlier = build_audit_report(baseline) if baseline else None
        shown = show_audit(build_audit_report(folder), earlier, evidence, output, share)
        finish(complete=shown.complete)
    if baseline:
        raise click.UsageError("--baseline is for audits, and this folder holds none.")
    if (folder / defaults.PLAN_MANIFEST).exists():
        show_plan(folder, output, share)
    finish(complete=show_run(folder, output, evidence=evidence, share=share))


def _verify(folder: Path) -> None:
    from runner.cli.output import remark, show
    from runner.reports.terminal import plain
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
        show(map(plain, problems))
        finish(complete=False, missed_a_bar=True)
    remark(["The ledgers agree with the snapshots."])


@click.command()
@click.argument("kind", type=click.Choice(["trajectory", "defects", "plan", "guards", "agent"]))
def schema(kind: str) -> None:
    """Print the JSON Schema of a file that you write, for your editor."""
    from runner.cli.output import show
    from runner.reports.data import to_json
    from runner.schemas import schema_of

    show(to_json(schema_of(kind)))


@click.command("list")
@click.argument("sources", nargs=-1, metavar="[FOLDER]...")
def list_(sources: tuple[str, ...]) -> None:
    """List the bundled trajectories, or those in FOLDER."""
    from runner.cli.output import show
    from runner.reports.listings import trajectory_list
    from trajectories.loading import SUITES, bundled_names, load_trajectories

    found = [each for source in sources or bundled_names() for each in load_trajectories(source)]
    suites = (
        [] if sources else [f"\nThe suite {name}: {', '.join(SUITES[name])}." for name in SUITES]
    )
    show([trajectory_list(found), *suites])


@click.command()
def doctor() -> None:
    """Say what this machine lacks, and how to install it."""
    from runner.cli.output import show
    from runner.doctor import examine
    from runner.reports.listings import check_list

    checks = list(examine())
    show([check_list(checks)])
    finish(complete=not any(check.required for check in checks))
