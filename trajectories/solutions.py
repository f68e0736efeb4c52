"""Put a trajectory's reference solution into a workspace."""

from pathlib import Path

from trajectories.model import Checkpoint, Trajectory
from workspaces.contents import clear
from workspaces.files import make_folders, overlay, remove


def has_solution(checkpoint: Checkpoint) -> bool:
    return checkpoint.solution is not None or bool(checkpoint.removes)


def lay_out_solution(trajectory: Trajectory, number: int, workspace: Path) -> None:
    """Make a workspace hold the reference as it is after a checkpoint, and nothing else."""
    clear(workspace, trajectory.assets.values())
    if trajectory.starter:
        overlay(trajectory.starter, workspace)
    # SlopCodeBench's solutions are whole workspaces, where ours are the files that a step changes.
    first = number - 1 if trajectory.format == "scbench" else 0
    for step in trajectory.checkpoints[first:number]:
        for path in step.removes:
            make_folders(workspace, Path(path).parent)
            remove(workspace / path)
        if step.solution:
            overlay(step.solution, workspace)
