"""Everything that can change a score. A run resumes only under the same configuration."""

import hashlib
import json
from typing import Any

from pydantic import Field

from metrics.grading.results import Frozen
from runner import defaults
from runner.endpoints.usage import Prices
from workspaces.processes import MIB, Limits


class TrajectoryConfig(Frozen):
    """`agent_digest` covers the files that a scripted agent plays, or that declare a CLI."""

    name: str
    digest: str
    checkpoints: int
    agent_digest: str | None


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


class RunConfig(Frozen):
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

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()

    @property
    def limits(self) -> Limits:
        return Limits(seconds=self.agent_timeout, memory_bytes=self.memory_limit * MIB)

    def trial_seed(self, trajectory: str, trial: int) -> int:
        """The same for every agent, so that runs with one seed can be paired."""
        digest = hashlib.sha256(f"{self.seed}/{trajectory}/{trial}".encode()).digest()
        return int.from_bytes(digest[:4])

    def difference_from(self, stored: "RunConfig") -> str | None:
        """The first setting that differs, in words."""
        was = dict(stored.connection) | dict(stored)
        for name, new in (dict(self.connection) | dict(self)).items():
            if (old := was[name]) == new:
                continue
            if name == "trajectories":
                return _trajectory_difference(old, new)
            if name == "prompt_template":
                return "its prompt template differs"
            return f"its {name.replace('_', ' ')} is {old!r}, not {new!r}"
        return None


def _trajectory_difference(
    stored: tuple[TrajectoryConfig, ...], wanted: tuple[TrajectoryConfig, ...]
) -> str:
    names = [trajectory.name for trajectory in stored]
    if names != [trajectory.name for trajectory in wanted]:
        return f"its trajectories are {', '.join(names)}"
    old, new = next(pair for pair in zip(stored, wanted, strict=True) if pair[0] != pair[1])
    if old.digest != new.digest:
        return f"the specs, tests or settings of {old.name} have changed since"
    if old.checkpoints != new.checkpoints:
        return f"it takes {old.name} through {old.checkpoints} checkpoints, not {new.checkpoints}"
    return f"the files that its agent uses for {old.name} have changed since"
