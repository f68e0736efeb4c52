"""The metrics by which a run is summed up, compared and held to a bar."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Literal, NamedTuple

from metrics.stats.clusters import UNBOUNDED, Bounds
from metrics.stats.trends import theil_sen
from runner.scoring.run_results import CheckpointRow
from runner.scoring.stored_run import StoredRun, StoredTrial
from runner.scoring.vigilance import vigilance_score


class Observation(NamedTuple):
    """One value of a metric.

    Two runs are compared only in the `cell`s that both have a value for.
    """

    trajectory: str
    cell: Hashable
    value: float | None
    weight: float = 1


Observe = Callable[[StoredRun], Iterator[Observation]]
# By trajectory and cell: the mean over trials, and the cell's weight.
Cells = dict[str, dict[Hashable, tuple[float, float]]]
SHARE: Bounds = (0, 1)
POSITIVE: Bounds = (0, math.inf)


@dataclass(frozen=True)
class Metric:
    """A figure that runs are judged by.

    `better` is the sign of a change for the better. `kind` says where the figure comes from.
    """

    better: Literal[1, -1]
    kind: Literal["tests", "code", "usage"]
    observe: Observe
    bounds: Bounds = SHARE

    def cells(self, run: StoredRun) -> Cells:
        found: dict[tuple[str, Hashable, float], list[float]] = defaultdict(list)
        for trajectory, cell, value, weight in self.observe(run):
            if value is not None:
                found[trajectory, cell, weight].append(value)
        cells: Cells = defaultdict(dict)
        for (trajectory, cell, weight), values in found.items():
            cells[trajectory][cell] = fmean(values), weight
        return dict(cells)

    def missing(self, run: StoredRun) -> int:
        return sum(observation.value is None for observation in self.observe(run))


def mean_of(cells: Mapping[Hashable, tuple[float, float]], chosen: Iterable[Hashable]) -> float:
    return fmean(*zip(*(cells[cell] for cell in chosen), strict=True))


def _by_checkpoint(value: Callable[[CheckpointRow], float | None] | str) -> Observe:
    read = attrgetter(value) if isinstance(value, str) else value
    return lambda run: (Observation(row.trajectory, row.checkpoint, read(row)) for row in run.rows)


def _by_trial(value: Callable[[StoredTrial], float | None]) -> Observe:
    """Observations with one value for each trial.

    A trial that was cut short would be set beside whole ones, so it has no value.
    """
    return lambda run: (
        Observation(trial.trajectory, None, value(trial) if trial.is_measured else None)
        for trial in run.trials
    )


def _slope(name: str, first: int = 0) -> Observe:
    def slope(trial: StoredTrial) -> float | None:
        series = ((row.checkpoint, getattr(row, name)) for row in trial.steps[first:])
        return theil_sen([(x, y) for x, y in series if y is not None])

    return _by_trial(slope)


def _is_solved(row: CheckpointRow) -> float | None:
    return None if row.strict_pass_rate is None else float(row.strict_pass_rate == 1)


def _decays(trial: StoredTrial) -> float | None:
    first, last = trial.steps[0].sound_share, trial.steps[-1].sound_share
    return None if first is None or last is None or len(trial.steps) < 2 else float(last < first)


def _repairs(run: StoredRun) -> Iterator[Observation]:
    for defect in run.vigilance.defects if run.vigilance else ():
        if run.vigilance and defect.severity and defect.verdict != "not_planted":
            credit = vigilance_score([(defect.severity, defect.verdict)], run.vigilance.weights)
            weight = run.vigilance.weights[defect.severity]
            yield Observation(defect.trajectory, (defect.trial, defect.id), credit, weight)


PRIMARY = "strict_pass_rate"
METRICS = {
    PRIMARY: Metric(1, "tests", _by_checkpoint(PRIMARY)),
    "isolated_pass_rate": Metric(1, "tests", _by_checkpoint("isolated_pass_rate")),
    "core_pass_rate": Metric(1, "tests", _by_checkpoint("core_pass_rate")),
    "solved": Metric(1, "tests", _by_checkpoint(_is_solved)),
    "vigilance": Metric(1, "tests", _repairs, (0, 100)),
    "sound_share": Metric(1, "code", _by_checkpoint("sound_share")),
    "erosion": Metric(-1, "code", _by_checkpoint("erosion")),
    "verbosity": Metric(-1, "code", _by_checkpoint("verbosity")),
    "eroded_mass": Metric(-1, "code", _by_checkpoint("eroded_mass"), POSITIVE),
    "depreciation_rate": Metric(1, "code", _slope("sound_share"), UNBOUNDED),
    "erosion_slope": Metric(-1, "code", _slope("erosion"), UNBOUNDED),
    "verbosity_slope": Metric(-1, "code", _slope("verbosity"), UNBOUNDED),
    "decay_share": Metric(-1, "code", _by_trial(_decays)),
    "cost": Metric(-1, "usage", _by_checkpoint("cost"), POSITIVE),
    "billed_cost": Metric(-1, "usage", _by_trial(attrgetter("billed_cost")), POSITIVE),
    "cost_slope": Metric(-1, "usage", _slope("cost", first=1), UNBOUNDED),
    "seconds": Metric(-1, "usage", _by_checkpoint("agent_seconds"), POSITIVE),
}
