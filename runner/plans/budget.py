"""Decide, before each turn, whether the plan can still pay for it."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import fsum

from runner.plans.file import BudgetSection
from runner.store.config import RunConfig
from runner.store.ledger import Ledger


class Budget:
    """What a plan may still spend.

    A turn in flight holds back its `cost_limit`. Without one, the last turns can overshoot.
    """

    def __init__(self, limits: BudgetSection, ledgers: Iterable[tuple[RunConfig, Ledger]]) -> None:
        self.stopped: str | None = None
        self._limits, self._lock = limits, threading.Lock()
        self._turns, self._spent, self._held = 0, 0.0, 0.0
        self._is_uncounted = False
        for config, ledger in ledgers:
            self._turns += len(ledger.ends)
            self._spent += _spent(ledger)
            self._is_uncounted |= _is_uncounted(config, ledger)

    @contextmanager
    def permit(self, config: RunConfig, ledger: Ledger) -> Iterator[bool]:
        hold, spent, turns = config.connection.cost_limit or 0, _spent(ledger), len(ledger.ends)
        with self._lock:
            self.stopped = self.stopped or self._objection(hold)
            if is_allowed := self.stopped is None:
                self._turns, self._held = self._turns + 1, self._held + hold
        try:
            yield is_allowed
        finally:
            with self._lock:
                self._turns += len(ledger.ends) - turns - is_allowed
                self._held -= hold * is_allowed
                self._spent += _spent(ledger) - spent
                self._is_uncounted |= _is_uncounted(config, ledger)

    def _objection(self, hold: float) -> str | None:
        turns, cost = self._limits.turns, self._limits.cost
        if turns and self._turns >= turns:
            return f"the budget of {turns} turns is used up. Raise it, and repeat the command"
        if cost and self._is_uncounted:
            return "the cost of a turn is not known, so the budget cannot hold. Budget in turns"
        if cost and (self._spent >= cost or self._spent + self._held + hold > cost):
            return (
                f"${self._spent:.2f} is spent, and the budget of ${cost:g} has no room for another "
                "turn. Raise it, and repeat the command"
            )
        return None


def _spent(ledger: Ledger) -> float:
    usages = [end.usage for end in ledger.ends] + list(ledger.discarded)
    return fsum(usage.cost or 0 for usage in usages if usage)


def _is_uncounted(config: RunConfig, ledger: Ledger) -> bool:
    usages = [end.usage for end in ledger.ends]
    return bool(config.connection.prices) and any(u is None or u.cost is None for u in usages)
