"""The commands that run code: demo, run and regrade."""

import os
import tempfile
from pathlib import Path
from typing import Any

import click

from runner import defaults
from runner.cli.exits import finish, require_git

_POSITIVE = click.IntRange(min=1)
_PATH = click.Path(path_type=Path)


def _absolute(
    context: click.Context, option: click.Parameter, paths: tuple[Path, ...]
) -> list[Path]:
    # Links stay as they are: a command names its tool by the path that the user knows.
    return [Path(os.path.normpath(path.absolute())) for path in paths]


_jobs = click.option("--jobs", type=_POSITIVE, default=1, metavar="N", help="Trials at a time.")
_sandbox = click.option(
    "--sandbox",
    type=click.Choice(["auto", "bwrap", "none"]),
    default="auto",
    help="With none, the code runs with all your own rights.",
)
_tools = click.option(
    "--tool",
    "tools",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    callback=_absolute,
    help="Show this read-only in the sandbox. A folder, or its bin/, also goes on PATH.",
)


@click.command()
@click.option(
    "--out", type=_PATH, metavar="DIR", help="Where to keep the runs. [default: a temporary folder]"
)
def demo(out: Path | None) -> None:
    """Watch three scripted agents take six checkpoints. Needs no key."""
    require_git()
    from runner.cli.live import live_progress
    from runner.cli.output import show
    from runner.demo import run_demo
    from runner.reports.demo_story import demo_story

    out = out or Path(tempfile.mkdtemp(prefix="longwatch-demo-"))
    with live_progress() as progress:
        reports = run_demo(out, progress)
    show(demo_story(reports, out))
    finish(complete=all(report.complete for report in reports.values()))


@click.command(context_settings={"show_default": True})
@click.argument("trajectories", nargs=-1, required=True, metavar="TRAJECTORY...")
@click.option(
    "--agent",
    required=True,
    metavar="AGENT",
    help="reference, null, spam, replay:DIR or command:SHELL_LINE.",
)
@click.option("--out", type=_PATH, required=True, metavar="DIR", help="The run's folder.")
@click.option("--checkpoints", type=_POSITIVE, metavar="N", help="Stop after this checkpoint.")
@click.option("--trials", type=_POSITIVE, default=1, metavar="K", help="Trials of each trajectory.")
@_jobs
@click.option(
    "--seed", type=int, default=0, metavar="N", help="Each trial's seed is drawn from it."
)
@click.option("--prompt", type=_PATH, metavar="FILE", help="A Jinja template for the prompt.")
@click.option("--earlier-specs", is_flag=True, help="Put the earlier specs in each prompt too.")
@click.option(
    "--agent-timeout",
    type=click.FloatRange(min=0, min_open=True, max=1e7),
    default=defaults.AGENT_TIMEOUT,
    metavar="SECONDS",
    help="The time for one turn.",
)
@click.option(
    "--memory-limit",
    type=click.IntRange(min=128),
    default=defaults.MEMORY_LIMIT,
    metavar="MIB",
    help="For all processes of a turn or a grading.",
)
@click.option(
    "--snapshot-limit",
    type=_POSITIVE,
    default=defaults.SNAPSHOT_LIMIT,
    metavar="MIB",
    help="Beyond it, the largest files are left out.",
)
@_sandbox
@_tools
@click.option(
    "--executor",
    type=click.Choice(["local"]),
    default="local",
    expose_value=False,
    help="Where trials run.",
)
def run(**options: Any) -> None:
    """Take an agent through trajectories, and report each checkpoint.

    TRAJECTORY is a bundled name, a trajectory's folder, a SlopCodeBench problem's folder, or a
    folder of such folders. Repeat the command to resume the run.
    """
    require_git()
    from runner.cli.live import live_progress
    from runner.starting import RunRequest, start_run

    request = RunRequest(**options)
    with live_progress() as progress:
        start_run(request, progress)
    finish(complete=_show_report(request.out))


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=_PATH, metavar="RUN")
@click.option(
    "--trajectory",
    "sources",
    multiple=True,
    metavar="DIR",
    help="Where a trajectory is now, if it has moved.",
)
@_jobs
@_sandbox
@_tools
def regrade(folder: Path, **options: Any) -> None:
    """Grade and measure a run's snapshots again, without the agent."""
    require_git()
    from runner import regrading
    from runner.cli.live import live_progress

    with live_progress() as progress:
        regraded = regrading.regrade(folder, progress, **options)
    finish(complete=_show_report(folder) and regraded)


def _show_report(folder: Path) -> bool:
    from runner.cli.output import show
    from runner.reports.building import build_report
    from runner.reports.run_table import run_table

    report = build_report(folder)
    show(run_table(report))
    return report.complete
