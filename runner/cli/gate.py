"""The `gate` command."""

from pathlib import Path

import click

from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output


@click.command()
@click.argument("repository", type=options.PATH, metavar="REPO")
@click.option("--base", required=True, metavar="REV", help="The branch that this one will join.")
@click.option("--head", default="HEAD", show_default=True, metavar="REV", help="The branch.")
@click.option("--max-erosion-rise", "erosion", type=options.SHARE, metavar="SHARE")
@click.option("--max-eroded-mass-rise", "eroded_mass", type=options.AMOUNT, metavar="MASS")
@click.option("--max-verbosity-rise", "verbosity", type=options.SHARE, metavar="SHARE")
@click.option("--max-sound-share-fall", "sound_share", type=options.SHARE, metavar="SHARE")
@options.subfolder
@options.exclude
@options.no_cache
@options.cores
@options.output
def gate(
    repository: Path,
    base: str,
    head: str,
    path: str,
    exclude: tuple[str, ...],
    cache: bool,
    jobs: int,
    output: Output,
    **rises: float | None,
) -> None:
    """Exit 1 if a branch wears the code past your limits, and name the functions."""
    from metrics.history.gate import GateRequest, run_gate
    from runner.reports.views.gate import gate_view

    limits = {name: limit for name, limit in rises.items() if limit is not None}
    if not limits or not all(limit >= 0 for limit in limits.values()):
        raise click.UsageError("State a limit, such as --max-eroded-mass-rise 0.")
    result = run_gate(GateRequest(repository, base, limits, head, path, exclude, cache, jobs))
    output.emit(gate_view(result))
    finish(complete=result.verdict == "passed", missed_a_bar=result.verdict == "failed")
