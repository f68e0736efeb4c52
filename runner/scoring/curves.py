"""A metric at each checkpoint, for some runs and for their baselines."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from metrics.stats.estimates import Estimate
from runner.scoring.aggregates import PASS_RATES, noise_floor
from runner.scoring.metrics import METRICS
from runner.scoring.run_results import SourceRow
from runner.scoring.stored_run import StoredRun

Curve = dict[int, Estimate]


class _Value(NamedTuple):
    trajectory: str
    trial: int
    checkpoint: int
    value: float


@dataclass(frozen=True)
class Curves:
    """The curves of one metric over the trajectories of these `names`.

    A mean by checkpoint would rise when a hard trajectory ends, so the shorter trajectories are
    stretched to the longest. Several runs are shown only where each of them has a value.
    """

    metric: str
    runs: Sequence[StoredRun]
    names: Collection[str]

    @cached_property
    def lengths(self) -> Mapping[str, int]:
        steps = self.runs[0].steps
        return {row.trajectory: row.checkpoint for row in steps if row.trajectory in self.names}

    @property
    def is_stretched(self) -> bool:
        return len(set(self.lengths.values())) > 1

    def position(self, row: SourceRow) -> float:
        """Where a checkpoint stands among those of the longest trajectory."""
        own, longest = self.lengths[row.trajectory], max(self.lengths.values())
        if row.checkpoint < 2:
            return row.checkpoint
        return 1 + (row.checkpoint - 1) * (longest - 1) / (own - 1)

    def rows(self, run: StoredRun) -> list[SourceRow]:
        """The rows to mark: those in the run's mean, and those that lack the figure."""
        return [
            row
            for row in self._rows(run)
            if getattr(row, self.metric) is None or (row.trajectory, row.checkpoint) in self._shared
        ]

    def means(self, run: StoredRun) -> Curve:
        """Means over the trajectories or, where there is only one, over its trials."""
        return self._curve(self._values(self.rows(run)))

    def baselines(self) -> dict[str, Curve]:
        """The reference and the noise floor, where they cover all of these trajectories."""
        run, found = self.runs[0], {}
        if (reference := run.baselines.get("reference")) and {*self.names} <= {*reference.names}:
            found["reference"] = self._values(self._rows(reference))
        floors = noise_floor(METRICS[self.metric], run) if self.metric in PASS_RATES else {}
        if floors and {*self.names} <= floors.keys():
            cells = ((name, *cell) for name in self.names for cell in floors[name].items())
            found["noise floor"] = [_Value(name, 1, n, value) for name, n, value in cells]
        return {name: self._baseline(values) for name, values in found.items()}

    def _baseline(self, values: Sequence[_Value]) -> Curve:
        is_alone = len(self.names) == 1
        kept = [v for v in values if is_alone or (v.trajectory, v.checkpoint) in self._shared]
        return {x: Estimate(e.estimate, None, None, e.n) for x, e in self._curve(kept).items()}

    @cached_property
    def _shared(self) -> set[tuple[str, int]]:
        """The checkpoints at which every run that has any value has one."""
        values = (self._values(self._rows(run)) for run in self.runs)
        known = [{(each.trajectory, each.checkpoint) for each in own} for own in values if own]
        return set.intersection(*known) if known else set()

    def _rows(self, run: StoredRun) -> list[SourceRow]:
        """A run's rows. Those of the code begin with the starters."""
        starts = [trial.start for trial in run.trials if trial.start.sloc]
        rows = [*(starts if METRICS[self.metric].kind == "code" else ()), *run.steps]
        return [row for row in rows if row.checkpoint <= self.lengths.get(row.trajectory, -1)]

    def _values(self, rows: Sequence[SourceRow]) -> list[_Value]:
        return [
            _Value(row.trajectory, row.trial, row.checkpoint, value)
            for row in rows
            if (value := getattr(row, self.metric)) is not None
        ]

    def _curve(self, values: Sequence[_Value]) -> Curve:
        # A mean over only the trajectories that have a starter would not join the others.
        has_starters = {each.trajectory for each in values if not each.checkpoint} == {*self.names}
        longest = max(self.lengths.values(), default=0)
        positions = range(0 if has_starters else 1, longest + 1)
        return {position: self._mean_at(position, longest, values) for position in positions}

    def _mean_at(self, position: int, longest: int, values: Sequence[_Value]) -> Estimate:
        progress = (position - 1) / max(longest - 1, 1)
        nearest = {
            name: position and 1 + int(progress * (own - 1) + 0.5)
            for name, own in self.lengths.items()
        }
        clusters: dict[object, list[float]] = defaultdict(list)
        for trajectory, trial, checkpoint, value in values:
            if checkpoint == nearest.get(trajectory):
                clusters[trajectory if len(self.names) > 1 else trial].append(value)
        return METRICS[self.metric].mean(list(map(fmean, clusters.values())))
