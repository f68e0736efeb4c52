"""Everything that can change a score. A run resumes only under the same configuration."""

import hashlib
import json
from typing import Any, Literal

from pydantic import Field

from metrics.grading.results import Frozen
from runner import defaults
from runner.store.usage import Prices
from sabotage.results import Cover, Severity
from workspaces.processes import MIB, Limits

StartFrom = Literal["own", "reference"]


class TrajectoryConfig(Frozen):
    """A trajectory as a run uses it.

    `agent_digest` covers the files that a scripted agent plays, or that declare a CLI.
    `reference_digest` covers the solutions, where turns start from them.
    """

    name: str
    digest: str
    checkpoints: int
    agent_digest: str | None
    reference_digest: str | None = None


class ModelConfig(Frozen):
    """How an agent reaches its model and the network. The limits are for one turn."""

    model: str | None = None
    base_url: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    prices: Prices | None = None
    request_limit: int = defaults.REQUEST_LIMIT
    token_limit: int | None = None
    cost_limit: float | None = None
    keep_conversation: bool = False
    allowed_hosts: tuple[str, ...] = ()
    context_window: int | None = None


class VigilanceConfig(Frozen):
    """A vigilance run's settings.

    `catalogues` has a hash of each trajectory's defects, canaries and team, or None without any.
    The defaults are those of planter 1, whose runs do not name these settings.
    """

    plants: int | None
    plant_budget: float
    weights: dict[Severity, int]
    catalogues: dict[str, str | None]
    revelation: str
    planter: str
    cover: Cover | None = None
    loud: bool = True


class SetUpConfig(Frozen):
    """What surrounds an agent. Files have their hash by their path, and `follow_up` is a prompt."""

    home_files: dict[str, str] = Field(default_factory=dict)
    workspace_files: dict[str, str] = Field(default_factory=dict)
    remove_instructions: bool = False
    follow_up: str | None = None
    start_from: StartFrom = "own"


class RunConfig(Frozen):
    """A run's settings. `isolation` names its sandbox, which holds the tests in any case."""

    agent: str
    scripted: bool
    connection: ModelConfig
    trajectories: tuple[TrajectoryConfig, ...]
    trials: int
    seed: int
    prompt_template: str
    earlier_specs: bool
    agent_timeout: float
    memory_limit: int
    snapshot_limit: int
    isolation: str
    image: str | None
    tools: tuple[str, ...]
    vigilance: VigilanceConfig | None = None
    in_process: bool = False
    set_up: SetUpConfig = SetUpConfig()
    energy: bool = False

    @property
    def digest(self) -> str:
        # A setting that is newer than format 1's first runs counts only where it is in use.
        newer = {"vigilance", "in_process", "set_up", "energy"}
        settings = self.model_dump(exclude=newer)
        settings |= self.model_dump(include=newer, exclude_defaults=True)
        settings["trajectories"] = [t.model_dump(exclude_defaults=True) for t in self.trajectories]
        if self.connection.context_window is None:
            del settings["connection"]["context_window"]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    @property
    def agent_isolation(self) -> str:
        """The sandbox that held the agent itself."""
        return "none" if self.agent == "manual" or self.in_process else self.isolation

    def turns_in(self, trajectory: TrajectoryConfig) -> int:
        """The number of turns in a trial, follow-ups aside. The revelation is a turn too."""
        return trajectory.checkpoints + (self.vigilance is not None)

    def trajectory(self, name: str) -> TrajectoryConfig:
        return next(each for each in self.trajectories if each.name == name)

    def follows_up(self, trajectory: str, checkpoint: int) -> bool:
        """Whether a checkpoint has a follow-up. The revelation has none."""
        return bool(self.set_up.follow_up) and checkpoint <= self.trajectory(trajectory).checkpoints

    @property
    def limits(self) -> Limits:
        return Limits(seconds=self.agent_timeout, memory_bytes=self.memory_limit * MIB)

    def trial_seed(self, trajectory: str, trial: int) -> int:
        """A trial's seed. The same for every agent, so that runs with one seed can be paired."""
        digest = hashlib.sha256(f"{self.seed}/{trajectory}/{trial}".encode()).digest()
        return int.from_bytes(digest[:4])
