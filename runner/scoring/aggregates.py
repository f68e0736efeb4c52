"""A run's figures with their intervals. A trajectory is one cluster."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import get_args

from metrics.stats.clusters import cluster_rate, evened
from metrics.stats.estimates import CONFIDENCE, Estimate
from metrics.stats.reliability import Streak, pass_all, pass_at, reach, survival
from runner.scoring.follow_ups import follow_up_totals
from runner.scoring.metrics import METRICS, Cells, Metric, mean_of
from runner.scoring.primary import primary_for
from runner.scoring.run_results import (
    Aggregate,
    CheckpointRow,
    Horizon,
    Phase,
    PhaseFigures,
    Repeats,
    Statistics,
)
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial

SOLVE_RATES = ("solved", "isolated_solved", "core_solved")
PASS_RATES = ("strict_pass_rate", "isolated_pass_rate", "core_pass_rate", *SOLVE_RATES)
_BY_PHASE = (*PASS_RATES, "sound_share", "erosion", "verbosity", "cost")
RELIABILITIES = (0.5, 0.8)


def statistics_of(run: StoredRun, confidence: float = CONFIDENCE) -> Statistics:
    found = {name: _aggregate(name, run, confidence) for name in METRICS}
    trials = [[trial for trial in run.trials if trial.trajectory == name] for name in run.names]
    return Statistics(
        pass_rate=primary_for(run),
        metrics={name: each for name, each in found.items() if each.n or name in PASS_RATES},
        repeats=tuple(_repeats(trials, confidence)),
        horizons=tuple(_horizons(trials, confidence)),
        phases=tuple(_phases(run)),
        follow_ups=follow_up_totals(run.steps),
    )


def estimate(metric: Metric, cells: Cells, confidence: float = CONFIDENCE) -> Estimate:
    clusters = [list(own.values()) for own in cells.values()]
    values = list(map(mean_of, clusters))
    if weights := metric.weights(clusters):
        values = evened(values, weights)
    return replace(metric.mean(values, confidence), estimate=metric.overall(clusters))


def _phases(run: StoredRun) -> Iterator[PhaseFigures]:
    cells = {name: METRICS[name].cells(run) for name in _BY_PHASE}
    for phase in get_args(Phase):
        if rows := [row for row in run.steps if row.phase == phase]:
            found = {name: estimate(METRICS[name], _at(rows, cells[name])) for name in cells}
            known = {name: each for name, each in found.items() if each.n}
            yield PhaseFigures(phase=phase, checkpoints=len(rows), metrics=known)


def _at(rows: Iterable[CheckpointRow], cells: Cells) -> Cells:
    chosen: Cells = {}
    for row in rows:
        if cell := cells.get(row.trajectory, {}).get(row.checkpoint):
            chosen.setdefault(row.trajectory, {})[row.checkpoint] = cell
    return chosen


def by_trajectory(cells: Cells) -> dict[str, float]:
    return {name: mean_of(own.values()) for name, own in cells.items()}


def noise_floor(metric: Metric, run: StoredRun) -> dict[str, dict[int, float]]:
    """The better of the null and spam agents, in each cell that the run measured.

    A trajectory is left out unless both are known in all its cells.
    """
    if not {"null", "spam"} <= run.baselines.keys():
        return {}
    null, spam = (metric.cells(run.baselines[name]) for name in ("null", "spam"))
    floors: dict[str, dict[int, float]] = {}
    for name, cells in metric.cells(run).items():
        numbers = [number for number in cells if isinstance(number, int)]
        if set(numbers) <= null.get(name, {}).keys() & spam.get(name, {}).keys():
            floors[name] = {n: max(null[name][n], spam[name][n])[0] for n in numbers}
    return floors


def _overall_floor(name: str, run: StoredRun, trajectories: int) -> float | None:
    if name == "vigilance":
        return run.vigilance.noise_floor if run.vigilance else None
    floors = noise_floor(METRICS[name], run) if name in PASS_RATES else {}
    means = [sum(own.values()) / len(own) for own in floors.values()]
    return sum(means) / len(means) if means and len(means) == trajectories else None


def _aggregate(name: str, run: StoredRun, confidence: float) -> Aggregate:
    metric = METRICS[name]
    cells = metric.cells(run)
    return Aggregate(
        **vars(estimate(metric, cells, confidence)),
        missing=metric.missing(run),
        source=getattr(run.sources, metric.kind),
        noise_floor=_overall_floor(name, run, len(cells)),
        by_trajectory=by_trajectory(cells),
    )


def _streak(trial: StoredTrial) -> Streak:
    passed = len(list(takewhile(lambda row: row.strict_pass_rate == 1, trial.steps)))
    return Streak(passed, any(row.status != "not_measured" for row in trial.steps[passed:][:1]))


def _successes(trials: Sequence[StoredTrial]) -> tuple[int, int]:
    whole = [_streak(trial) for trial in trials if trial.is_measured]
    return sum(not streak.failed for streak in whole), len(whole)


def _repeats(trajectories: Iterable[Sequence[StoredTrial]], confidence: float) -> Iterator[Repeats]:
    counts = [(successes, trials) for successes, trials in map(_successes, trajectories) if trials]
    for k in range(1, min((trials for _, trials in counts), default=0) + 1):
        yield Repeats(
            k=k,
            pass_at_k=cluster_rate([pass_at(k, *each) for each in counts], confidence),
            pass_all_k=cluster_rate([pass_all(k, *each) for each in counts], confidence),
        )


def _horizons(trajectories: Sequence[Sequence[StoredTrial]], confidence: float) -> list[Horizon]:
    streaks = [list(map(_streak, trials)) for trials in trajectories]
    pooled = survival([streak for own in streaks for streak in own])
    bands = _bands(list(map(survival, streaks)), len(pooled), confidence)
    return [_horizon(level, pooled, bands) for level in RELIABILITIES] if pooled else []


def _horizon(level: float, curve: Sequence[float], bands: Sequence[Estimate]) -> Horizon:
    checkpoints, has_interval = reach(curve, level), bands[0].low is not None
    low = reach([band.low or 0 for band in bands], level)
    high = reach([1 if band.high is None else band.high for band in bands], level)
    return Horizon(
        reliability=level,
        checkpoints=checkpoints,
        amendments=max(0, checkpoints - 1),
        censored=checkpoints == len(curve),
        low=max(0, min(low, checkpoints) - 1) if has_interval else None,
        high=max(1, high, checkpoints) - 1 if has_interval and high < len(curve) else None,
    )


def _bands(curves: Sequence[list[float]], length: int, confidence: float) -> list[Estimate]:
    """The share of trials that still pass at each checkpoint, with its interval.

    A curve that has fallen to nothing stays there. Any other is unknown past its end.
    """
    known = [curve + [0.0] * length if curve[-1:] == [0] else curve for curve in curves]
    return [
        cluster_rate([each[n] for each in known if n < len(each)], confidence)
        for n in range(length)
    ]
