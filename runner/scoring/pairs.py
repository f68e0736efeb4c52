"""The values of a metric that two runs, or more, all have."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from metrics.stats.estimates import CONFIDENCE, Estimate
from metrics.stats.paired import Paired, paired
from runner.scoring.aggregates import estimate
from runner.scoring.metrics import METRICS, Cells, Weighted, mean_of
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
        ours, theirs = shared_cells([METRICS[metric].cells(run) for run in (a, b)], without)
        return cls(metric, _values(ours), _values(theirs))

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


def shared_cells(runs: Sequence[Cells], without: Collection[Hashable] = ()) -> list[Cells]:
    """Each run's values in the cells that all of them have."""
    shared = {
        name: [c for c in cells if c not in without and all(c in run.get(name, {}) for run in runs)]
        for name, cells in runs[0].items()
    }
    return [
        {name: {cell: run[name][cell] for cell in cells} for name, cells in shared.items() if cells}
        for run in runs
    ]


def paired_means(metric: str, runs: Mapping[str, StoredRun]) -> dict[str, Estimate]:
    """Each run's mean over what all have, by its name. One with no value at all is left out."""
    known = {name: cells for name, run in runs.items() if (cells := METRICS[metric].cells(run))}
    shared = shared_cells(list(known.values())) if known else []
    return {n: estimate(METRICS[metric], c) for n, c in zip(known, shared, strict=True) if c}


def _values(cells: Cells) -> dict[str, list[Weighted]]:
    return {name: list(own.values()) for name, own in cells.items()}
