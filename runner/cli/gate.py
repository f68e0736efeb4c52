"""The `gate` command."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from runner.cli import options
from runner.cli.collector import pause_collector
from runner.cli.exits import finish
from runner.cli.output import ANNOTATION_FORMS, Output


@click.command()
@click.argument("repository", type=options.PATH, metavar="[REPO]", default=".")
@click.option(
    "--base",
    metavar="REV",
    help="The branch that this one will join. By default CI's target, or else main.",
)
@click.option("--head", default="HEAD", show_default=True, metavar="REV", help="The branch.")
@click.option("--staged", is_flag=True, help="Check what is staged, against HEAD.")
@click.option("--max-erosion-rise", "erosion", type=options.SHARE, metavar="SHARE")
@click.option("--max-eroded-mass-rise", "eroded_mass", type=options.AMOUNT, metavar="MASS")
@click.option("--max-verbosity-rise", "verbosity", type=options.SHARE, metavar="SHARE")
@click.option("--max-sound-share-fall", "sound_share", type=options.SHARE, metavar="SHARE")
@options.subfolder
@options.exclude
@options.no_cache
@options.cores
@partial(options.output, more_forms=ANNOTATION_FORMS)
def gate(repository: Path, path: str, output: Output, **given: Any) -> None:
    """Exit 1 if a branch tangles a function, adds a large clone, or is past your own limits.

    Limits and waivers are read from the base's longwatch.toml, or its [tool.longwatch].
    """
    pause_collector()
    from metrics.gate.checking import GateRequest, run_gate
    from metrics.gate.settings import FIGURE_LIMITS
    from runner.reports.views.gate import gate_view

    if given["staged"] and options.given(given).keys() & {"base", "head"}:
        raise click.UsageError("--staged compares with HEAD. Leave out --base and --head.")
    limits = {name: limit for name in FIGURE_LIMITS if (limit := given.pop(name)) is not None}
    given["wants_figures"] = output.form in ("json", "csv", "parquet")
    result = run_gate(GateRequest(repository, limits=limits, folder=path, **given))
    output.emit(gate_view(result))
    finish(complete=result.verdict == "passed", missed_a_bar=result.verdict == "failed")
