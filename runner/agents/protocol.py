"""What every agent offers, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from runner.store.records import TurnEnd
from trajectories import Checkpoint, Trajectory
from workspaces.processes import Limits
from workspaces.sandboxes import Sandbox


@dataclass(frozen=True)
class Turn:
    """`records` is the folder for the transcript. It lies outside the sandbox."""

    trajectory: Trajectory
    checkpoint: Checkpoint
    prompt: str
    seed: int
    workspace: Path
    records: Path
    sandbox: Sandbox
    limits: Limits


class Agent(Protocol):
    @property
    def name(self) -> str:
        """The agent as the run records it."""

    @property
    def scripted(self) -> bool:
        """Whether it only plays back prepared files."""

    def is_own_code(self, trajectory: Trajectory) -> bool:
        """Whether all that it writes or runs comes from Longwatch or the trajectory itself."""

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str | None:
        """Raise RunError if it cannot take these turns. Returns a hash of what it plays back."""

    def take_turn(self, turn: Turn) -> TurnEnd:
        """Work in the workspace. Raises AgentUnavailable if the turn must not be scored."""
