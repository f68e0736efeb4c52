"""A plan, as its author writes it."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from runner import defaults
from runner.agents.endpoints.endpoint import Api
from runner.scoring.conditions import TESTABLE
from runner.scoring.metrics import METRICS, POSITIVE, PRIMARY, SHARE
from runner.store.plans import CONTROL
from trajectories.reading import Seconds, Section, Words, known_format, one_or_many, suggest
from workspaces.relay.hosts import host_and_port

# These are one figure for a whole run, so they can have a bar and no paired difference.
WHOLE_RUN_METRICS = {
    "horizon_50": POSITIVE,
    "horizon_80": POSITIVE,
    "pass_at_k": SHARE,
    "pass_all_k": SHARE,
}


def _one_of(choices: Collection[str]) -> BeforeValidator:
    def choose(text: object) -> str:
        word = re.sub(r"[\s-]+", "_", str(text).strip().lower())
        if word not in choices:
            raise ValueError(f"'{text}' is no choice here. {suggest(word, choices).rstrip('.')}")
        return word

    return BeforeValidator(choose, Literal[tuple(choices)])


def _amount(text: object) -> object:
    """`$5` and `80%` read as 5 and 0.8."""
    word = str(text).strip().lower().removeprefix("$")
    if "," in word:
        raise ValueError(f"the comma in '{text}' could mean two things. Write it like 1500.25")
    with suppress(ValueError):
        return float(word.removesuffix("%")) / 100 if word.endswith("%") else float(word)
    return word


def _level(text: object) -> object:
    if isinstance(value := _amount(text), str) and value != CONTROL:
        raise ValueError(f"'{text}' must be a number, or '{CONTROL}'")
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
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_amount, float | str)]
_Money = Annotated[_Amount, Field(gt=0)]
_Finite = Annotated[float, Field(allow_inf_nan=False)]
_Level = Annotated[_Finite | Literal["control"], BeforeValidator(_level, float | str)]
_Metric = Annotated[str, _one_of([*METRICS, *WHOLE_RUN_METRICS])]


class LimitsSection(Section):
    agent_timeout: Seconds = defaults.AGENT_TIMEOUT
    memory_limit: Annotated[int, Field(ge=128)] = defaults.MEMORY_LIMIT
    snapshot_limit: _Count = defaults.SNAPSHOT_LIMIT
    request_limit: _Count = defaults.REQUEST_LIMIT
    token_limit: _Count | None = None
    cost_limit: _Money | None = None


class PricesSection(Section):
    input: _Amount
    output: _Amount
    cache_read: _Amount
    cache_write: _Amount


class ArmSection(Section):
    name: Annotated[_Word, AfterValidator(_name)] = ""
    agent: _Word
    model: str | None = None
    base_url: str | None = None
    key_env: str | None = None
    api: Annotated[Api, _one_of(get_args(Api))] | None = None
    settings: Annotated[dict[str, Any], AfterValidator(_as_json)] = Field(default_factory=dict)
    prices: PricesSection | None = None
    prompt: str | None = None
    earlier_specs: bool = False
    keep_conversation: bool = False
    allow: Annotated[
        tuple[Annotated[str, AfterValidator(_host)], ...],
        BeforeValidator(one_or_many, str | list[str]),
    ] = ()
    tools: Words = ()
    limits: LimitsSection = LimitsSection()

    @model_validator(mode="before")
    @classmethod
    def _named_after_its_agent(cls, data: Any) -> Any:
        if isinstance(data, dict) and "name" not in (
            keys := {k.lower(): v for k, v in data.items()}
        ):
            name = re.sub(r"\W+", "-", str(keys.get("agent")))[:60].strip("-")
            return {"name": name, **data}
        return data


class RuleSection(Section):
    metric: _Metric
    margin: _Amount = 0
    arms: Words = ()

    def _check(self, low: float | str | None, high: float | str | None, keys: str) -> Self:
        if (low is None) == (high is None):
            raise ValueError(f"give exactly one of {keys}")
        level = high if low is None else low
        bounds = WHOLE_RUN_METRICS.get(self.metric) or METRICS[self.metric].bounds
        if isinstance(level, float) and not bounds[0] <= level <= bounds[1]:
            raise ValueError(
                f"{self.metric} runs from {bounds[0]} to {bounds[1]:g}, and cannot be {level:g}. "
                "Write a share as 0.8 or 80%"
            )
        return self


class BarSection(RuleSection):
    """With `confidently`, the whole interval must clear the bar."""

    at_least: _Level | None = None
    at_most: _Level | None = None
    confidently: bool = False

    @model_validator(mode="after")
    def _has_one_level(self) -> Self:
        return self._check(self.at_least, self.at_most, "at_least and at_most")


class KillSection(RuleSection):
    below: _Level | None = None
    above: _Level | None = None

    @model_validator(mode="after")
    def _has_one_level(self) -> Self:
        return self._check(self.below, self.above, "below and above")


class BudgetSection(Section):
    cost: _Money | None = None
    turns: _Count | None = None


class AssumeSection(Section):
    """Standard deviations of the primary metric, for a dry run."""

    between_trajectories: _Amount = 0.1
    between_trials: _Amount = 0.1


def _budget(value: object) -> object:
    return {"cost": value} if isinstance(value, str) else value


class PlanFile(Section):
    format: Annotated[int, AfterValidator(known_format)] = 1
    name: str | None = None
    trajectories: Annotated[Words, Field(min_length=1)]
    checkpoints: _Count | None = None
    trials: _Count = 1
    seed: int = 0
    vigilance: bool = False
    plants: _Count | None = None
    arms: Annotated[tuple[ArmSection, ...], Field(min_length=1)]
    control: str | None = None
    primary: Annotated[str, _one_of(METRICS)] = PRIMARY
    under_test: Annotated[str, _one_of(TESTABLE)] | None = None
    limits: LimitsSection = LimitsSection()
    budget: Annotated[BudgetSection, BeforeValidator(_budget, BudgetSection | float | str)] = (
        BudgetSection()
    )
    bars: tuple[BarSection, ...] = ()
    kill_if: tuple[KillSection, ...] = ()
    assume: AssumeSection = AssumeSection()
