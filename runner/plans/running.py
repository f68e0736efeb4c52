"""Run a plan: a smoke test of each arm, the baselines, and then the arms in turn."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import model_validator

from metrics.stats.looks import Looks
from runner.agents.errors import AccessRefused
from runner.agents.manual import ManualAgent
from runner.errors import RunError
from runner.plans.budget import Budget
from runner.plans.forecast import forecast
from runner.plans.pilot import Pilot
from runner.plans.plan import Plan
from runner.plans.terms import Arms, extend, stored_terms, terms_of
from runner.progress import Progress
from runner.runs.baselines import run_baselines
from runner.runs.context import RunContext, open_context
from runner.runs.executors.protocol import Task
from runner.runs.requests import ExecutionRequest
from runner.runs.starting import PreparedRun, check_tests, prepare_run, run_tasks
from runner.scoring.caveats import INSTRUCTIONS_UNSENT
from runner.scoring.conditions import configured_mismatches
from runner.scoring.plan_results import Forecast
from runner.store.ledger import Ledger
from runner.store.plans import PlanFolder, PlanManifest, PlanStarted, PlanStopped
from workspaces.contents import printable


class DryRunRequest(ExecutionRequest):
    """A plan to check and to forecast. Nothing is written, whatever `out` is.

    A `pilot`, or else what `out` already holds of the plan, shows how results vary.
    """

    plan: Path
    out: Path | None = None
    smoke: bool = False
    pilot: Path | None = None


class PlanRequest(DryRunRequest):
    """A plan to run. With `smoke`, it stops after each arm's first turn."""

    out: Path

    @model_validator(mode="after")
    def _has_no_pilot(self) -> Self:
        if self.pilot:
            raise ValueError("--pilot needs --dry-run")
        return self


def dry_run(request: DryRunRequest, progress: Progress) -> Forecast:
    plan, folder = Plan.read(request.plan), PlanFolder(request.out or Path("/dry-run"))
    arms = _prepare(plan, request, folder, RunContext(progress, needs_key=False))
    pilot = Pilot.read(request.pilot) if request.pilot else None
    try:
        terms = terms_of(plan, arms, folder)
    except RunError as error:
        progress.warn(f"A run would be refused: {error}")
        return forecast(plan, pilot, Looks(), 0)
    if (stored := stored_terms(folder)) is None:
        return forecast(plan, pilot, Looks(), 0)
    own = Pilot.read(folder.path)
    control = own.runs[0]
    measured = control.folder.extension_to(control.config).measured
    looks = control.looks.after(measured) if measured and terms != stored else control.looks
    done = sum(len(run.ends) for run in own.runs)
    return forecast(plan, pilot or own, looks, done)


def run_plan(request: PlanRequest, progress: Progress) -> None:
    """Do all that `request.out` does not hold yet."""
    plan, folder = Plan.read(request.plan), PlanFolder(request.out)
    with open_context(request, progress) as context, ExitStack() as locks:
        arms = _prepare(plan, request, folder, context)
        if terms_of(plan, arms, folder) != stored_terms(folder):
            check_tests(arms[plan.control], context)
        locks.enter_context(folder.writing())
        _begin(plan, folder, arms, locks)
        spending = ((arm.run.config, ledger) for arm in arms.values() for ledger in _ledgers(arm))
        budget = Budget(plan.file.budget, spending)
        going = [replace(arm, run=replace(arm.run, permit=budget.permit)) for arm in arms.values()]
        try:
            trouble = _smoke_test(going, context)
            if not (trouble or request.smoke or budget.stopped):
                _run_baselines(plan, request, folder, context)
                run_tasks(_in_turn(going, progress), context)
        except AccessRefused:
            trouble = "a key was rejected, or a quota is spent. Fix it, and repeat the command"
        if reason := trouble or budget.stopped:
            folder.ledger().append(PlanStopped(reason=reason))


