"""Put a trajectory's reference solution into a workspace."""

from pathlib import Path

from trajectories.model import Checkpoint, Trajectory
from workspaces.contents import clear
from workspaces.files import make_folders, remove


def has_solution(checkpoint: Checkpoint) -> bool:
    return checkpoint.solution is not None or bool(checkpoint.removes)


def has_reference(trajectory: Trajectory, last: int | None) -> bool:
    """Whether each checkpoint up to the `last`, or each of them all, has its solution."""
    return all(map(has_solution, trajectory.checkpoints[:last]))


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
        for path in step.removes:
            make_folders(workspace, Path(path).parent)
            remove(workspace / path)
        if step.solution:
            trajectory.lay(step.solution, workspace)
