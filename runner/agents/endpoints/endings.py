"""The one classification of how a model's reply ended. Its data is in endings.yaml."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

Ending = Literal[
    # The model's own doing. A turn that ends so is graded.
    "finished",
    "truncated",
    "malformed",
    "refused",
    "overflow",
    # The endpoint's. The same request may work later; no request will; or this one never will.
    "retry",
    "stop",
    "rejected",
]
FAULTS: tuple[Ending, ...] = ("retry", "stop", "rejected")


@dataclass(frozen=True)
class Problem:
    """Why a request got no usable reply. `wait` is the seconds that the endpoint asked for."""

    ending: Ending
    message: str
    advice: str | None = None
    wait: float | None = None

    def __str__(self) -> str:
        return f"{self.message.rstrip('.')}. {self.advice}" if self.advice else self.message


class Rule(BaseModel):
    """What errors of one kind mean. A condition that is left empty always holds."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    ending: Ending
    advice: str | None = None
    status: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    wording: tuple[str, ...] = ()

    def holds_for(self, status: int, codes: Collection[str], message: str) -> bool:
        return (
            _any_match([str(status)], self.status)
            and _any_match(codes or ["none"], self.code)
            and bool(re.search("|".join(self.wording), message, re.IGNORECASE))
        )


class _Endings(BaseModel):
    finish_reasons: dict[str, dict[Ending, list[str]]]
    errors: list[Rule]


@cache
def _endings() -> _Endings:
    return _Endings.model_validate(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))


@lru_cache
def ending_of(finish_reason: str) -> Ending | None:
    """What a finish reason means, or None for one that is not known."""
    tables = _endings().finish_reasons.values()
    lists = (pair for table in tables for pair in table.items())
    return next((ending for ending, names in lists if _any_match([finish_reason], names)), None)


def rule_for(status: int, codes: Collection[str], message: str) -> Rule:
    """The rule that decides an error. One that is not known is neither retried nor graded."""
    rules = (rule for rule in _endings().errors if rule.holds_for(status, codes, message))
    return next(rules, Rule(ending="rejected"))


def _any_match(names: Iterable[str], patterns: Collection[str]) -> bool:
    pairs = ((name, pattern) for name in names for pattern in patterns)
    return not patterns or any(fnmatchcase(name.lower(), each.lower()) for name, each in pairs)
