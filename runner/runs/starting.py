"""Turn a request into a run: new, resumed or extended."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from metrics.source.scb_check import ScbCheckProgram
from runner.agents.errors import AccessRefused
from runner.agents.protocol import AgentAdapter, AgentOptions
from runner.agents.registry import make_agent
from runner.errors import RunError
from runner.pool import Pool, cores_each
from runner.progress import Progress
from runner.runs.context import RunContext
from runner.runs.energy import why_unmeasurable
from runner.runs.executors.protocol import Task
from runner.runs.inputs import watch
from runner.runs.isolation import choose_sandbox, secrets_of
from runner.runs.requests import RunRequest
from runner.runs.run import Run
from runner.runs.set_up import SetUpFiles, configure_set_up
from runner.runs.vigilance import setup
from runner.store.config import RunConfig, SetUpConfig, TrajectoryConfig
from runner.store.folders import RunFolder
from runner.store.manifest import Manifest
from runner.store.provenance import new_manifest
from runner.store.usage import NO_ENERGY
from trajectories import Trajectory, load_trajectories
from trajectories.loading import is_bundled
from trajectories.prompts import default_template, load_template
from trajectories.solutions import solutions_digest
from workspaces.sandboxes import Sandbox


@dataclass(frozen=True)
class PreparedRun:
    """A request that has been checked, with all that it names loaded. Nothing is written yet."""

    run: Run
    trajectories: Sequence[Trajectory]
    agent: AgentAdapter
    options: AgentOptions

    @property
    def manifest(self) -> Manifest:
        return new_manifest(self.run.config, self.trajectories, self.run.sandbox)

    def task(self, trajectory: Trajectory, number: int) -> Task:
        return Task(self.run, trajectory, number, self.agent, self.options)


def start_run(request: RunRequest, context: RunContext, label: str = "") -> None:
    """Run all that `request.out` does not hold yet. Bad input is refused before any write.

    `label` names the run in messages, where there are several.
    """
    prepared = prepare_run(request, context, label)
    run, folder = prepared.run, prepared.run.folder
    stored = folder.manifest() if folder.has_manifest else None
    # An arm grows only with its plan.
    may_grow = not (stored and (stored.plan or stored.imported))
    if not folder.holds(run.config, may_grow=may_grow):
        check_tests(prepared, context)
    with folder.writing():
        run.require_same_tools()
        if not folder.holds(run.config, may_grow=may_grow):
            folder.begin(prepared.manifest)
        run.keep_inputs()
        _run_trials(prepared, context)


def prepare_run(request: RunRequest, context: RunContext, label: str = "") -> PreparedRun:
    trajectories, folder = load_all(request.trajectories), RunFolder(request.out)
    options = request.agent_options(needs_key=context.needs_key)
    agent, progress = make_agent(request.agent, options), context.progress
    for trajectory in trajectories:
        if folder.path.is_relative_to(trajectory.folder):
            raise RunError(
                f"{folder.path}: this lies inside {trajectory.name}. Choose another --out."
            )
    secrets = secrets_of(folder.path, trajectories)
    files = SetUpFiles.read(request, secrets)
    set_up = configure_set_up(request, files, agent, trajectories, progress.warn)
    sandbox = choose_sandbox(
        request,
        only_own_code=all(is_bundled(each) and agent.is_own_code(each) for each in trajectories),
        secrets=secrets,
        cancel=context.cancel,
        warn=progress.warn,
    )
    config = _configure(request, trajectories, agent, sandbox, set_up, progress)
    if config.vigilance:
        setup.check_surroundings(folder.path, config, sandbox, progress.warn)
    if config.energy and (reason := why_unmeasurable(config.connection.base_url)):
        progress.warn(f"For {label or 'this run'}, {NO_ENERGY[reason]}.")
    run = Run(
        folder,
        config,
        sandbox,
        progress,
        watch(trajectories, config, sandbox.tools, folder.path, agent),
        label,
        retries=request.retries,
        cores=cores_each(min(context.executor.capacity, request.trials * len(trajectories))),
        scb_check=ScbCheckProgram.find() if request.scb_check else None,
        resources=context.resources,
        files=files,
    )
    return PreparedRun(run, trajectories, agent, options)


def check_tests(prepared: PreparedRun, context: RunContext) -> None:
    here = min(context.executor.capacity, os.cpu_count() or 1)
    checks = [partial(prepared.run.check_tests, each) for each in prepared.trajectories]
    Pool(here, context.cancel).run(checks)


def run_tasks(tasks: Iterable[Task], context: RunContext) -> None:
    """Run trials. Raises AccessRefused once the turns that had begun by then have ended."""
    executor, refused = context.executor, context.resources.access_refused

    def run_trial(task: Task) -> None:
        # Another arm's endpoint is sound, and its turn would be paid for twice if it were cut.
        with suppress(AccessRefused):
            if not refused.is_set():
                executor.run_trial(task)

    Pool(executor.capacity, context.cancel).run([partial(run_trial, task) for task in tasks])
    if refused.is_set():
        raise AccessRefused("the endpoint refused a trial")


def _run_trials(prepared: PreparedRun, context: RunContext) -> None:
    config = prepared.run.config
    context.progress.expect(config.trials * sum(map(config.turns_in, config.trajectories)))
    numbers = range(1, config.trials + 1)
    try:
        run_tasks((prepared.task(t, n) for n in numbers for t in prepared.trajectories), context)
    except AccessRefused:
        context.progress.warn("The run has stopped. Fix that, and repeat the command.")


def load_all(sources: Sequence[str]) -> list[Trajectory]:
    """The trajectories in order of their names, which must differ."""
    loaded = [trajectory for source in sources for trajectory in load_trajectories(source)]
    names = Counter(trajectory.name.casefold() for trajectory in loaded)
    if twins := [str(each.folder) for each in loaded if names[each.name.casefold()] > 1]:
        raise RunError(
            f"{' and '.join(twins)}: these have one name. Drop one, or change its `name:`."
        )
    return sorted(loaded, key=lambda trajectory: trajectory.name)


def _configure(
    request: RunRequest,
    trajectories: Sequence[Trajectory],
    agent: AgentAdapter,
    sandbox: Sandbox,
    set_up: SetUpConfig,
    progress: Progress,
) -> RunConfig:
    configs, template = [], default_template(trajectories)
    is_restarted = set_up.start_from == "reference"
    for trajectory in trajectories:
        steps = trajectory.checkpoints[: request.checkpoints]
        if request.prompt:
            template = load_template(
                request.prompt, trajectory, earlier_specs=request.earlier_specs
            )
        configs.append(
            TrajectoryConfig(
                name=trajectory.name,
                digest=trajectory.digest,
                checkpoints=len(steps),
                agent_digest=agent.prepare(trajectory, steps, sandbox, progress.warn),
                reference_digest=solutions_digest(steps[:-1]) if is_restarted else None,
            )
        )
    return RunConfig(
        agent=agent.name,
        scripted=agent.scripted,
        connection=request.connection.model_copy(
            update={"base_url": agent.endpoint and agent.endpoint.base_url}
        ),
        trajectories=tuple(configs),
        trials=request.trials,
        seed=request.seed,
        prompt_template=template,
        earlier_specs=request.earlier_specs,
        agent_timeout=request.agent_timeout,
        memory_limit=request.memory_limit,
        snapshot_limit=request.snapshot_limit,
        isolation=sandbox.isolation,
        image=sandbox.python(None).image,
        tools=tuple(map(str, request.tools)),
        vigilance=setup.configure(request, trajectories) if request.vigilance else None,
        in_process=agent.in_process,
        set_up=set_up,
        energy=request.energy,
    )
