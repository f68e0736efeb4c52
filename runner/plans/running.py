"""Run a plan: a smoke test of each arm, the baselines, and then the arms in turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from runner.agents import Agent
from runner.agents.manual import ManualAgent
from runner.baselines import run_baselines
from runner.comparing.conditions import configured_mismatches
from runner.errors import KeyRejected, RunError
from runner.executors import Task
from runner.plans.budget import Budget
from runner.plans.plan import Plan
from runner.plans.records import Begun, PlanFolder, PlanManifest, Stopped, Terms
from runner.progress import Progress
from runner.run import Run
from runner.starting import RunRequest, assemble, check_tests, run_tasks
from runner.store.ledger import Ledger
from runner.store.provenance import new_manifest
from trajectories import Trajectory


@dataclass(frozen=True)
class _Arm:
    request: RunRequest
    run: Run
    trajectories: Sequence[Trajectory]
    agent: Agent

    def task(self, trajectory: int, number: int) -> Task:
        return Task(
            self.run, self.trajectories[trajectory], number, self.agent, self.request.options
        )

    def ledgers(self) -> Iterator[Ledger]:
        for trajectory in self.trajectories:
            for number in range(1, self.run.config.trials + 1):
                yield self.run.folder.trial(trajectory.name, number).ledger()


def prepare(plan: Plan, template: RunRequest, progress: Progress) -> dict[str, _Arm]:
    """Raises RunError for all that can be known to be wrong before a turn is taken."""
    arms = {}
    for arm in plan.file.arms:
        request = plan.request(arm, template)
        with plan.blaming(arm):
            arms[arm.name] = _Arm(request, *assemble(request, progress))
    _require_fairness(plan, arms)
    return arms


def _require_fairness(plan: Plan, arms: dict[str, _Arm]) -> None:
    for number, section in enumerate(plan.file.arms):
        configs = (arms[name].run.config for name in (section.name, plan.control))
        for field, detail in configured_mismatches(*configs):
            if field != plan.file.under_test:
                raise RunError(
                    f"{plan.document.place(('arms', number))}: {section.name} and {plan.control} "
                    f"cannot be compared: {field}: {detail}. Make them alike, or add "
                    f"`under_test: {field}`."
                )


def run_plan(plan: Plan, template: RunRequest, progress: Progress, *, only_smoke: bool) -> None:
    """Do all that `template.out` does not hold yet."""
    arms, folder = prepare(plan, template, progress), PlanFolder(template.out)
    terms = Terms(
        arms={name: arm.run.config.digest for name, arm in arms.items()},
        control=plan.control,
        primary=plan.file.primary,
        under_test=plan.file.under_test,
        bars=tuple(plan.bars),
    )
    control = arms[plan.control]
    if not folder.holds(terms):
        check_tests(control.run, control.trajectories, template)
    with ExitStack() as locks:
        locks.enter_context(folder.writing())
        _begin(plan, folder, terms, arms, locks)
        spending = ((arm.run.config, ledger) for arm in arms.values() for ledger in arm.ledgers())
        budget = Budget(plan.file.budget, spending)
        going = [replace(arm, run=replace(arm.run, permit=budget.permit)) for arm in arms.values()]

        def the_rest() -> None:
            run_baselines(control.request, folder.path, progress)
            run_tasks(_in_turn(going, progress), template)

        if reason := _go(going, budget, None if only_smoke else the_rest):
            folder.ledger().append(Stopped(reason=reason))


def _go(arms: Sequence[_Arm], budget: Budget, the_rest: Callable[[], None] | None) -> str | None:
    """Returns why it stopped early."""
    try:
        if trouble := _smoke_test(arms):
            return trouble
        if the_rest and not budget.stopped:
            the_rest()
    except KeyRejected:
        return "a key was rejected. Mend it, and repeat the command"
    return budget.stopped


def _begin(
    plan: Plan, folder: PlanFolder, terms: Terms, arms: dict[str, _Arm], locks: ExitStack
) -> None:
    if not folder.holds(terms):
        name = plan.file.name or plan.path.stem
        folder.create(PlanManifest(name=name, hash=terms.digest, terms=terms))
    budget = plan.file.budget
    folder.ledger().append(
        Begun(hash=terms.digest, cost_budget=budget.cost, turn_budget=budget.turns)
    )
    for arm in arms.values():
        run = arm.run
        locks.enter_context(run.folder.writing())
        if not run.folder.holds(run.config):
            manifest = new_manifest(run.config, arm.trajectories, run.sandbox)
            run.folder.create(manifest.model_copy(update={"plan": terms.link}))


def _smoke_test(arms: Sequence[_Arm]) -> str | None:
    """Each arm's first turn, which the plan then keeps. Returns why it must not go on."""
    for arm in arms:
        ledger = next(arm.ledgers())
        if arm.agent.name == ManualAgent.name or 1 in ledger.grades:
            continue
        arm.run.progress.expect(1)
        arm.request.executor.run_trial(arm.task(0, 1), last=1)
        if problem := _trouble(next(arm.ledgers())):
            return f"the smoke test of {arm.run.label} failed: {problem}"
    return None


def _trouble(ledger: Ledger) -> str | None:
    if 1 not in ledger.grades:
        return ledger.failures.get((1, "grade" if ledger.turns else "turn"))
    if (end := ledger.turns[1].end).stop_reason == "crashed":
        return f"{end.detail}. If that is the agent's own doing, repeat the command to go on"
    return None


def _in_turn(arms: list[_Arm], progress: Progress) -> Iterator[Task]:
    """Who goes first changes each time, so that no arm always has the quieter hour."""
    config, count = arms[0].run.config, len(arms[0].trajectories)
    progress.expect(len(arms) * config.trials * sum(map(config.turns_in, config.trajectories)))
    for trial in range(config.trials):
        for index in range(count):
            first = (trial + index) % len(arms)
            for arm in arms[first:] + arms[:first]:
                yield arm.task(index, trial + 1)
