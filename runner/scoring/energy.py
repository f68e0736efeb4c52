"""A checkpoint's energy, and why it may not be known or not be the model's."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from metrics.wording import Sentence
from runner.store.records import TurnEnd
from runner.store.usage import NO_ENERGY, Energy

# An accelerator at work passes at least one: so many MiB, or so many times its idle draw.
_LEAST_MEMORY, _LEAST_DRAW = 1024, 1.1


def energy_of(ends: Sequence[TurnEnd], output_tokens: int | None) -> dict[str, Any]:
    """Fields of a checkpoint's row."""
    parts = [end.energy or Energy() for end in ends]
    for part in parts:
        if part.joules is None:
            return {"energy_reason": Sentence(NO_ENERGY[part.reason])} if part.reason else {}
    return _summed(parts, output_tokens)


def _summed(parts: Sequence[Energy], output_tokens: int | None) -> dict[str, Any]:
    joules = sum(part.joules or 0 for part in parts)
    memories = [part.accelerator_memory for part in parts if part.accelerator_memory is not None]
    return {
        "energy_counter": parts[0].counter,
        "joules": joules,
        "tokens_per_joule": output_tokens / joules if output_tokens and joules else None,
        "idle_watts": fmean(part.idle_watts or 0 for part in parts),
        "accelerator_memory": max(memories, default=None),
    }


def ran_elsewhere(ends: Iterable[TurnEnd]) -> Sentence | None:
    """A warning if the accelerator was all but empty and idle, so that its joules mislead."""
    count = sum(_stood_by(end.energy) for end in ends if end.energy)
    said = (
        "in {count} of its turns the accelerator held under 1 GiB and drew little more than when "
        "idle, so the model probably ran on the CPU or elsewhere, and the joules are not its own"
    )
    return Sentence(said, count=count) if count else None


def _stood_by(energy: Energy) -> bool:
    if energy.accelerator_memory is None or energy.joules is None:
        return False
    idle = (energy.idle_watts or 0) * (energy.seconds or 0)
    return energy.accelerator_memory < _LEAST_MEMORY and energy.joules < _LEAST_DRAW * idle
