"""The `run` command."""

from collections.abc import Mapping
from typing import Any

import click

from runner import api, defaults
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output


@click.command(context_settings={"show_default": True})
@click.argument("trajectories", nargs=-1, metavar="TRAJECTORY...")
@click.option(
    "--agent",
    metavar="AGENT",
    help="claude-code, codex, gemini, opencode, mini-swe-agent, FILE.yaml, openai, "
    "openai-responses, anthropic, manual, command:SHELL_LINE, reference, null, spam or replay:DIR.",
)
@click.option("--out", type=options.PATH, metavar="DIR", help="The run's folder.")
@click.option(
    "--plan", type=options.PATH, metavar="PLAN.yaml", help="Test several agents by a plan."
)
@click.option("--dry-run", is_flag=True, help="Say what the plan would take and could show.")
@click.option(
    "--pilot",
    type=options.PATH,
    metavar="DIR",
    help="A stored run or plan, from which --dry-run learns how results vary.",
)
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
@options.set_up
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
@click.option("--loud-plants", is_flag=True, help="Let plants fail the workspace's own tests.")
@click.option(
    "--no-cover",
    "cover",
    flag_value=False,
    default=True,
    help="Make each plant a commit of its own, and deliver no wanted work.",
)
@click.option("--energy", is_flag=True, help="Measure the energy of a model on this machine.")
@options.scb_check
@options.model
@options.sandbox
@click.option(
    "--executor",
    default="local",
    metavar="local|dask[:ADDRESS]",
    help="Where trials run.",
)
@click.option(
    "--per-endpoint", type=options.POSITIVE, metavar="N", help="Turns at a time for one endpoint."
)
@options.details
@options.output
def run(output: Output, **every_option: Any) -> None:
    """Take an agent through trajectories, and report each checkpoint.

    TRAJECTORY is a bundled name, a trajectory's folder, a SlopCodeBench problem's folder, or a
    folder of such folders. Repeat the command to resume the run, or with more trials or
    trajectories to extend it.
    """
    given = options.given(every_option)
    (_run_plan if "plan" in given else _run_agent)(given, output)


def _run_agent(given: Mapping[str, Any], output: Output) -> None:
    if given.keys() & {"dry_run", "pilot", "smoke"}:
        raise click.UsageError("--dry-run, --pilot and --smoke need --plan.")
    if not given.keys() >= {"trajectories", "agent", "out"}:
        raise click.UsageError("Give a TRAJECTORY, --agent and --out; or --plan and --out.")
    from runner.cli.live import live_progress
    from runner.reports.views.stored import stored_view

    with live_progress():
        report = api.run(**given)
    output.emit(stored_view(report, given["out"]), given["out"])
    finish(complete=report.complete)


def _run_plan(given: Mapping[str, Any], output: Output) -> None:
    from runner.cli.live import live_progress
    from runner.plans.running import PlanRequest
    from runner.reports.views.forecast import forecast_view
    from runner.reports.views.stored import stored_view

    # The options say where a plan runs. All else is in its file, and so in its hash.
    for option in click.get_current_context().command.params:
        if option.name in given.keys() - {"dry_run", *PlanRequest.model_fields}:
            raise click.UsageError(f"With --plan, {option.opts[0]} belongs in the plan's file.")
    if not given.keys() & {"out", "dry_run"}:
        raise click.UsageError("Give --out, or --dry-run.")
    with live_progress():
        result = api.run(**given)
    if "dry_run" in given:
        output.emit(forecast_view(result))
    elif "smoke" in given and not result.stopped and output.form == "table":
        output.write("The smoke test passed. Repeat the command without --smoke to go on.\n")
    else:
        output.emit(stored_view(result, given["out"]), given["out"])
        finish(complete=result.complete, missed_a_bar=result.verdict == "missed")
