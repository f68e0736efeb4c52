"""Verdicts on a codebase, from what `measure` and `history` found."""

from typing import Literal

from metrics import Measurement
from metrics.history.results import History
from metrics.source.languages import BY_SUFFIX, PYTHON
from metrics.source.roles import suffix_of

Wear = Literal["no_source", "too_few_commits", "wearing", "improving", "past_its_peak", "unclear"]
# Many a template is named like JavaScript, and is not.
_TOLERATED_SHARE = 0.01
_MARKED_FALL = 0.05


def wear_of(history: History) -> Wear:
    rate, peak, last = history.rate.per_hundred_commits, history.peak, history.last
    if last is None:
        return "no_source"
    if rate.low is None or rate.high is None:
        return "too_few_commits"
    if rate.high < 0:
        return "wearing"
    if rate.low > 0:
        return "improving"
    fall = (peak.sound_share or 0) - (last.sound_share or 0) if peak else 0
    return "past_its_peak" if fall >= _MARKED_FALL else "unclear"


def is_complete(result: Measurement) -> bool:
    is_python = [BY_SUFFIX.get(suffix_of(file.path), PYTHON) is PYTHON for file in result.skipped]
    shares = [1 if file.share is None else file.share for file in result.skipped]
    has_asked_in_vain = result.scb_check is not None and result.scb_check.reason is not None
    is_read = not any(is_python) and sum(shares) <= _TOLERATED_SHARE
    return result.sloc > 0 and is_read and not has_asked_in_vain
