"""How dependably an agent succeeds: over repeated trials, and over amendments."""

from collections.abc import Sequence
from itertools import takewhile
from math import comb
from typing import NamedTuple


class Streak(NamedTuple):
    """How many checkpoints a trial passed in a row. Unless it then `failed`, it is censored."""

    passed: int
    failed: bool


def pass_at(k: int, successes: int, trials: int) -> float:
    """The chance that any of k trials succeeds (Chen et al., arXiv 2107.03374)."""
    return 1 - comb(trials - successes, k) / comb(trials, k)


def pass_all(k: int, successes: int, trials: int) -> float:
    """The chance that all of k trials succeed."""
    return comb(successes, k) / comb(trials, k)


def survival(streaks: Sequence[Streak]) -> list[float]:
    """Kaplan-Meier's share still passing after checkpoint 1, 2 and so on, as far as it is known."""
    curve, share = [], 1.0
    for checkpoint in range(1, max((sum(streak) for streak in streaks), default=0) + 1):
        at_risk = [streak for streak in streaks if sum(streak) >= checkpoint]
        share *= sum(streak.passed >= checkpoint for streak in at_risk) / len(at_risk)
        curve.append(share)
    return curve


def reach(curve: Sequence[float], reliability: float) -> int:
    """How many checkpoints the curve stays at or above a level."""
    return len(list(takewhile(lambda share: share >= reliability - 1e-9, curve)))
