"""The commands that run code: demo, run, regrade and submit."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from runner import defaults
from runner.cli import options
from runner.cli.exits import finish, require_git
from runner.cli.placing import placed
from runner.cli.planning import run_by_plan

if TYPE_CHECKING:
    from runner.cli.output import Output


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
@click.argument("trajectories", nargs=-1, metavar="TRAJECTORY...")
@click.option(
    "--agent",
    metavar="AGENT",
    help="claude-code, codex, gemini, opencode, mini-swe-agent, FILE.yaml, openai, anthropic, "
    "manual, command:SHELL_LINE, reference, null, spam or replay:DIR.",
)
@click.option("--out", type=options.PATH, metavar="DIR", help="The run's folder.")
@click.option(
    "--plan", type=options.PATH, metavar="PLAN.yaml", help="Test several agents by a plan."
)
@click.option("--dry-run", is_flag=True, help="Say what the plan would take and could show.")
@click.option("--smoke", is_flag=True, help="Stop after the first turn of each of the plan's arms.")
@click.option("--baselines", is_flag=True, help="Also run null, spam and the reference.")
@options.checkpoints
@click.option(
    "--trials", type=options.POSITIVE, default=1, metavar="K", help="Trials of each trajectory."
)
@click.option(
    "--jobs",
    type=options.POSITIVE,
    metavar="N",
    help="Trials at a time. Idle ones help to grade. [default: 1, or all of a cluster]",
)
@click.option(
    "--seed", type=int, default=0, metavar="N", help="Each trial's seed is drawn from it."
)
@click.option(
    "--prompt", type=options.PATH, metavar="FILE", help="A Jinja template for the prompt."
)
@click.option("--earlier-specs", is_flag=True, help="Put the earlier specs in each prompt too.")
@click.option(
    "--agent-timeout",
    type=options.SECONDS,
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
    type=options.POSITIVE,
    default=defaults.SNAPSHOT_LIMIT,
    metavar="MIB",
    help="Beyond it, the largest files are left out.",
)
@click.option(
    "--vigilance", is_flag=True, help="Plant defects between turns, and score their repair."
)
@click.option(
    "--plants",
    type=options.POSITIVE,
    metavar="N",
    help=f"Defects to aim for in a trial. [default: the trajectory's own, or {defaults.PLANTS}]",
)
@click.option(
    "--plant-budget",
    type=options.SECONDS,
    metavar="SECONDS",
    help=f"The time to search for one defect. [default: {defaults.PLANT_BUDGET:g}]",
)
@options.scb_check
@options.model
@options.sandbox
@click.option(
    "--executor",
    default="local",
    callback=options.known_executor,
    metavar="local|dask[:ADDRESS]",
    help="Where trials run.",
)
@click.option(
    "--per-endpoint", type=options.POSITIVE, metavar="N", help="Turns at a time for one endpoint."
)
@options.output
def run(plan: Path | None, dry_run: bool, smoke: bool, output: "Output", **given: Any) -> None:
    """Take an agent through trajectories, and report each checkpoint.

    TRAJECTORY is a bundled name, a trajectory's folder, a SlopCodeBench problem's folder, or a
    folder of such folders. Repeat the command to resume the run.
    """
    require_git()
    if plan:
        run_by_plan(plan, given, dry_run=dry_run, smoke=smoke, output=output)
    if dry_run or smoke:
        raise click.UsageError("--dry-run and --smoke need --plan.")
    if not (given["trajectories"] and given["agent"] and given["out"]):
        raise click.UsageError("Give a TRAJECTORY, --agent and --out; or --plan and --out.")
    _run_one_agent(**given)
    finish(complete=show_run(given["out"], output))


def _run_one_agent(
    vigilance: bool, plants: int | None, plant_budget: float | None, baselines: bool, **given: Any
) -> None:
    from runner.baselines import run_baselines
    from runner.cli.live import live_progress
    from runner.config import ModelConfig
    from runner.starting import RunRequest, start_run
    from runner.vigilance.setup import VigilanceRequest

    if vigilance:
        given["vigilance"] = VigilanceRequest(plants, plant_budget or defaults.PLANT_BUDGET)
    elif plants or plant_budget:
        raise click.UsageError("--plants and --plant-budget need --vigilance.")
    config = ModelConfig(**{name: given.pop(name) for name in ModelConfig.model_fields})
    model = {"config": config, "api": given.pop("api"), "key_variable": given.pop("key_variable")}
    with placed(given) as (place, retrying), live_progress() as progress:
        request = RunRequest(options=replace(retrying, **model), **given, **place)
        start_run(request, progress)
        if baselines and not request.cancel.is_set():
            run_baselines(request, request.out, progress)


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=options.PATH, metavar="RUN")
@options.moved_trajectories
@options.jobs
@options.scb_check
@options.sandbox
def regrade(jobs: int, **given: Any) -> None:
    """Grade and measure a run's snapshots again, without the agent."""
    require_git()
    from runner import regrading
    from runner.cli.live import live_progress
    from runner.reopening import Reopening

    with live_progress() as progress:
        regraded = regrading.regrade(Reopening(**given), jobs, progress)
    finish(complete=show_run(given["folder"]) and regraded)


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=options.PATH, metavar="RUN")
@click.argument("work", type=options.PATH, required=False)
@click.option("--trial", metavar="NAME/K", help="Whose work it is, if several trials wait.")
@click.option("--unchanged", is_flag=True, help="Accept work that changes nothing.")
@options.moved_trajectories
@options.sandbox
def submit(work: Path | None, trial: str | None, unchanged: bool, **given: Any) -> None:
    """Hand in a manual agent's work, and get the next task.

    WORK is a folder or a zip. Without it, the workspace in the hand-off folder is taken.
    """
    require_git()
    from runner import submitting
    from runner.cli.live import live_progress
    from runner.reopening import Reopening

    with live_progress() as progress:
        submission = submitting.Submission(work, trial, unchanged)
        graded = submitting.submit(Reopening(**given), submission, progress)
    show_run(given["folder"])
    finish(complete=graded)


def show_run(
    folder: Path, output: "Output | None" = None, *, evidence: bool = False, share: bool = False
) -> bool:
    """Returns whether everything was measured."""
    from runner.cli.output import Output
    from runner.reports.building import report_of
    from runner.reports.stored import StoredRun
    from runner.reports.views import run_view

    run = StoredRun(folder)
    (output or Output()).emit(run_view(run, report_of(run), evidence=evidence, share=share))
    return run.is_complete
