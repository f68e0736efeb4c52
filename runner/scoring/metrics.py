"""The metrics by which a run is summed up, compared and held to a bar."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from statistics import fmean
from typing import Literal, NamedTuple

from metrics.stats.clusters import cluster_mean, cluster_rate, cluster_share
from metrics.stats.estimates import CONFIDENCE, Estimate
from metrics.stats.paired import allowing_for_collapses, mean_difference
from metrics.stats.trends import theil_sen
from runner.scoring import units
from runner.scoring.decay import has_decayed
from runner.scoring.run_results import CheckpointRow
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial
from runner.scoring.usage import total
from runner.scoring.vigilance import vigilance_score


class Observation(NamedTuple):
    """One value of a metric.

    Two runs are compared only in the `cell`s that both have a value for.
    """

    trajectory: str
    trial: int
    cell: Hashable
    value: float | None
    weight: float = 1


Observe = Callable[[StoredRun], Iterator[Observation]]
# A mean over trials, and its weight.
Weighted = tuple[float, float]
# By trajectory and cell.
Cells = dict[str, dict[Hashable, Weighted]]


@dataclass(frozen=True)
class Metric:
    """A figure that runs are judged by.

    `better` is the sign of a change for the better, if either is. `kind` says where the figure
    comes from. Trajectories weigh the same, unless it `is_pooled`: then each weighs what its cells
    do.
    """

    better: Literal[1, 0, -1]
    kind: Literal["tests", "code", "usage"]
    observe: Observe
    unit: units.Unit = units.SHARE
    is_pooled: bool = False

    def cells(self, run: StoredRun) -> Cells:
        found: dict[tuple[str, Hashable, float], list[float]] = defaultdict(list)
        for trajectory, _, cell, value, weight in self.observe(run):
            if value is not None:
                found[trajectory, cell, weight].append(value)
        cells: Cells = defaultdict(dict)
        for (trajectory, cell, weight), values in found.items():
            cells[trajectory][cell] = fmean(values), weight
        return dict(cells)

    def by_trial(self, run: StoredRun) -> dict[str, list[float]]:
        """The mean of each trial that was measured to its end, by trajectory."""
        whole = {(trial.trajectory, trial.number) for trial in run.trials if trial.is_measured}
        found: dict[str, dict[int, list[Weighted]]] = defaultdict(lambda: defaultdict(list))
        for trajectory, trial, _, value, weight in self.observe(run):
            if value is not None and (trajectory, trial) in whole:
                found[trajectory][trial].append((value, weight))
        return {name: list(map(mean_of, trials.values())) for name, trials in found.items()}

    def mean(self, values: Sequence[float], confidence: float = CONFIDENCE) -> Estimate:
        """The mean of trajectories that weigh the same, with its interval."""
        if not self.unit.is_share:
            return cluster_mean(values, confidence=confidence).within(*self.unit.bounds)
        whole, mean = self.unit.bounds[1], cluster_rate if self.kind == "tests" else cluster_share
        return mean([value / whole for value in values], confidence).scaled(whole)

    def mean_difference(
        self,
        differences: Sequence[float],
        weights: Sequence[float] = (),
        confidence: float = CONFIDENCE,
    ) -> Estimate:
        widest = self.unit.bounds[1] if self.unit.is_share else math.inf
        found = mean_difference(differences, widest, weights, confidence)
        return allowing_for_collapses(found, widest) if self.kind == "tests" else found

    def missing(self, run: StoredRun) -> int:
        return sum(observation.value is None for observation in self.observe(run))

    def overall(self, trajectories: Iterable[Sequence[Weighted]]) -> float | None:
        """The one figure that some cells of some trajectories make."""
        if self.is_pooled:
            cells = [cell for own in trajectories for cell in own]
        else:
            cells = [(mean_of(own), 1) for own in trajectories]
        return mean_of(cells) if cells else None

    def weights(self, trajectories: Iterable[Sequence[Weighted]]) -> list[float]:
        """What each trajectory weighs, or nothing where all weigh the same."""
        return [sum(weight for _, weight in own) for own in trajectories if self.is_pooled]


def mean_of(cells: Iterable[Weighted]) -> float:
    return fmean(*zip(*cells, strict=True))


def _by_row(rows: str, value: Callable[[CheckpointRow], float | None] | str) -> Observe:
    read = attrgetter(value) if isinstance(value, str) else value
    return lambda run: (
        Observation(row.trajectory, row.trial, row.checkpoint, read(row))
        for row in getattr(run, rows)
    )


_by_step = partial(_by_row, "steps")
# The revelation is no step, but it is paid for.
_by_turn = partial(_by_row, "rows")


def _by_trial(value: Callable[[StoredTrial], float | None]) -> Observe:
    """Observations with one value for each trial.

    A trial that was cut short would be set beside whole ones, so it has no value.
    """
    return lambda run: (
        Observation(
            trial.trajectory, trial.number, None, value(trial) if trial.is_measured else None
        )
        for trial in run.trials
    )


def _slope(figure: str) -> Observe:
    return _by_trial(lambda trial: theil_sen(trial.series(figure)))


def _solved(rate: str) -> Observe:
    return _by_step(
        lambda row: None if (value := getattr(row, rate)) is None else float(value == 1)
    )


def _tokens(row: CheckpointRow) -> float | None:
    return total([count for _, count in row.tokens])


def _added(name: str) -> Observe:
    return _by_step(lambda row: getattr(row.footprint, name, None))


def _decays(run: StoredRun) -> Iterator[Observation]:
    return (
        Observation(each.trajectory, each.number, each.number, has_decayed(each))
        for each in run.trials
    )


def _repairs(run: StoredRun) -> Iterator[Observation]:
    for defect in run.vigilance.defects if run.vigilance else ():
        if run.vigilance and defect.severity and defect.verdict != "not_planted":
            credit = vigilance_score([(defect.severity, defect.verdict)], run.vigilance.weights)
            weight = run.vigilance.weights[defect.severity]
            yield Observation(
                defect.trajectory, defect.trial, (defect.trial, defect.id), credit, weight
            )


PRIMARY = "strict_pass_rate"
FOOTPRINT = {
    "source_lines_added": units.LINES,
    "worn_lines_added": units.LINES,
    "eroded_mass_added": units.MASS,
    "functions_made_worse": units.FUNCTIONS,
}
METRICS = {
    PRIMARY: Metric(1, "tests", _by_step(PRIMARY)),
    "isolated_pass_rate": Metric(1, "tests", _by_step("isolated_pass_rate")),
    "core_pass_rate": Metric(1, "tests", _by_step("core_pass_rate")),
    "solved": Metric(1, "tests", _solved(PRIMARY)),
    "isolated_solved": Metric(1, "tests", _solved("isolated_pass_rate")),
    "core_solved": Metric(1, "tests", _solved("core_pass_rate")),
    "vigilance": Metric(1, "tests", _repairs, units.POINTS, is_pooled=True),
    "sound_share": Metric(1, "code", _by_step("sound_share")),
    "erosion": Metric(-1, "code", _by_step("erosion"), units.RATIO),
    "verbosity": Metric(-1, "code", _by_step("verbosity"), units.RATIO),
    "eroded_mass": Metric(-1, "code", _by_step("eroded_mass"), units.MASS),
    "depreciation_rate": Metric(1, "code", _slope("sound_share"), units.SHARE_SLOPE),
    "erosion_slope": Metric(-1, "code", _slope("erosion"), units.RATIO_SLOPE),
    "verbosity_slope": Metric(-1, "code", _slope("verbosity"), units.RATIO_SLOPE),
    "decay_share": Metric(-1, "code", _decays, is_pooled=True),
    **{name: Metric(-1, "code", _added(name), unit) for name, unit in FOOTPRINT.items()},
    "cost": Metric(-1, "usage", _by_turn("cost"), units.DOLLARS),
    "billed_cost": Metric(-1, "usage", _by_trial(attrgetter("billed_cost")), units.DOLLARS),
    "cost_slope": Metric(-1, "usage", _slope("cost"), units.DOLLAR_SLOPE),
    "seconds": Metric(-1, "usage", _by_turn("agent_seconds"), units.SECONDS),
    "tokens": Metric(-1, "usage", _by_turn(_tokens), units.TOKENS),
    "tokens_per_second": Metric(1, "usage", _by_turn("tokens_per_second"), units.TOKENS),
    "joules": Metric(-1, "usage", _by_turn("joules"), units.JOULES),
    "tokens_per_joule": Metric(1, "usage", _by_turn("tokens_per_joule"), units.TOKENS),
    "idle_watts": Metric(-1, "usage", _by_turn("idle_watts"), units.WATTS),
    "accelerator_memory": Metric(0, "usage", _by_turn("accelerator_memory"), units.MEBIBYTES),
}
ENERGY = ("joules", "tokens_per_joule", "idle_watts", "accelerator_memory")
# These are measured from the starter.
CHANGES = ("depreciation_rate", "erosion_slope", "verbosity_slope", "decay_share")
# All that a bar can name. The last four are one figure for a whole run, so they have no pairs.
UNITS = {
    **{name: metric.unit for name, metric in METRICS.items()},
    **dict.fromkeys(("horizon_50", "horizon_80"), units.AMENDMENTS),
    **dict.fromkeys(("pass_at_k", "pass_all_k"), units.SHARE),
}
