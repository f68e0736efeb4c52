"""Run a plan: a smoke test of each arm, the baselines, and then the arms in turn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from runner.agents.errors import AccessRefused
from runner.agents.manual import ManualAgent
from runner.errors import RunError
from runner.plans.budget import Budget
from runner.plans.forecast import forecast
from runner.plans.plan import Plan
from runner.progress import Progress
from runner.runs.baselines import run_baselines
from runner.runs.context import RunContext, open_context
from runner.runs.executors.protocol import Task
from runner.runs.requests import ExecutionRequest
from runner.runs.starting import PreparedRun, check_tests, prepare_run, run_tasks
from runner.scoring.bars import as_meant
from runner.scoring.conditions import configured_mismatches
from runner.scoring.plan_results import Forecast
from runner.store.ledger import Ledger
from runner.store.plans import PlanFolder, PlanManifest, PlanStarted, PlanStopped, PlanTerms
from runner.store.provenance import new_manifest

_Arms = Mapping[str, PreparedRun]


class DryRunRequest(ExecutionRequest):
    """A plan to check and to forecast. Nothing is written, whatever `out` is."""

    plan: Path
    out: Path | None = None
    smoke: bool = False


class PlanRequest(DryRunRequest):
    """A plan to run. With `smoke`, it stops after each arm's first turn."""

    out: Path


def dry_run(request: DryRunRequest, progress: Progress) -> Forecast:
    plan, folder = Plan.read(request.plan), PlanFolder(request.out or Path("/dry-run"))
    _prepare(plan, request, folder, RunContext(progress, needs_key=False))
    return forecast(plan)


def run_plan(request: PlanRequest, progress: Progress) -> None:
    """Do all that `request.out` does not hold yet."""
    plan, folder = Plan.read(request.plan), PlanFolder(request.out)
    with open_context(request, progress) as context, ExitStack() as locks:
        arms = _prepare(plan, request, folder, context)
        terms = _terms(plan, arms, folder)
        if not folder.holds(terms):
            check_tests(arms[plan.control], context)
        locks.enter_context(folder.writing())
        _begin(plan, folder, terms, arms, locks)
        spending = ((arm.run.config, ledger) for arm in arms.values() for ledger in _ledgers(arm))
        budget = Budget(plan.file.budget, spending)
        going = [replace(arm, run=replace(arm.run, permit=budget.permit)) for arm in arms.values()]
        try:
            trouble = _smoke_test(going, context)
            if not (trouble or request.smoke or budget.stopped):
                control = plan.file.arms[plan.names.index(plan.control)]
                run_baselines(plan.request(control, request, folder.path), folder.path, context)
                run_tasks(_in_turn(going, progress), context)
        except AccessRefused:
            trouble = "a key was rejected, or a quota is spent. Fix it, and repeat the command"
        if reason := trouble or budget.stopped:
            folder.ledger().append(PlanStopped(reason=reason))


def _prepare(plan: Plan, where: ExecutionRequest, folder: PlanFolder, context: RunContext) -> _Arms:
    """Each arm's run. Raises RunError for all that can be known to be wrong before a turn."""
    arms = {}
    for arm in plan.file.arms:
        with plan.locating_errors(arm):
            request = plan.request(arm, where, folder.arm(arm.name))
            arms[arm.name] = prepare_run(request, context, label=arm.name)
    _require_fairness(plan, arms)
    return arms


def _require_fairness(plan: Plan, arms: _Arms) -> None:
    for number, section in enumerate(plan.file.arms):
        configs = (arms[name].run.config for name in (section.name, plan.control))
        for field, detail in configured_mismatches(*configs):
            if field != plan.file.under_test:
                raise RunError(
                    f"{plan.document.place(('arms', number))}: {section.name} and {plan.control} "
                    f"cannot be compared: {field}: {detail}. Make them alike, or add "
                    f"`under_test: {field}`."
                )


def _terms(plan: Plan, arms: _Arms, folder: PlanFolder) -> PlanTerms:
    stored = folder.manifest().terms.bars if folder.has_manifest else ()
    return PlanTerms(
        arms={name: arm.run.config.digest for name, arm in arms.items()},
        control=plan.control,
        primary=plan.primary,
        under_test=plan.file.under_test,
        bars=stored if list(map(as_meant, stored)) == plan.bars else tuple(plan.bars),
    )


def _begin(plan: Plan, folder: PlanFolder, terms: PlanTerms, arms: _Arms, locks: ExitStack) -> None:
    if not folder.holds(terms):
        name = plan.file.name or plan.path.stem
        folder.create(PlanManifest(name=name, hash=terms.digest, terms=terms))
    budget = plan.file.budget
    folder.ledger().append(
        PlanStarted(hash=terms.digest, cost_budget=budget.cost, turn_budget=budget.turns)
    )
    for arm in arms.values():
        run = arm.run
        locks.enter_context(run.folder.writing())
        if not run.folder.holds(run.config):
            manifest = new_manifest(run.config, arm.trajectories, run.sandbox)
            run.folder.create(manifest.model_copy(update={"plan": terms.link}))
        run.check_tools()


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
        if problem := _trouble(next(_ledgers(arm))):
            return f"the smoke test of {arm.run.label} failed: {problem}"
    return None


def _trouble(ledger: Ledger) -> str | None:
    if 1 not in ledger.grades:
        return ledger.failures.get((1, "grade" if ledger.turns else "turn"))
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
