"""What an agent that is written in Python offers and is given. These names are public."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class Turn:
    """One task for an agent: do what `prompt` asks, in the folder `workspace`.

    `trajectory` is a name, and `checkpoint` counts from 1. `seed` is the trial's own, and is the
    same for every agent.
    """

    prompt: str
    workspace: Path
    trajectory: str
    checkpoint: int
    seed: int


class Agent(Protocol):
    """An agent that is written in Python. It runs in the caller's process, with no sandbox.

    Reports call it by its `name` attribute, or else by the name of its class.
    """

    def take_turn(self, turn: Turn, /) -> str | None:
        """Change the files in the workspace. Any text that it returns goes into the transcript.

        Raise AgentUnavailable for a turn that must not be scored, as after a model's outage.
        """
