"""The relay's record of a turn, and the verdict drawn from it: the agent's work, or an outage."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from runner.agents.endpoints.endings import FAULTS, Ending, Problem
from runner.agents.endpoints.meter import Meter

# When a turn meets its time limit, the endpoint is to blame if failures took more than the first
# share of that time, or if the last request had been silent for more than the second.
LOST_SHARE, SILENT_SHARE = 0.1, 0.5
# An agent that leaves a request after so many seconds without a word has given up on it.
GIVING_UP = 30


@dataclass
class Exchange:
    """One request to the endpoint. Times are seconds into the turn.

    An agent's own loop offers tools. Its side requests, for a title or a summary, do not.
    `added_text` is the characters by which it goes on from the request before, if it does.
    A failure that `was_retried` by the relay never reached the agent.
    """

    path: str
    offers_tools: bool
    sampling: dict[str, Any]
    meter: Meter
    started: float
    last_heard: float
    ended: float | None = None
    status: int | None = None
    failure: Problem | None = None
    model_asked: str | None = None
    added_text: int | None = None
    was_retried: bool = False

    @property
    def problem(self) -> Problem | None:
        return self.failure or self.meter.problem

    @property
    def ending(self) -> Ending | None:
        """How it ended. None for a reply that was still to come when the agent left."""
        if self.problem:
            return self.problem.ending
        return self.meter.ending if self.meter.complete else None

    @property
    def succeeded(self) -> bool:
        return self.meter.complete and not self.problem

    @property
    def is_fault(self) -> bool:
        return self.ending in FAULTS

    def describe(self) -> dict[str, Any]:
        tokens = self.meter.tokens
        return {
            "path": self.path,
            "started": round(self.started, 3),
            "ended": self.ended and round(self.ended, 3),
            "status": self.status,
            "complete": self.succeeded,
            "problem": self.problem and self.problem.message,
            "model": self.meter.model,
            "tokens": tokens and tokens.model_dump(),
            "ending": self.ending,
            "finish_reason": self.meter.finish_reason,
            "usage": self.meter.usage,
        }


def main_line(exchanges: Sequence[Exchange]) -> Sequence[Exchange]:
    return [exchange for exchange in exchanges if exchange.offers_tools] or exchanges


def last_answer(exchanges: Sequence[Exchange]) -> Exchange | None:
    """The last that the agent's own loop heard. A subagent's requests overlap its parent's."""
    heard = [each for each in main_line(exchanges) if each.ending and not each.was_retried]
    return max(reversed(heard), key=lambda each: each.last_heard, default=None)


def outage(
    exchanges: Sequence[Exchange], seconds: float, limit: str | None, *, crashed: bool
) -> Problem | None:
    """Why a turn of this length must not be scored, if so. `limit` is the one that ended it."""
    if not exchanges:
        return None
    # An agent that dies of a side request, such as a summary to make room, needed that too.
    if crashed and exchanges[-1].is_fault:
        return exchanges[-1].problem
    main, last = main_line(exchanges), last_answer(exchanges)
    if last and last.is_fault:
        return last.problem
    if limit == "time":
        return _time_lost(main, seconds)
    patience = min(GIVING_UP, SILENT_SHARE * seconds) if crashed else GIVING_UP
    return None if limit else _given_up(main, seconds - patience)


def _given_up(main: Sequence[Exchange], deadline: float) -> Problem | None:
    """The problem, if the agent waited in vain: since the deadline, or for its first reply.

    An agent may also just leave a reply that it no longer needs.
    """
    is_silent = max(each.last_heard for each in main) < deadline
    never_answered = all(each.is_fault or each.status is None for each in main)
    if never_answered or (main[-1].ending is None and is_silent):
        # Without the silence, nothing shows that the endpoint failed, or that a repeat would help.
        return Problem("retry" if is_silent else "rejected", "it did not finish its last reply")
    return None


def _time_lost(main: Sequence[Exchange], seconds: float) -> Problem | None:
    answered = [exchange for exchange in main if exchange.ending]
    if answered and answered[-1].is_fault:
        return answered[-1].problem
    silence = 0 if main[-1].ending else seconds - main[-1].last_heard
    if silence > SILENT_SHARE * seconds:
        return Problem("retry", f"it was silent for the last {silence:.0f} s of the turn")
    retried = pairwise(main)
    lost = sum(after.started - failed.started for failed, after in retried if failed.is_fault)
    if lost > LOST_SHARE * seconds:
        return Problem("retry", f"its failures took {lost:.0f} s of the turn")
    return None
