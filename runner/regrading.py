"""Grade and measure a run's snapshots again. No agent runs, and earlier results stay."""

import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from runner.errors import RunError
from runner.executors import LocalExecutor
from runner.isolation import choose_sandbox, secrets_of
from runner.progress import Progress
from runner.run import Run
from runner.starting import load_all
from runner.store.folders import RunFolder
from runner.store.manifest import Manifest
from trajectories import Trajectory, TrajectoryError


def regrade(
    path: Path,
    progress: Progress,
    *,
    sources: Sequence[str] = (),
    jobs: int = 1,
    sandbox: str = "auto",
    tools: Sequence[Path] = (),
) -> bool:
    """`sources` stand in for trajectories that have moved. False if anything was not measured."""
    folder, cancel = RunFolder(path), threading.Event()
    manifest = folder.manifest()
    trajectories = _trajectories(manifest, sources, progress)
    chosen = choose_sandbox(
        sandbox,
        # A run folder may have come from anyone, whatever its manifest says.
        only_own_code=False,
        tools=tools or [Path(tool) for tool in manifest.config.tools if Path(tool).exists()],
        secrets=secrets_of(folder.path, trajectories),
        cancel=cancel,
        warn=progress.warn,
    )
    run, executor = Run(folder, manifest.config, chosen, progress), LocalExecutor(jobs, cancel)
    results = []

    def regrade_trial(trajectory: Trajectory, number: int) -> None:
        trial = run.trial(trajectory, number)
        progress.expect(len(trial.ledger.turns))
        results.append(trial.regrade())

    with folder.writing():
        executor.run([partial(run.check_tests, each) for each in trajectories])
        numbers = range(1, manifest.config.trials + 1)
        executor.run([partial(regrade_trial, each, n) for each in trajectories for n in numbers])
    return all(results)


def _trajectories(
    manifest: Manifest, sources: Sequence[str], progress: Progress
) -> list[Trajectory]:
    given = {trajectory.name: trajectory for trajectory in load_all(sources)}
    if sources and not given.keys() & manifest.origins.keys():
        raise RunError(
            f"--trajectory: this run has only {', '.join(manifest.origins)}. Name those."
        )
    found = []
    for wanted in manifest.config.trajectories:
        trajectory = given.get(wanted.name) or _from_origin(manifest.origins[wanted.name].location)
        if trajectory.name != wanted.name or len(trajectory.checkpoints) < wanted.checkpoints:
            raise RunError(
                f"{trajectory.folder}: the run needs {wanted.name} with {wanted.checkpoints} "
                "checkpoints. Name its folder with --trajectory."
            )
        if trajectory.digest != wanted.digest:
            progress.warn(f"{wanted.name} has changed since the run. Grading with today's tests.")
        found.append(trajectory)
    return found


def _from_origin(location: str) -> Trajectory:
    try:
        return load_all([location])[0]
    except TrajectoryError as error:
        if Path(location).exists():
            raise
        raise RunError(
            f"{location}: the run's trajectory has moved. Name its folder with --trajectory."
        ) from error
