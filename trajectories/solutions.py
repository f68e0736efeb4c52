"""Put a trajectory's reference solution, or its suite, into a workspace."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from trajectories.model import Checkpoint, Trajectory
from workspaces.contents import clear
from workspaces.files import digest_of, files_under, make_folders, remove


def has_solution(checkpoint: Checkpoint) -> bool:
    return checkpoint.solution is not None or bool(checkpoint.removes)


def has_reference(trajectory: Trajectory, last: int | None) -> bool:
    """Whether each checkpoint up to the `last`, or each of them all, has its solution."""
    return all(map(has_solution, trajectory.checkpoints[:last]))


def solutions_digest(checkpoints: Sequence[Checkpoint]) -> str:
    steps = [(step.solution and digest_of(step.solution), step.removes) for step in checkpoints]
    return hashlib.sha256(repr(steps).encode()).hexdigest()


def lay_out_solution(trajectory: Trajectory, number: int, workspace: Path) -> None:
    """Put the reference, as it is after a checkpoint, over whatever a workspace holds."""
    first = 0
    if trajectory.format == "scbench":
        # Its solutions are whole workspaces, where ours are the files that a step changes.
        clear(workspace, trajectory.assets.values())
        first = max(0, number - 1)
    if trajectory.starter:
        trajectory.lay(trajectory.starter, workspace)
    for step in trajectory.checkpoints[first:number]:
        lay_out_step(trajectory, step, workspace)


def lay_out_step(trajectory: Trajectory, step: Checkpoint, workspace: Path) -> None:
    """Put the files that the reference changes at one checkpoint over a workspace."""
    for path in step.removes:
        make_folders(workspace, Path(path).parent)
        remove(workspace / path)
    for folder in filter(None, (step.solution, step.tests)):
        trajectory.lay(folder, workspace)


def lay_out_suite(trajectory: Trajectory, number: int, workspace: Path) -> None:
    """Put a checkpoint's test files and test configuration in place of a workspace's own."""
    assert trajectory.suite is not None
    holds = trajectory.suite.holds
    for name, path in _files(workspace):
        if holds(name):
            remove(path)
    for name, path in _suite_files(trajectory, number, holds).items():
        make_folders(workspace, Path(name).parent)
        remove(workspace / name)
        shutil.copy(path, workspace / name, follow_symlinks=False)


def _suite_files(
    trajectory: Trajectory, number: int, holds: Callable[[str], bool]
) -> dict[str, Path]:
    files = {name: path for name, path in _files(trajectory.starter) if holds(name)}
    for step in trajectory.checkpoints[:number]:
        gone = tuple(f"{path}/" for path in step.removes)
        files = {name: path for name, path in files.items() if not f"{name}/".startswith(gone)}
        files.update(pair for pair in _files(step.solution) if holds(pair[0]))
        files.update(_files(step.tests))
    return files


def _files(folder: Path | None) -> list[tuple[str, Path]]:
    return [(p.relative_to(folder).as_posix(), p) for p in files_under(folder)] if folder else []
