"""Verdicts on a codebase, from what `measure` and `history` found."""

from collections.abc import Sequence
from typing import Literal

from metrics import Measurement
from metrics.history.points import steady_shares
from metrics.history.results import History
from metrics.source.results import Skipped, Unparsed
from metrics.source.unparsed import is_broken, is_python
from metrics.stats.clusters import TINY
from metrics.stats.estimates import Estimate

DecayVerdict = Literal["decayed", "no_clear_change", "improved", "not_measured"]
Wear = Literal["no_source", "too_few_commits", "wearing", "improving", "past_its_peak", "unclear"]
# The least change in the sound share that is called decay, or improvement.
CLEAR_CHANGE = 0.02
# Many a template is named like JavaScript, and is not.
_TOLERATED_SHARE = 0.01
_MARKED_FALL = 0.05
_FEWEST_COMMITS = 3


def verdict_on(change: Estimate) -> DecayVerdict:
    """What a change in the sound share says. It must be large enough, and clear of zero."""
    if change.estimate is None:
        return "not_measured"
    could_be_none = change.low is not None and change.low <= 0 <= (change.high or 0)
    if could_be_none or abs(change.estimate) < CLEAR_CHANGE - TINY:
        return "no_clear_change"
    return "decayed" if change.estimate < 0 else "improved"


def wear_of(history: History) -> Wear:
    rate, peak, last = history.rate.per_hundred_commits, history.peak, history.last
    if last is None:
        return "no_source"
    if rate.n < _FEWEST_COMMITS:
        return "too_few_commits"
    verdict = verdict_on(rate.scaled(history.rate.span / 100))
    if verdict in ("decayed", "improved"):
        return "wearing" if verdict == "decayed" else "improving"
    shares = steady_shares(point for point in history.commits if point.on_main_line)
    fall = shares[peak.sha] - shares[last.sha] if peak else 0
    return "past_its_peak" if fall >= _MARKED_FALL else "unclear"


def is_read(skipped: Sequence[Skipped], unparsed: Sequence[Unparsed]) -> bool:
    """Whether what the analyser could not read is too little to matter, and no line of Python."""
    has_python = any(is_python(file.path) for file in skipped) or any(map(is_broken, unparsed))
    shares = [1 if file.share is None else file.share for file in skipped]
    return not has_python and sum(shares) <= _TOLERATED_SHARE


def is_complete(result: Measurement) -> bool:
    has_asked_in_vain = result.scb_check is not None and result.scb_check.reason is not None
    return result.sloc > 0 and is_read(result.skipped, result.unparsed) and not has_asked_in_vain
