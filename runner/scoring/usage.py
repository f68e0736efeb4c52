"""What a checkpoint used, in its own turn and any follow-up."""

from collections.abc import Sequence
from math import fsum
from typing import Any

from runner.scoring.energy import energy_of
from runner.store.records import ToolCallCounts, TurnEnd
from runner.store.usage import CostSource, Tokens, Usage


def total(amounts: Sequence[float | None]) -> float | None:
    """A sum that is known only if there are parts, and each of them is known."""
    known = [amount for amount in amounts if amount is not None]
    return fsum(known) if known and len(known) == len(amounts) else None


def usage_of(ends: Sequence[TurnEnd]) -> dict[str, Any]:
    """Fields of a checkpoint's row."""
    usages = [end.usage or Usage() for end in ends]
    tokens = Tokens.sum(each.tokens for each in usages)
    models = sorted({model for each in usages for model in each.served_models})
    return {
        **({"tokens": tokens.model_dump()} if tokens else {}),
        **_sums(usages, "cost", "requests", "failed_requests"),
        **_sums([end.conduct for end in ends], *ToolCallCounts.model_fields),
        **energy_of(ends, tokens.output if tokens else None),
        "cost_source": _weakest_source(usages),
        "tokens_per_second": _speed(usages),
        "served_model": ", ".join(models) or None,
        "agent_version": ends[0].agent_version,
        "agent_seconds": total([end.seconds for end in ends]),
    }


def _weakest_source(usages: Sequence[Usage]) -> CostSource | None:
    sources = [each.cost_source for each in usages]
    return "agent" if "agent" in sources else sources[0]


def _sums(parts: Sequence[object], *names: str) -> dict[str, float | None]:
    return {name: total([getattr(part, name, None) for part in parts]) for name in names}


def _speed(usages: Sequence[Usage]) -> float | None:
    if len(usages) == 1:
        return usages[0].tokens_per_second
    timed = [
        (u.tokens.output, u.tokens_per_second) for u in usages if u.tokens and u.tokens_per_second
    ]
    seconds = sum(output / speed for output, speed in timed)
    return round(sum(output for output, _ in timed) / seconds, 1) if seconds else None
