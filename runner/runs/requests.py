"""Requests: the options of a command or of an API function, checked and typed."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from runner import defaults
from runner.agents.endpoints.endpoint import Api
from runner.agents.protocol import AgentAdapter, AgentOptions
from runner.errors import RunError
from runner.store.config import ModelConfig, StartFrom
from runner.store.usage import Prices
from trajectories.reading import one_or_many, suggest
from workspaces.relay.hosts import host_and_port


def _tool(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"there is no {path}")
    # Links stay as they are: a command names its tool by the path that the user knows.
    return Path(os.path.normpath(path.absolute()))


def _hosts(hosts: tuple[str, ...]) -> tuple[str, ...]:
    for host in hosts:
        try:
            host_and_port(host)
        except ValueError:
            raise ValueError(f"write '{host}' as HOST or HOST:PORT") from None
    return tuple(sorted(set(hosts)))


def _header_lines(headers: object) -> object:
    if isinstance(headers, dict):
        return [f"{name}: {value}" for name, value in headers.items()]
    return one_or_many(headers)


def _executor(choice: str) -> str:
    if choice != "local" and (choice.partition(":")[0] != "dask" or choice == "dask:"):
        raise ValueError("choose local, dask, or dask:ADDRESS for a scheduler")
    return choice


_ONE_OR_MANY = BeforeValidator(one_or_many)
_PathOrName = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, Path) else v)]
Names = Annotated[tuple[_PathOrName, ...], _ONE_OR_MANY]
Hosts = Annotated[Names, AfterValidator(_hosts)]
Seconds = Annotated[float, Field(gt=0, le=1e7)]


class SandboxRequest(BaseModel):
    """The options of anything that runs code. Every other request adds to these."""

    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True)

    sandbox: Literal["auto", "bwrap", "docker", "podman", "none"] = "auto"
    image: str | None = None
    tools: Annotated[tuple[Annotated[Path, AfterValidator(_tool)], ...], _ONE_OR_MANY] = ()

    @classmethod
    def of(cls, **options: object) -> Self:
        """The request for a user's options. Raises RunError, which names each mistake."""
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            raise RunError("\n".join(map(cls._explain, error.errors()))) from error

    @classmethod
    def _explain(cls, error: ErrorDetails) -> str:
        name = ".".join(part for part in error["loc"] if isinstance(part, str))
        if error["type"] == "extra_forbidden":
            return f"{name}: there is no such option here. {suggest(name, cls.model_fields)}"
        problem = error.get("ctx", {}).get("error") or error["msg"]
        return f"{name}: {problem}." if name else f"{problem}."


class ExecutionRequest(SandboxRequest):
    """The options that say where trials run, and how many at a time. A plan takes them too."""

    executor: Annotated[str, AfterValidator(_executor)] = "local"
    jobs: PositiveInt | None = None
    per_endpoint: PositiveInt | None = None
    retries: Annotated[int, Field(ge=0)] = defaults.RETRIES
    scb_check: bool = False


class AgentRequest(ExecutionRequest):
    """An agent, and the way to its model."""

    agent: str | AgentAdapter
    model: str | None = None
    base_url: str | None = None
    key_env: str | None = None
    headers: Annotated[tuple[str, ...], BeforeValidator(_header_lines)] = ()
    api: Api | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    keep_conversation: bool = False
    context_window: PositiveInt | None = None
    prices: Prices | None = None
    request_limit: PositiveInt = defaults.REQUEST_LIMIT
    token_limit: PositiveInt | None = None
    cost_limit: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    allow: Hosts = ()

    @property
    def connection(self) -> ModelConfig:
        """The options that say how the agent reaches its model, as a run stores them."""
        given = self.model_dump(include=set(ModelConfig.model_fields))
        return ModelConfig(**given, allowed_hosts=self.allow)

    def agent_options(self, *, needs_key: bool = True) -> AgentOptions:
        return AgentOptions(
            self.connection, self.api, self.key_env, self.retries, needs_key, self.headers
        )


class RunRequest(AgentRequest):
    """One agent's run. The fields are the options of `longwatch run`, in the same units."""

    trajectories: Annotated[Names, Field(min_length=1)]
    out: Path
    baselines: bool = False
    checkpoints: PositiveInt | None = None
    trials: Annotated[PositiveInt, Field(le=defaults.MOST_TRIALS)] = 1
    seed: int = 0
    prompt: Path | None = None
    earlier_specs: bool = False

    home_files: Path | None = None
    workspace_files: Path | None = None
    remove_instructions: bool = False
    follow_up: Path | None = None
    start_from: StartFrom = "own"
    energy: bool = False

    agent_timeout: Seconds = defaults.AGENT_TIMEOUT
    memory_limit: Annotated[int, Field(ge=128)] = defaults.MEMORY_LIMIT
    snapshot_limit: PositiveInt = defaults.SNAPSHOT_LIMIT

    vigilance: bool = False
    plants: PositiveInt | None = None
    plant_budget: Seconds | None = None
    loud_plants: bool = False
    cover: bool = True

    @model_validator(mode="after")
    def _has_no_idle_option(self) -> Self:
        if (self.plants or self.plant_budget) and not self.vigilance:
            raise ValueError("--plants and --plant-budget need --vigilance")
        if (self.loud_plants or not self.cover) and not self.vigilance:
            raise ValueError("--loud-plants and --no-cover need --vigilance")
        is_in_process = not isinstance(self.agent, str) and self.agent.in_process
        if is_in_process and self.agent_timeout != defaults.AGENT_TIMEOUT:
            raise ValueError("agent_timeout cannot stop a Python agent. Limit its time within it")
        return self

    @model_validator(mode="after")
    def _keeps_nothing_that_the_reference_replaces(self) -> Self:
        if self.start_from == "reference" and self.vigilance:
            raise ValueError("--start-from reference would undo what --vigilance plants. Drop one")
        if self.start_from == "reference" and self.keep_conversation:
            raise ValueError(
                "--keep-conversation recalls code that --start-from reference replaces. Drop one"
            )
        return self
