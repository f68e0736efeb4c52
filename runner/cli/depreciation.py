"""The commands that read a codebase: measure, history and gate."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from runner.cli import options
from runner.cli.exits import finish

if TYPE_CHECKING:
    from runner.cli.output import Output

_AMOUNT = click.FloatRange(min=0, max=1e12)

_no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
_exclude = click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Leave this out, as a .gitignore would."
)
_folder = click.option("--path", "folder", default="", metavar="DIR", help="Only this folder.")


@click.command()
@click.argument("path", type=options.PATH)
@click.option(
    "--profile",
    type=click.Choice(["strict", "scbench"]),
    default="strict",
    show_default=True,
    help="scbench counts as SlopCodeBench does; strict is harder to fool.",
)
@click.option("--findings", is_flag=True, help="List each complex function, clone and pattern.")
@click.option(
    "--workspace", is_flag=True, help="An agent wrote this: let nothing in it set code aside."
)
@_exclude
@options.scb_check
@_no_cache
@options.cores
@options.output
def measure(
    findings: bool, scb_check: bool, no_cache: bool, output: "Output", **given: Any
) -> None:
    """Measure erosion and verbosity of the code at PATH."""
    import metrics
    from runner.reports.measure_table import is_complete, measure_view

    result = metrics.measure(cache=not no_cache, **given)
    if scb_check:
        from metrics.source.scb_check import ScbCheckProgram

        result = replace(result, scb_check=ScbCheckProgram.find().score(given["path"]))
    output.emit(measure_view(result, findings=findings))
    finish(complete=is_complete(result))


@click.command()
@click.argument("repository", type=options.PATH, metavar="REPO")
@click.option("--range", "revisions", default="HEAD", metavar="[BASE..]TIP", help="Which commits.")
@_folder
@_exclude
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
    type=_AMOUNT,
    default=14,
    show_default=True,
    metavar="N",
    help="A line that is replaced this soon is early rework.",
)
@click.option(
    "--cost-per-line", type=_AMOUNT, metavar="MONEY", help="What you assume a worn line costs."
)
@_no_cache
@options.cores
@options.output
def history(split_at: datetime | None, no_cache: bool, output: "Output", **given: Any) -> None:
    """Show whether a git repository is wearing out, since when, and where."""
    from metrics.history.walking import HistoryRequest, walk_history
    from runner.reports.history_table import history_view

    day = split_at.date() if split_at else None
    request = HistoryRequest(split_at=day, cache=not no_cache, **given)
    result = walk_history(request)
    output.emit(history_view(result, request))
    finish(complete=result.complete)


@click.command()
@click.argument("repository", type=options.PATH, metavar="REPO")
@click.option("--base", required=True, metavar="REV", help="The branch that this one will join.")
@click.option("--head", default="HEAD", show_default=True, metavar="REV", help="The branch.")
@click.option("--max-erosion-rise", "erosion", type=options.SHARE, metavar="SHARE")
@click.option("--max-eroded-mass-rise", "eroded_mass", type=_AMOUNT, metavar="MASS")
@click.option("--max-verbosity-rise", "verbosity", type=options.SHARE, metavar="SHARE")
@click.option("--max-sound-share-fall", "sound_share", type=options.SHARE, metavar="SHARE")
@_folder
@_exclude
@_no_cache
@options.cores
@options.output
def gate(no_cache: bool, output: "Output", **given: Any) -> None:
    """Exit 1 if a branch wears the code past your limits, and name the functions."""
    from metrics.history.gate import WORSE, GateRequest, run_gate
    from runner.reports.gate_table import gate_view

    limits = {name: limit for name in WORSE if (limit := given.pop(name)) is not None}
    if not limits or not all(limit >= 0 for limit in limits.values()):
        raise click.UsageError("State a limit, such as --max-eroded-mass-rise 0.")
    result = run_gate(GateRequest(limits=limits, cache=not no_cache, **given))
    output.emit(gate_view(result))
    finish(complete=result.verdict == "passed", missed_a_bar=result.verdict == "failed")
