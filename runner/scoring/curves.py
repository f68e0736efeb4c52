"""A metric at each checkpoint, for a run and for its baselines."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from metrics.stats.estimates import Estimate
from runner.scoring.aggregates import noise_floor
from runner.scoring.metrics import METRICS, PRIMARY
from runner.scoring.run_results import SourceRow
from runner.scoring.stored_run import StoredRun

Curve = dict[int, Estimate]


def curve_rows(run: StoredRun, metric: str, names: Collection[str]) -> list[SourceRow]:
    """The rows that make these trajectories' curve. That of the code begins with the starters."""
    starts = [trial.start for trial in run.trials if trial.start.sloc]
    rows: list[SourceRow] = [*(starts if METRICS[metric].kind == "code" else ()), *run.steps]
    return [row for row in rows if row.trajectory in names]


def mean_curve(rows: Sequence[SourceRow], metric: str) -> Curve:
    """Means over the trajectories or, where there is only one, over its trials."""
    has_several = len({row.trajectory for row in rows}) > 1
    clusters: dict[int, dict[object, list[float]]] = {
        row.checkpoint: defaultdict(list) for row in rows
    }
    for row in rows:
        if (value := getattr(row, metric)) is not None:
            clusters[row.checkpoint][row.trajectory if has_several else row.trial].append(value)
    return {
        n: METRICS[metric].mean(list(map(fmean, clusters[n].values()))) for n in sorted(clusters)
    }


def baseline_curves(run: StoredRun, metric: str, names: Collection[str]) -> dict[str, Curve]:
    """The reference and the noise floor, where they cover all of these trajectories."""
    found: dict[str, list[tuple[int, float | None]]] = {}
    if (reference := run.baselines.get("reference")) and set(names) <= set(reference.names):
        rows = curve_rows(reference, metric, names)
        found["reference"] = [(row.checkpoint, getattr(row, metric)) for row in rows]
    floors = noise_floor(METRICS[metric], run) if metric == PRIMARY else {}
    if set(names) <= floors.keys():
        found["noise floor"] = [each for name in names for each in floors[name].items()]
    return {name: _means(points) for name, points in found.items()}


def _means(points: Sequence[tuple[int, float | None]]) -> Curve:
    known = defaultdict(list)
    for number, value in points:
        if value is not None:
            known[number].append(value)
    return {n: Estimate(fmean(known[n]), None, None, len(known[n])) for n in sorted(known)}
