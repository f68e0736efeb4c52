"""Inheritance cost: what an agent's own earlier work costs it at later amendments."""

from collections.abc import Mapping
from itertools import permutations

from runner.scoring.comparison_results import Difference, InheritanceCost
from runner.scoring.conditions import configured_mismatches
from runner.scoring.differences import ComparisonTerms, judged
from runner.scoring.metrics import METRICS
from runner.scoring.pairs import Pairs
from runner.scoring.set_ups import set_up_mismatches
from runner.scoring.stored_run import StoredRun

_METRICS = ("isolated_pass_rate", "tokens", "seconds")
_VERDICTS = {"a_better": "gain", "b_better": "cost", "not_separable": "not_separable"}


def inheritance_costs(
    runs: Mapping[str, StoredRun], terms: ComparisonTerms
) -> list[InheritanceCost]:
    """The costs for each two runs that differ only in whose code an amendment begins from."""
    costs = []
    for (name, own), (other, restarted) in permutations(runs.items(), 2):
        if _is_restarted_twin(restarted, own):
            # Both begin the first checkpoint from the starter.
            pairs = [Pairs.of(metric, own, restarted, without=[1]) for metric in _METRICS]
            found = judged(pairs, (own, restarted), terms)
            costs += [_as_cost(each, name, other) for each in found]
    return costs


def _is_restarted_twin(run: StoredRun, own: StoredRun) -> bool:
    names = [each.name for each in set_up_mismatches(run.config, own.config)]
    is_alike = names == ["start_from"] and not any(configured_mismatches(run.config, own.config))
    return is_alike and run.config.set_up.start_from == "reference"


def _as_cost(found: Difference, arm: str, reference_arm: str) -> InheritanceCost:
    ends = (found.estimate, found.low, found.high)
    if METRICS[found.metric].better > 0:
        # Subtracting from 0 leaves no negative zero.
        estimate, high, low = (None if each is None else 0 - each for each in ends)
    else:
        estimate, low, high = ends
    return InheritanceCost.model_validate(
        {
            "arm": arm,
            "reference_arm": reference_arm,
            "metric": found.metric,
            "own": found.a,
            "reference": found.b,
            "estimate": estimate,
            "low": low,
            "high": high,
            "n": found.n,
            "verdict": _VERDICTS[found.verdict],
            "reason": found.reason,
        }
    )
