"""Tokens, money and energy, meaning the same for every agent."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from metrics.grading.results import Frozen

_Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]
CostSource = Literal["provider", "prices", "agent"]
CounterName = Literal["nvml", "rapl"]
NoEnergy = Literal[
    "no_endpoint", "remote_endpoint", "no_counter", "counter_failed", "turns_overlap"
]
NO_ENERGY: dict[NoEnergy, str] = {
    "no_endpoint": "energy is not known: no model is asked through the relay",
    "remote_endpoint": "energy is not known: the model is not served on this machine",
    "no_counter": "energy is not known: NVML has no counter here, and RAPL has none that this user "
    "may read",
    "counter_failed": "energy is not known: the counter failed or stood still",
    "turns_overlap": "energy is not known: turns overlapped, which --jobs 1 prevents",
}


class Tokens(Frozen):
    """Counts of tokens, of four kinds.

    The four never overlap: `input` is only what was neither read from nor written to a cache.
    `output` includes reasoning.
    """

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0

    @classmethod
    def of_prompt(cls, prompt: int, cache_read: int, cache_write: int, output: int) -> "Tokens":
        """The tokens of a source whose input count includes the cached ones."""
        fresh = prompt - cache_read - cache_write
        return cls(input=fresh, cache_read=cache_read, cache_write=cache_write, output=output)

    @classmethod
    def sum(cls, parts: Iterable["Tokens | None"]) -> "Tokens | None":
        """The sum of the parts, which is unknown if any part is."""
        total = dict.fromkeys(cls.model_fields, 0)
        for part in parts:
            if part is None:
                return None
            total = {name: total[name] + count for name, count in part}
        return cls(**total)

    @property
    def total(self) -> int:
        return self.input + self.cache_read + self.cache_write + self.output

    def since(self, earlier: "Tokens") -> "Tokens":
        return Tokens(**{name: count - getattr(earlier, name) for name, count in self})


class Prices(Frozen):
    """US dollars for a million tokens."""

    input: _Price
    cache_read: _Price
    cache_write: _Price
    output: _Price

    def of(self, tokens: Tokens) -> float:
        return float(sum(getattr(self, name) * count for name, count in tokens) / 1e6)


class Usage(Frozen):
    """What one turn used. `sampling` is what the agent asked of the model, beyond its messages.

    `replies_by_model` leaves out side requests, such as one for a title. `prompt_stalled_at` is a
    count of prompt tokens that the endpoint did not go past, although the conversation grew.
    """

    tokens: Tokens | None = None
    cost: float | None = None
    cost_source: CostSource | None = None
    requests: int | None = None
    failed_requests: int | None = None
    served_models: tuple[str, ...] = ()
    tokens_per_second: float | None = None
    sampling: dict[str, Any] | None = None
    replies_by_model: dict[str, int] = Field(default_factory=dict)
    prompt_stalled_at: int | None = None


class Energy(Frozen):
    """What a `counter` measured over one turn, or the `reason` why it did not.

    `idle_watts` is from just before the turn, and `accelerator_memory` the most MiB during it.
    """

    counter: CounterName | None = None
    seconds: float | None = None
    joules: float | None = None
    idle_watts: float | None = None
    accelerator_memory: int | None = None
    reason: NoEnergy | None = None
