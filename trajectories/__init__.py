"""Trajectories: a specification, its amendments, hidden tests and reference solutions."""

from trajectories.errors import TrajectoryError
from trajectories.loading import load_trajectories
from trajectories.model import Checkpoint, Trajectory

__all__ = ["Checkpoint", "Trajectory", "TrajectoryError", "load_trajectories"]
