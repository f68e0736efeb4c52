"""When a small footprint is no merit. Doing nothing leaves the smallest one."""

from metrics.stats.clusters import TINY
from metrics.wording import Sentence
from runner.scoring.metrics import METRICS, PRIMARY
from runner.scoring.pairs import Pairs
from runner.scoring.stored_run import StoredRun

# Pass rates this close are a tie.
_TIE = 0.01
_ENOUGH_PASSED = 0.5
# Inherited tests pass without any work, and can make up nearly all of the strict rate.
_OWN_TESTS = "isolated_pass_rate"


def why_no_merit(run: StoredRun, other: StoredRun | None = None) -> Sentence | None:
    """Why a run's small footprint, or its smaller one than the `other`'s, says nothing for it."""
    if other and any(_lag(name, run, other) > _TIE + TINY for name in (_OWN_TESTS, PRIMARY)):
        return Sentence("the smaller footprint comes with fewer passing tests")
    metric = METRICS[_OWN_TESTS]
    passed = metric.overall(list(own.values()) for own in metric.cells(run).values())
    if (passed or 0) < _ENOUGH_PASSED:
        return Sentence("the small footprint comes with under half of the new tests passing")
    return None


def _lag(name: str, run: StoredRun, other: StoredRun) -> float:
    pairs = Pairs.of(name, run, other)
    ours, theirs = (METRICS[name].overall(side.values()) or 0 for side in (pairs.a, pairs.b))
    return theirs - ours
