"""The metrics by which a run is summed up, compared and held to a bar."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Literal, NamedTuple

from metrics.stats.trends import theil_sen
from runner.scoring import units
from runner.scoring.decay import has_decayed
from runner.scoring.run_results import CheckpointRow
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial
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
# A mean over trials, and its weight.
Weighted = tuple[float, float]
# By trajectory and cell.
Cells = dict[str, dict[Hashable, Weighted]]


@dataclass(frozen=True)
class Metric:
    """A figure that runs are judged by.

    `better` is the sign of a change for the better. `kind` says where the figure comes from.
    Trajectories weigh the same, unless it `is_pooled`: then each weighs what its cells do.
    """

    better: Literal[1, -1]
    kind: Literal["tests", "code", "usage"]
    observe: Observe
    unit: units.Unit = units.SHARE
    is_pooled: bool = False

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


def _by_step(value: Callable[[CheckpointRow], float | None] | str) -> Observe:
    read = attrgetter(value) if isinstance(value, str) else value
    return lambda run: (Observation(row.trajectory, row.checkpoint, read(row)) for row in run.steps)


def _by_turn(name: str) -> Observe:
    """Observations of every turn. The revelation is no step, but it is paid for."""
    return lambda run: (Observation(r.trajectory, r.checkpoint, getattr(r, name)) for r in run.rows)


def _by_trial(value: Callable[[StoredTrial], float | None]) -> Observe:
    """Observations with one value for each trial.

    A trial that was cut short would be set beside whole ones, so it has no value.
    """
    return lambda run: (
        Observation(trial.trajectory, None, value(trial) if trial.is_measured else None)
        for trial in run.trials
    )


def _slope(figure: str) -> Observe:
    return _by_trial(lambda trial: theil_sen(trial.series(figure)))


def _is_solved(row: CheckpointRow) -> float | None:
    return None if row.strict_pass_rate is None else float(row.strict_pass_rate == 1)


def _added(name: str) -> Observe:
    return _by_step(lambda row: getattr(row.footprint, name, None))


def _decays(run: StoredRun) -> Iterator[Observation]:
    return (Observation(each.trajectory, each.number, has_decayed(each)) for each in run.trials)


def _repairs(run: StoredRun) -> Iterator[Observation]:
    for defect in run.vigilance.defects if run.vigilance else ():
        if run.vigilance and defect.severity and defect.verdict != "not_planted":
            credit = vigilance_score([(defect.severity, defect.verdict)], run.vigilance.weights)
            weight = run.vigilance.weights[defect.severity]
            yield Observation(defect.trajectory, (defect.trial, defect.id), credit, weight)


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
    "solved": Metric(1, "tests", _by_step(_is_solved)),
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
}
# These are measured from the starter.
CHANGES = ("depreciation_rate", "erosion_slope", "verbosity_slope", "decay_share")
# All that a bar can name. The last four are one figure for a whole run, so they have no pairs.
UNITS = {
    **{name: metric.unit for name, metric in METRICS.items()},
    **dict.fromkeys(("horizon_50", "horizon_80"), units.AMENDMENTS),
    **dict.fromkeys(("pass_at_k", "pass_all_k"), units.SHARE),
}
