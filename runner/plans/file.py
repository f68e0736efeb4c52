"""A plan, as its author writes it."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from runner import defaults
from runner.agents.endpoints.endpoint import Api
from runner.scoring.conditions import TESTABLE
from runner.scoring.metrics import METRICS, UNITS
from runner.scoring.units import DOLLARS
from runner.store.config import StartFrom
from runner.store.plans import CONTROL
from trajectories.reading import Seconds, Section, Words, known_format, one_or_many, suggest
from workspaces.relay.hosts import host_and_port


def _one_of(choices: Collection[str]) -> BeforeValidator:
    def choose(text: object) -> str:
        word = re.sub(r"[\s-]+", "_", str(text).strip().lower())
        if word not in choices:
            raise ValueError(f"'{text}' is no choice here. {suggest(word, choices).rstrip('.')}")
        return word

    return BeforeValidator(choose, Literal[tuple(choices)])


def _in_its_unit(text: object, rule: ValidationInfo) -> object:
    """A rule's level or margin, in the unit of its metric."""
    is_margin = rule.field_name == "margin"
    if "metric" not in rule.data:
        return 0  # The metric's own error is the one to show.
    if not is_margin and str(text).strip().lower() == CONTROL:
        return CONTROL
    metric, unit = rule.data["metric"], UNITS[rule.data["metric"]]
    if not unit.allows(value := unit.read(text), is_margin=is_margin):
        subject = f"a margin on {metric}" if is_margin else metric
        raise ValueError(f"{subject} cannot be {text}. {unit.advice}")
    return value


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    with suppress(ValueError, AttributeError):
        return json.loads(value.lower() if value.lower() in ("true", "false") else value)
    return value


def _host(text: str) -> str:
    host_and_port(text)
    return text


def _name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,59}", text):
        raise ValueError(f"'{text}' becomes a folder's name. Use letters, digits, - and _")
    return text


# To YAML, and so to a schema, an unquoted `null` is no word.
_Word = Annotated[str, WithJsonSchema({"type": ["string", "null"]})]
_Count = Annotated[int, Field(ge=1)]
_Price = Annotated[float, Field(ge=0), BeforeValidator(DOLLARS.read, float | str)]
_Money = Annotated[_Price, Field(gt=0)]
# Its unit is the primary metric's, which may depend on the trajectories.
_Amount = Annotated[str, BeforeValidator(str, float | str)]
_Margin = Annotated[float, BeforeValidator(_in_its_unit, float | str)]
_Level = Annotated[float | Literal["control"], BeforeValidator(_in_its_unit, float | str)]
_Metric = Annotated[str, _one_of(UNITS)]


class LimitsSection(Section):
    """Limits for each turn."""

    agent_timeout: Seconds = Field(
        default=defaults.AGENT_TIMEOUT, description="Seconds for one turn."
    )
    memory_limit: int = Field(
        default=defaults.MEMORY_LIMIT,
        ge=128,
        description="MiB for all processes of a turn or a grading.",
    )
    snapshot_limit: _Count = Field(
        default=defaults.SNAPSHOT_LIMIT,
        description="MiB for a snapshot. Beyond it, the largest files are left out.",
    )
    request_limit: _Count = Field(
        default=defaults.REQUEST_LIMIT, description="Requests to the model in one turn."
    )
    token_limit: _Count | None = Field(
        default=None, description="Tokens in one turn, cached ones too."
    )
    cost_limit: _Money | None = Field(
        default=None, description="Dollars for one turn. It needs `prices`."
    )


class PricesSection(Section):
    """US dollars for a million tokens."""

    input: _Price = Field(
        description="For input that is neither read from a cache nor written to one."
    )
    output: _Price = Field(description="For output, with any reasoning.")
    cache_read: _Price = Field(description="For input that is read from a cache.")
    cache_write: _Price = Field(description="For input that is written to a cache.")


class ArmSection(Section):
    """One agent under test, with its settings."""

    name: Annotated[_Word, AfterValidator(_name)] = Field(
        default="", description="Its name in reports. By default, its agent's."
    )
    agent: _Word = Field(description="The agent, as for `longwatch run --agent`.")
    model: str | None = Field(default=None, description="The model's name at its endpoint.")
    base_url: str | None = Field(
        default=None, description="The endpoint, if it is not the vendor's own."
    )
    key_env: str | None = Field(
        default=None, description="The environment variable that holds the key."
    )
    headers: dict[str, str] = Field(
        default_factory=dict,
        description="Headers for each request. $VARIABLE in a value is read from the environment.",
    )
    context_window: _Count | None = Field(
        default=None, description="The model's context, for a CLI that must be told it."
    )
    api: Annotated[Api, _one_of(get_args(Api))] | None = Field(
        default=None, description="The API that a command agent speaks."
    )
    settings: Annotated[dict[str, Any], AfterValidator(_as_json)] = Field(
        default_factory=dict,
        description="Fields of the built-in agent's requests, such as temperature.",
    )
    prices: PricesSection | None = Field(
        default=None, description="The model's prices, from which costs are computed."
    )
    prompt: str | None = Field(
        default=None, description="A Jinja template for the prompt, relative to this file."
    )
    earlier_specs: bool = Field(
        default=False, description="Whether each prompt has the earlier specs too."
    )
    keep_conversation: bool = Field(
        default=False, description="Whether the agent goes on in one conversation."
    )
    allow: Annotated[
        tuple[Annotated[str, AfterValidator(_host)], ...],
        BeforeValidator(one_or_many, str | list[str]),
    ] = Field(default=(), description="Other hosts that the agent may reach, as HOST or HOST:PORT.")
    tools: Words = Field(
        default=(), description="Files and folders to show read-only in the sandbox."
    )
    home_files: str | None = Field(
        default=None, description="A folder to lay over the agent's HOME."
    )
    workspace_files: str | None = Field(
        default=None, description="A folder to lay over the workspace, as with an AGENTS.md."
    )
    remove_instructions: bool = Field(
        default=False, description="Whether to hide the repository's own instruction files."
    )
    follow_up: str | None = Field(
        default=None, description="A file with the prompt for a second turn at each checkpoint."
    )
    start_from: Annotated[StartFrom, _one_of(get_args(StartFrom))] = Field(
        default="own", description="Whose code each amendment begins from."
    )
    limits: LimitsSection = Field(
        default=LimitsSection(), description="Limits that replace the plan's, for this arm."
    )

    @model_validator(mode="before")
    @classmethod
    def _named_after_its_agent(cls, data: Any) -> Any:
        if isinstance(data, dict) and "name" not in (
            keys := {k.lower(): v for k, v in data.items()}
        ):
            data = copy(data)
            data["name"] = re.sub(r"\W+", "-", str(keys.get("agent")))[:60].strip("-")
        return data


