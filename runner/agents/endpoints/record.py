"""The relay's record of a turn, and the verdict drawn from it: the agent's work, or an outage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Any

from runner.agents.endpoints.meter import Meter
from runner.store.config import ModelConfig
from runner.store.records import StopReason
from runner.store.usage import Tokens, Usage

# When a turn meets its time limit, the endpoint is to blame if failures took more than the first
# share of that time, or if the last request had been silent for more than the second.
LOST_SHARE, SILENT_SHARE = 0.1, 0.5

OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|prompt is too long|input is too long|request_too_large"
    r"|input token count.*exceeds|too many (input )?tokens",
    re.IGNORECASE,
)


@dataclass
class Exchange:
    """One request to the endpoint. Times are seconds into the turn.

    An agent's own loop offers tools. Its side requests, for a title or a summary, do not.
    """

    path: str
    offers_tools: bool
    sampling: dict[str, Any]
    meter: Meter
    started: float
    last_heard: float
    ended: float | None = None
    status: int | None = None
    failure: str | None = None

    @property
    def problem(self) -> str | None:
        return self.failure or self.meter.error

    @property
    def succeeded(self) -> bool:
        return self.meter.complete and not self.problem

    @property
    def is_answered(self) -> bool:
        return self.meter.complete or bool(self.problem)

    @property
    def overflowed(self) -> bool:
        """Whether the conversation was too long.

        Too long a conversation is the agent's own doing. Rate limits speak of tokens too.
        """
        says_so = self.problem and self.status != 429 and OVERFLOW.search(self.problem)
        return bool(says_so) or self.status == 413

    @property
    def is_fault(self) -> bool:
        return bool(self.problem) and not self.overflowed

    @property
    def is_transient(self) -> bool:
        """Whether the same request could succeed later."""
        refused = self.status and 300 <= self.status < 500 and self.status not in (408, 409, 429)
        return self.is_fault and not refused

    def describe(self) -> dict[str, Any]:
        tokens = self.meter.tokens
        return {
            "path": self.path,
            "started": round(self.started, 3),
            "ended": self.ended and round(self.ended, 3),
            "status": self.status,
            "complete": self.succeeded,
            "problem": self.problem,
            "model": self.meter.model,
            "tokens": tokens and tokens.model_dump(),
        }


def main_line(exchanges: Sequence[Exchange]) -> Sequence[Exchange]:
    return [exchange for exchange in exchanges if exchange.offers_tools] or exchanges


def outage(
    exchanges: Sequence[Exchange], seconds: float, limit: str | None, *, crashed: bool
) -> str | None:
    """Why a turn of this length must not be scored, if so. `limit` is the one that ended it."""
    if not exchanges:
        return None
    # An agent that dies of a side request, such as a summary to make room, needed that too.
    if crashed and exchanges[-1].is_fault:
        return exchanges[-1].problem
    main = main_line(exchanges)
    if limit == "time":
        return _time_lost(main, seconds)
    if main[-1].is_fault:
        return main[-1].problem
    return None if limit or main[-1].is_answered else "it did not finish its last reply"


def _time_lost(main: Sequence[Exchange], seconds: float) -> str | None:
    answered = [exchange for exchange in main if exchange.is_answered]
    if answered and answered[-1].is_fault:
        return answered[-1].problem
    silence = 0 if main[-1].is_answered else seconds - main[-1].last_heard
    if silence > SILENT_SHARE * seconds:
        return f"it was silent for the last {silence:.0f} s of the turn"
    retried = pairwise(main)
    lost = sum(after.started - failed.started for failed, after in retried if failed.is_fault)
    return f"its failures took {lost:.0f} s of the turn" if lost > LOST_SHARE * seconds else None


def limit_met(exchanges: Sequence[Exchange], config: ModelConfig) -> StopReason | None:
    """The limit, if any, that forbids another request. The endpoint's faults use up none."""
    asked = [each for each in exchanges if not each.is_fault]
    tokens = Tokens.sum(each.meter.tokens for each in asked if each.meter.tokens) or Tokens()
    used: dict[StopReason, tuple[float, float | None]] = {
        "request_limit": (len(asked), config.request_limit),
        "token_limit": (tokens.total, config.token_limit),
    }
    if config.prices:
        used["cost_limit"] = config.prices.of(tokens), config.cost_limit
    return next((name for name, (amount, limit) in used.items() if limit and amount >= limit), None)


def usage_of(exchanges: Sequence[Exchange]) -> Usage:
    """What the exchanges used in all.

    Counts whole replies only. If one of them came without its usage, tokens are unknown.
    """
    good = [exchange for exchange in exchanges if exchange.succeeded]
    tokens = Tokens.sum(exchange.meter.tokens for exchange in good)
    seconds = sum(exchange.last_heard - exchange.started for exchange in good)
    models = map(attrgetter("meter.model"), good)
    return Usage(
        tokens=tokens,
        requests=len(good),
        failed_requests=sum(exchange.is_fault for exchange in exchanges),
        served_models=tuple(sorted(set(filter(None, models)))),
        tokens_per_second=round(tokens.output / seconds, 1) if tokens and seconds else None,
        sampling=main_line(exchanges)[0].sampling if exchanges else None,
    )
