"""Turn a request into a run, new or resumed."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from metrics.source.scb_check import ScbCheckProgram
from runner import defaults
from runner.agents import Agent, Options, make_agent
from runner.commons import Commons
from runner.config import RunConfig, TrajectoryConfig
from runner.errors import KeyRejected, RunError
from runner.executors import Executor, Task
from runner.executors.protocol import LocalExecutor
from runner.isolation import choose_sandbox, secrets_of
from runner.pool import Pool, cores_each
from runner.progress import Progress
from runner.run import Run
from runner.store.folders import RunFolder
from runner.store.provenance import new_manifest
from runner.vigilance import setup
from runner.vigilance.setup import VigilanceRequest
from trajectories import Trajectory, load_trajectories
from trajectories.loading import is_bundled
from trajectories.prompts import DEFAULT_TEMPLATE, load_template
from workspaces.sandboxes import Sandbox


@dataclass(frozen=True)
class RunRequest:
    """A run as the user asks for it. Limits on memory and snapshots are in MiB."""

    trajectories: Sequence[str]
    agent: str | Agent
    out: Path
    options: Options = field(default_factory=Options)
    checkpoints: int | None = None
    trials: int = 1
    executor: Executor = field(default_factory=lambda: LocalExecutor(1))
    commons: Commons = field(default_factory=Commons)
    seed: int = 0
    prompt: Path | None = None
    earlier_specs: bool = False
    agent_timeout: float = defaults.AGENT_TIMEOUT
    memory_limit: int = defaults.MEMORY_LIMIT
    snapshot_limit: int = defaults.SNAPSHOT_LIMIT
    sandbox: str = "auto"
    image: str | None = None
    tools: Sequence[Path] = ()
    vigilance: VigilanceRequest | None = None
    scb_check: bool = False
    label: str = ""
    cancel: threading.Event = field(default_factory=threading.Event)


def start_run(request: RunRequest, progress: Progress) -> None:
    """Run all that `request.out` does not hold yet. Bad input is refused before any write."""
    run, trajectories, agent = assemble(request, progress)
    folder = run.folder
    if not folder.holds(run.config):
        check_tests(run, trajectories, request)
    with folder.writing():
        if not folder.holds(run.config):
            folder.create(new_manifest(run.config, trajectories, run.sandbox))
        _run_trials(run, trajectories, agent, request)


def check_tests(run: Run, trajectories: Sequence[Trajectory], request: RunRequest) -> None:
    here = min(request.executor.capacity, os.cpu_count() or 1)
    Pool(here, request.cancel).run([partial(run.check_tests, each) for each in trajectories])


def run_tasks(tasks: Iterable[Task], request: RunRequest) -> None:
    executor = request.executor
    Pool(executor.capacity, request.cancel).run(
        [partial(executor.run_trial, each) for each in tasks]
    )


def assemble(request: RunRequest, progress: Progress) -> tuple[Run, list[Trajectory], Agent]:
    trajectories = load_all(request.trajectories)
    agent, folder = request.agent, RunFolder(request.out)
    if isinstance(agent, str):
        agent = make_agent(agent, request.options)
    for trajectory in trajectories:
        if folder.path.is_relative_to(trajectory.folder):
            raise RunError(
                f"{folder.path}: this lies inside {trajectory.name}. Choose another --out."
            )
    sandbox = choose_sandbox(
        request.sandbox,
        image=request.image,
        only_own_code=all(is_bundled(each) and agent.is_own_code(each) for each in trajectories),
        tools=request.tools,
        secrets=secrets_of(folder.path, trajectories),
        cancel=request.cancel,
        warn=progress.warn,
    )
    config = _configure(request, trajectories, agent, sandbox, progress)
    if config.vigilance:
        setup.check_surroundings(folder.path, config, sandbox, progress.warn)
    cores = cores_each(min(request.executor.capacity, request.trials * len(trajectories)))
    peer = ScbCheckProgram.find() if request.scb_check else None
    retries = request.options.retries
    run = Run(
        folder,
        config,
        sandbox,
        progress,
        request.label,
        retries,
        cores,
        peer,
        commons=request.commons,
    )
    return run, trajectories, agent


def _run_trials(
    run: Run, trajectories: Sequence[Trajectory], agent: Agent, request: RunRequest
) -> None:
    run.progress.expect(run.config.trials * sum(map(run.config.turns_in, run.config.trajectories)))
    numbers = range(1, run.config.trials + 1)
    try:
        places = ((trajectory, number) for number in numbers for trajectory in trajectories)
        run_tasks((Task(run, *place, agent, request.options) for place in places), request)
    except KeyRejected:
        run.progress.warn("The run has stopped. Mend the key, and repeat the command.")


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
    agent: Agent,
    sandbox: Sandbox,
    progress: Progress,
) -> RunConfig:
    configs = []
    for trajectory in trajectories:
        steps = trajectory.checkpoints[: request.checkpoints]
        template = load_template(
            request.prompt or DEFAULT_TEMPLATE, trajectory, earlier_specs=request.earlier_specs
        )
        configs.append(
            TrajectoryConfig(
                name=trajectory.name,
                digest=trajectory.digest,
                checkpoints=len(steps),
                agent_digest=agent.prepare(trajectory, steps, sandbox, progress.warn),
            )
        )
    return RunConfig(
        agent=agent.name,
        scripted=agent.scripted,
        connection=request.options.config.model_copy(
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
        vigilance=request.vigilance and setup.configure(request.vigilance, trajectories),
    )
