"""The values of a metric that two runs both have."""

import math
from dataclasses import dataclass
from functools import cached_property

from metrics.stats.paired import Paired, paired
from runner.scoring.metrics import METRICS, Weighted, mean_of
from runner.scoring.stored_run import StoredRun


@dataclass(frozen=True)
class Pairs:
    """The cells of a metric that both runs have: each run's values, by trajectory."""

    metric: str
    a: dict[str, list[Weighted]]
    b: dict[str, list[Weighted]]

    @classmethod
    def of(cls, metric: str, a: StoredRun, b: StoredRun) -> "Pairs":
        ours, theirs = METRICS[metric].cells(a), METRICS[metric].cells(b)
        pairs = cls(metric, {}, {})
        for name, cells in ours.items():
            if shared := [cell for cell in cells if cell in theirs.get(name, {})]:
                pairs.a[name] = [cells[cell] for cell in shared]
                pairs.b[name] = [theirs[name][cell] for cell in shared]
        return pairs

    @property
    def differences(self) -> dict[str, float]:
        return {name: mean_of(self.a[name]) - mean_of(self.b[name]) for name in self.a}

    @cached_property
    def test(self) -> Paired:
        metric = METRICS[self.metric]
        widest = metric.unit.bounds[1] if metric.unit.is_share else math.inf
        return paired(list(self.differences.values()), widest, metric.weights(self.a.values()))
