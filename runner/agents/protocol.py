"""What every agent offers, and what it is given."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

from runner import defaults
from runner.agents.endpoints.endpoint import Api, Endpoint
from runner.errors import RunError
from runner.store.config import ModelConfig
from runner.store.records import TurnEnd
from runner.store.usage import Usage
from trajectories import Checkpoint, Trajectory
from workspaces.layers import Layer
from workspaces.processes import Limits
from workspaces.sandboxes import Sandbox

# The options that take effect in the relay, and so for any agent whose requests pass through it.
RELAYED = ("base_url", "prices", "request_limit", "token_limit", "cost_limit")


@dataclass(frozen=True)
class TurnContext:
    """All that an agent's adapter is given for one turn.

    `records` is the folder for the transcript, and `earlier_records` that of any turn before. Both
    lie outside the sandbox. Once the file `receipt` exists, the turn is not taken again. `phrases`
    are from the set-up's instruction files. `spent` gets the turn's usage as soon as it may have
    cost something.
    """

    trajectory: Trajectory
    checkpoint: Checkpoint
    prompt: str
    seed: int
    workspace: Path
    records: Path
    earlier_records: Path | None
    receipt: Path
    sandbox: Sandbox
    limits: Limits
    home_files: Layer = field(default_factory=dict)
    phrases: Sequence[bytes] = ()
    spent: list[Usage] = field(default_factory=list)


@dataclass(frozen=True)
class AgentOptions:
    """What the user says about the model. Only `config` can change a score.

    A machine that only hands trials to others has no need of the key.
    """

    config: ModelConfig = field(default_factory=ModelConfig)
    api: Api | None = None
    key_variable: str | None = None
    retries: int = defaults.RETRIES
    needs_key: bool = True
    headers: Sequence[str] = ()

    def endpoint(self, api: Api) -> Endpoint:
        if self.api not in (None, api):
            raise RunError(f"--api {self.api}: this agent speaks only {api}. Drop the option.")
        if self.config.cost_limit and not self.config.prices:
            raise RunError("--cost-limit needs the price of a token. Add --prices.")
        return Endpoint.resolve(
            api, self.config.base_url, self.key_variable, self.needs_key, self.headers
        )

    def require_model(self, agent: str) -> str:
        if not self.config.model:
            raise RunError(f"--agent {agent} needs a model. Name one with --model.")
        return self.config.model

    def refuse_all_but(self, agent: str, *allowed: str) -> None:
        """Refuse any option that is not named here.

        An option that would have no effect must not stand in a run's record as if it had.
        """
        if self.headers and "base_url" not in allowed:
            raise RunError(f"--header has no effect on {agent}. Drop it.")
        for name, value in self.config:
            if name not in allowed and value != getattr(ModelConfig(), name):
                flag = {"settings": "setting", "allowed_hosts": "allow"}.get(name, name)
                raise RunError(f"--{flag.replace('_', '-')} has no effect on {agent}. Drop it.")


@runtime_checkable
class AgentAdapter(Protocol):
    """The way in which the checkpoint loop drives one kind of agent.

    `name` is how a run records it, and `endpoint` is where the relay finds its model. A `scripted`
    agent only plays back prepared files. One that is `in_process` is the user's own Python.
    `own_home_files` are those that it writes into the agent's HOME, and None if there is no HOME.
    """

    name: str
    scripted: bool = False
    in_process: bool = False
    endpoint: Endpoint | None = None
    own_home_files: Collection[str] | None = None

    def is_own_code(self, trajectory: Trajectory) -> bool:
        """Whether all that it writes or runs comes from Longwatch or the trajectory itself."""
        return False

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str | None:
        """Raise RunError if it cannot take these turns. Returns a hash of the files it uses."""
        return None

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        """Work in the workspace. Raises AgentUnavailable if the turn must not be scored."""
