"""The part of `run` and `report` that deals with plans."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click
from click.core import ParameterSource

from runner.cli.exits import finish
from runner.cli.placing import PLACING, placed

if TYPE_CHECKING:
    from runner.cli.output import Output

# With those of PLACING, these say where a plan runs. All else is in its file, and so in its hash.
_BESIDE_A_PLAN = ("out", "sandbox", "image", "tools", "scb_check")


def run_by_plan(
    path: Path, given: dict[str, Any], *, dry_run: bool, smoke: bool, output: "Output"
) -> NoReturn:
    from runner.cli.live import live_progress
    from runner.plans.forecast import forecast
    from runner.plans.plan import Plan
    from runner.plans.running import prepare, run_plan
    from runner.reports.plan_table import forecast_view
    from runner.starting import RunRequest

    _refuse_others(given)
    if not given["out"] and not dry_run:
        raise click.UsageError("Give --out, or --dry-run.")
    plan, where = Plan.read(path), {name: given[name] for name in _BESIDE_A_PLAN}
    where["out"] = given["out"] or Path("/dry-run")
    given |= {"executor": "local"} if dry_run else {}
    with placed(given) as (place, options), live_progress() as progress:
        template = RunRequest((), "null", options=options, **where, **place)
        if dry_run:
            prepare(plan, replace(template, options=replace(options, needs_key=False)), progress)
        else:
            run_plan(plan, template, progress, only_smoke=smoke)
    if dry_run:
        output.emit(forecast_view(forecast(plan)))
        finish(complete=True)
    (_show_smoke if smoke else show_plan)(template.out, output)


def _refuse_others(given: dict[str, Any]) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") == ParameterSource.COMMANDLINE
        is_given &= given.get(option.name or "") != ()
        if is_given and option.name in given.keys() - {*_BESIDE_A_PLAN, *PLACING}:
            raise click.UsageError(f"With --plan, {option.opts[0]} belongs in the plan's file.")


def _show_smoke(folder: Path, output: "Output") -> NoReturn:
    from runner.cli.output import show
    from runner.plans.records import PlanFolder

    if PlanFolder(folder).ledger().stopped or output.form != "table":
        show_plan(folder, output)
    show("The smoke test passed. Repeat the command without --smoke to go on.\n", output.path)
    finish(complete=True)


def show_plan(folder: Path, output: "Output", share: bool = False) -> NoReturn:
    from runner.plans.verdicts import build_plan_report, stored_arms
    from runner.reports.comparison_views import plan_view

    runs = stored_arms(folder)
    report = build_plan_report(folder, runs)
    output.emit(plan_view(runs, report, share=share))
    finish(complete=report.complete, missed_a_bar=report.verdict == "missed")
