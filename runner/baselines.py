"""Scripted runs that give a run's figures a floor and a ceiling."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from runner.agents import Options
from runner.progress import Progress
from runner.starting import RunRequest, load_all, start_run
from trajectories import Trajectory
from trajectories.solutions import has_solution


def run_baselines(like: RunRequest, folder: Path, progress: Progress) -> None:
    """One trial each of null, spam and, where there are solutions, the reference."""
    trajectories = load_all(like.trajectories)
    solved = [each for each in trajectories if _is_solved(each, like.checkpoints)]
    for agent, chosen in (("null", trajectories), ("spam", trajectories), ("reference", solved)):
        if chosen:
            start_run(_request(like, agent, chosen, folder), progress)


def _is_solved(trajectory: Trajectory, checkpoints: int | None) -> bool:
    return all(map(has_solution, trajectory.checkpoints[:checkpoints]))


def _request(
    like: RunRequest, agent: str, chosen: Sequence[Trajectory], folder: Path
) -> RunRequest:
    return replace(
        like,
        trajectories=[str(each.folder) for each in chosen],
        agent=agent,
        out=folder / "baselines" / agent,
        options=Options(),
        trials=1,
        vigilance=None,
        scb_check=False,
        label=agent,
    )
