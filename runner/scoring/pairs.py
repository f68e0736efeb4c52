"""The values of a metric that two runs both have."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property

from metrics.stats.estimates import CONFIDENCE, Estimate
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
    def of(
        cls, metric: str, a: StoredRun, b: StoredRun, without: Collection[Hashable] = ()
    ) -> "Pairs":
        ours, theirs = METRICS[metric].cells(a), METRICS[metric].cells(b)
        pairs = cls(metric, {}, {})
        for name, cells in ours.items():
            if shared := [
                cell for cell in cells if cell in theirs.get(name, {}) and cell not in without
            ]:
                pairs.a[name] = [cells[cell] for cell in shared]
                pairs.b[name] = [theirs[name][cell] for cell in shared]
        return pairs

    @property
    def differences(self) -> dict[str, float]:
        return {name: mean_of(self.a[name]) - mean_of(self.b[name]) for name in self.a}

    @cached_property
    def test(self) -> Paired | None:
        return paired(list(self.differences.values()), self._weights)

    def mean(self, confidence: float = CONFIDENCE) -> Estimate:
        differences = list(self.differences.values())
        return METRICS[self.metric].mean_difference(differences, self._weights, confidence)

    @property
    def _weights(self) -> list[float]:
        return METRICS[self.metric].weights(self.a.values())
