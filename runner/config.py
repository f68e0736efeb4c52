"""Everything that can change a score. A run resumes only under the same configuration."""

import hashlib
import json
from typing import Any

from pydantic import Field

from metrics.grading.results import Frozen
from runner import defaults
from runner.endpoints.usage import Prices
from sabotage.results import Severity
from workspaces.processes import MIB, Limits

_TOO_LONG_TO_SHOW = {
    "prompt_template": "its prompt template differs",
    "catalogues": "the defects or canaries of its trajectories differ",
    "revelation": "its revelation is worded otherwise",
}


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


class VigilanceConfig(Frozen):
    """`catalogues` has a hash of each trajectory's defects and canaries, or None without any."""

    plants: int | None
    plant_budget: float
    weights: dict[Severity, int]
    catalogues: dict[str, str | None]
    revelation: str
    planter: str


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
    vigilance: VigilanceConfig | None = None

    @property
    def digest(self) -> str:
        settings = self.model_dump(exclude=set() if self.vigilance else {"vigilance"})
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def turns_in(self, trajectory: TrajectoryConfig) -> int:
        """The revelation is a turn too."""
        return trajectory.checkpoints + (self.vigilance is not None)

    @property
    def limits(self) -> Limits:
        return Limits(seconds=self.agent_timeout, memory_bytes=self.memory_limit * MIB)

    def trial_seed(self, trajectory: str, trial: int) -> int:
        """The same for every agent, so that runs with one seed can be paired."""
        digest = hashlib.sha256(f"{self.seed}/{trajectory}/{trial}".encode()).digest()
        return int.from_bytes(digest[:4])

    def difference_from(self, stored: "RunConfig") -> str | None:
        """The first setting that differs, in words."""
        if (self.vigilance is None) != (stored.vigilance is None):
            return f"it is {'a' if stored.vigilance else 'no'} --vigilance run"
        was = stored._settings()
        for name, new in self._settings().items():
            if (old := was[name]) == new:
                continue
            if name == "trajectories":
                return _trajectory_difference(old, new)
            if name in _TOO_LONG_TO_SHOW:
                return _TOO_LONG_TO_SHOW[name]
            return f"its {name.replace('_', ' ')} is {old!r}, not {new!r}"
        return None

    def _settings(self) -> dict[str, Any]:
        return dict(self.connection) | dict(self.vigilance or ()) | dict(self)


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
