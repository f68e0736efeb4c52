"""What every executor offers, and the one that needs no cluster."""

from dataclasses import dataclass
from typing import Protocol

from runner.agents.protocol import AgentAdapter, AgentOptions
from runner.runs.run import Run
from trajectories import Trajectory


@dataclass(frozen=True)
class Task:
    """One trial. With `options`, another machine can make the same agent."""

    run: Run
    trajectory: Trajectory
    number: int
    agent: AgentAdapter
    options: AgentOptions


class Executor(Protocol):
    """A place where trials run."""

    @property
    def capacity(self) -> int:
        """How many trials to give it at a time, each from a thread of its own."""

    def run_trial(self, task: Task, last: int | None = None) -> None:
        """Do what the trial's ledger lacks, up to the `last` checkpoint, and record it there."""


@dataclass(frozen=True)
class LocalExecutor:
    capacity: int

    def run_trial(self, task: Task, last: int | None = None) -> None:
        task.run.run_trial(task.trajectory, task.number, task.agent, last)
