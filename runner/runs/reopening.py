"""Take up a stored run without the command that started it."""

import threading
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from metrics.source.scb_check import ScbCheckProgram
from runner.errors import RunError
from runner.pool import cores_each
from runner.progress import Progress
from runner.runs.inputs import watch
from runner.runs.isolation import ENGINES, choose_sandbox, secrets_of
from runner.runs.requests import Names, SandboxRequest
from runner.runs.run import Run
from runner.runs.set_up import SetUpFiles
from runner.runs.starting import load_all
from runner.store.folders import RunFolder
from runner.store.manifest import Manifest
from trajectories import Trajectory, TrajectoryError
from trajectories.loading import locate


class ReopenRequest(SandboxRequest):
    """A stored run to go on with. `sources` stand in for trajectories that have moved."""

    folder: Path
    sources: Names = ()
    scb_check: bool = False


def reopen(request: ReopenRequest, progress: Progress) -> tuple[Run, list[Trajectory]]:
    folder = RunFolder(request.folder)
    manifest = folder.manifest()
    config, trajectories = manifest.config, _trajectories(manifest, request.sources)
    if request.sandbox == "auto" and config.isolation in ENGINES:
        as_it_was = {"sandbox": config.isolation, "image": request.image or config.image}
        request = request.model_copy(update=as_it_was)
    sandbox = choose_sandbox(
        request,
        # A run folder may have come from anyone, whatever its manifest says.
        only_own_code=False,
        secrets=secrets_of(folder.path, trajectories),
        cancel=threading.Event(),
        warn=progress.warn,
    )
    if config.tools and not request.tools:
        progress.warn(
            f"The run had --tool {' '.join(config.tools)}. Repeat it if the tests need it."
        )
    peer = ScbCheckProgram.find() if request.scb_check else None
    inputs = watch(trajectories, config, sandbox.tools, folder.path)
    cores, files = cores_each(1), SetUpFiles.stored_in(folder, config)
    run = Run(folder, config, sandbox, progress, inputs, cores=cores, scb_check=peer, files=files)
    return run, trajectories


def _trajectories(manifest: Manifest, sources: Sequence[str]) -> list[Trajectory]:
    given = _given(manifest, sources)
    found = []
    for wanted in manifest.config.trajectories:
        trajectory = given.get(wanted.name) or _from_origin(manifest.origins[wanted.name].location)
        if trajectory.name != wanted.name or len(trajectory.checkpoints) < wanted.checkpoints:
            raise RunError(
                f"{trajectory.folder}: the run needs {wanted.name} with {wanted.checkpoints} "
                "checkpoints. Name its folder with --trajectory."
            )
        found.append(trajectory)
    return found


def _given(manifest: Manifest, sources: Sequence[str]) -> dict[str, Trajectory]:
    folders, wanted = list(chain.from_iterable(map(locate, sources))), manifest.origins.keys()
    # Of a folder with many, one that is broken does not matter unless the run needs it.
    named = [folder for folder in folders if folder.name in wanted]
    chosen = named if len(named) == len(wanted) else folders
    given = {trajectory.name: trajectory for trajectory in load_all(list(map(str, chosen)))}
    if manifest.imported and (absent := wanted - given.keys()):
        raise RunError(
            f"This run was imported. Name the folder of {min(absent)} with --trajectory."
        )
    if sources and not given.keys() & wanted:
        raise RunError(f"--trajectory: this run has only {', '.join(wanted)}. Name those.")
    return given


def _from_origin(location: str) -> Trajectory:
    try:
        return load_all([location])[0]
    except TrajectoryError as error:
        if Path(location).exists():
            raise
        raise RunError(
            f"{location}: the run's trajectory has moved. Name its folder with --trajectory."
        ) from error