class RuleSection(Section):
    """What a bar and a kill rule have in common."""

    metric: _Metric = Field(description="The figure that is judged.")
    margin: _Margin = Field(default=0, description="How far past the level is still allowed.")
    arms: Words = Field(
        default=(), description="The arms that it holds for. By default all, less a named control."
    )
    confidently: bool = Field(
        default=False,
        description="Whether the whole interval must clear a bar, or lie past a kill rule's level.",
    )

    def _check(self, low: float | str | None, high: float | str | None, keys: str) -> Self:
        if (low is None) == (high is None):
            raise ValueError(f"give exactly one of {keys}")
        return self


class BarSection(RuleSection):
    """A level that an arm must reach. Give at_least or at_most."""

    at_least: _Level | None = Field(
        default=None, description="The lowest value that passes: a number, or `control`."
    )
    at_most: _Level | None = Field(
        default=None, description="The highest value that passes: a number, or `control`."
    )

    @model_validator(mode="after")
    def _has_one_level(self) -> Self:
        return self._check(self.at_least, self.at_most, "at_least and at_most")


class KillSection(RuleSection):
    """A level that rules an arm out. Give below or above."""

    below: _Level | None = Field(
        default=None, description="An arm is out below this: a number, or `control`."
    )
    above: _Level | None = Field(
        default=None, description="An arm is out above this: a number, or `control`."
    )

    @model_validator(mode="after")
    def _has_one_level(self) -> Self:
        return self._check(self.below, self.above, "below and above")


class BudgetSection(Section):
    """The most that all arms together may use."""

    cost: _Money | None = Field(default=None, description="Dollars. It needs each arm's `prices`.")
    turns: _Count | None = Field(default=None, description="Turns of the agents.")


class AssumeSection(Section):
    """What a dry run assumes of the primary metric, in that metric's unit."""

    between_trajectories: _Amount | None = Field(
        default=None, description="The standard deviation of the arms' difference between tasks."
    )
    between_trials: _Amount | None = Field(
        default=None, description="The standard deviation of one arm between trials of a task."
    )
    difference: _Amount | None = Field(
        default=None, description="A true difference, for which to give the chance of finding it."
    )


def _budget(value: object) -> object:
    return {"cost": value} if isinstance(value, str) else value


class PlanFile(Section):
    """A plan: agents to compare, and the bars that they must clear."""

    format: Annotated[int, AfterValidator(known_format)] = Field(
        default=1, description="The version of this file's format: 1."
    )
    name: str | None = Field(
        default=None, description="Its name in reports. By default, the file's."
    )
    trajectories: Words = Field(
        min_length=1, description="Bundled names, suites, or folders relative to this file."
    )
    checkpoints: _Count | None = Field(default=None, description="Stop after this checkpoint.")
    trials: _Count = Field(
        default=1, le=defaults.MOST_TRIALS, description="Trials of each trajectory, for each arm."
    )
    seed: int = Field(default=0, description="The number from which each trial's seed is drawn.")
    vigilance: bool = Field(
        default=False, description="Whether to plant defects between turns, and score their repair."
    )
    plants: _Count | None = Field(
        default=None, description="Defects to aim for in a trial. It needs `vigilance`."
    )
    loud_plants: bool = Field(
        default=False, description="Whether plants may fail the workspace's own tests."
    )
    cover: bool = Field(
        default=True, description="Whether plants come inside honest commits, beside wanted work."
    )
    energy: bool = Field(
        default=False, description="Whether to measure the energy of models on this machine."
    )
    arms: tuple[ArmSection, ...] = Field(min_length=1, description="The agents under test.")
    control: str | None = Field(
        default=None,
        description="The arm with which each other is compared. By default, the first.",
    )
    primary: Annotated[str, _one_of(METRICS)] | None = Field(
        default=None,
        description="The metric that decides a comparison. By default strict_pass_rate, or "
        "isolated_pass_rate where a project's own suite grades.",
    )
    under_test: Annotated[str, _one_of(TESTABLE)] | None = Field(
        default=None, description="The one condition in which the arms may differ."
    )
    limits: LimitsSection = Field(
        default=LimitsSection(), description="Limits for each turn of each arm."
    )
    budget: Annotated[BudgetSection, BeforeValidator(_budget, BudgetSection | float | str)] = Field(
        default=BudgetSection(), description="When to stop. A bare number is dollars."
    )
    bars: tuple[BarSection, ...] = Field(default=(), description="Levels that the arms must reach.")
    kill_if: tuple[KillSection, ...] = Field(default=(), description="Levels that rule an arm out.")
    assume: AssumeSection = Field(
        default=AssumeSection(), description="What a dry run assumes about how results vary."
    )