def _prepare(plan: Plan, where: ExecutionRequest, folder: PlanFolder, context: RunContext) -> Arms:
    """Each arm's run. Raises RunError for all that can be known to be wrong before a turn."""
    arms = {}
    for arm in plan.file.arms:
        with plan.locating_errors(arm):
            request = plan.request(arm, where, folder.arm(arm.name))
            arms[arm.name] = prepare_run(request, context, label=arm.name)
    _require_fairness(plan, arms)
    return arms


def _require_fairness(plan: Plan, arms: Arms) -> None:
    for number, section in enumerate(plan.file.arms):
        configs = (arms[name].run.config for name in (section.name, plan.control))
        for field, detail in configured_mismatches(*configs):
            if field != plan.file.under_test:
                raise RunError(
                    f"{plan.document.place(('arms', number))}: {section.name} and {plan.control} "
                    f"cannot be compared: {field}: {detail}. Make them alike, or add "
                    f"`under_test: {field}`."
                )


def _begin(plan: Plan, folder: PlanFolder, arms: Arms, locks: ExitStack) -> None:
    terms, stored = terms_of(plan, arms, folder), stored_terms(folder)
    for arm in arms.values():
        locks.enter_context(arm.run.folder.writing())
        arm.run.require_same_tools()
    name = plan.file.name or plan.path.stem
    if stored is None:
        folder.create(PlanManifest(name=name, hash=terms.digest, terms=terms))
    elif stored != terms:
        extend(folder, terms, arms)
    budget = plan.file.budget
    folder.ledger().append(
        PlanStarted(
            hash=terms.digest,
            cost_budget=budget.cost,
            turn_budget=budget.turns,
            file=printable(plan.path),
        )
    )
    for arm in arms.values():
        if not arm.run.folder.has_manifest:
            arm.run.folder.create(arm.manifest.model_copy(update={"plan": terms.link}))
        arm.run.keep_inputs()


def _run_baselines(
    plan: Plan, where: ExecutionRequest, folder: PlanFolder, context: RunContext
) -> None:
    control = plan.request(plan.file.arms[plan.names.index(plan.control)], where, folder.path)
    for start_from in sorted({arm.start_from for arm in plan.file.arms}):
        run_baselines(control.model_copy(update={"start_from": start_from}), folder.path, context)


def _ledgers(arm: PreparedRun) -> Iterator[Ledger]:
    for trajectory in arm.trajectories:
        for number in range(1, arm.run.config.trials + 1):
            yield arm.run.folder.trial(trajectory.name, number).ledger()


def _smoke_test(arms: Sequence[PreparedRun], context: RunContext) -> str | None:
    """Take each arm's first turn, which the plan then keeps. Returns why it must not go on."""
    for arm in arms:
        if arm.agent.name == ManualAgent.name or 1 in next(_ledgers(arm)).grades:
            continue
        context.progress.expect(1)
        context.executor.run_trial(arm.task(arm.trajectories[0], 1), last=1)
        ledger = next(_ledgers(arm))
        if any(end.instructions_sent is False for end in ledger.ends):
            context.progress.warn(f"{arm.run.label}: {INSTRUCTIONS_UNSENT}")
        if problem := _trouble(ledger):
            return f"the smoke test of {arm.run.label} failed: {problem}"
    return None


def _trouble(ledger: Ledger) -> str | None:
    if 1 not in ledger.grades:
        return ledger.failures.get((1, "turn" if ledger.awaits_turn(1) else "grade"))
    if (end := ledger.turns[1].end).stop_reason == "crashed":
        return f"{end.detail}. If that is the agent's own doing, repeat the command to go on"
    return None


def _in_turn(arms: list[PreparedRun], progress: Progress) -> Iterator[Task]:
    """The trials of all arms, in the order to run them.

    Who goes first changes each time, so that no arm always has the quieter hour.
    """
    config, count = arms[0].run.config, len(arms[0].trajectories)
    progress.expect(len(arms) * config.trials * sum(map(config.turns_in, config.trajectories)))
    for trial in range(config.trials):
        for index in range(count):
            first = (trial + index) % len(arms)
            for arm in arms[first:] + arms[:first]:
                yield arm.task(arm.trajectories[index], trial + 1)
