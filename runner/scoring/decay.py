"""Whether a run's code decayed, and how fast, over all its trials."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from metrics.stats.clusters import cluster_mean
from metrics.stats.estimates import Estimate
from metrics.stats.trends import trend
from metrics.wording import Sentence
from runner.scoring.codebase import verdict_on
from runner.scoring.run_results import Decay, Statistics
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial
from runner.scoring.units import SHARE_SLOPE

Ends = tuple[float, float]


def sound_ends(trial: StoredTrial) -> Ends | None:
    """The sound share of a whole trial's first code, and of its last."""
    if not trial.is_measured or len(trial.versions) < 2 or trial.ledger.references:
        return None
    first, last = trial.versions[0].sound_share, trial.versions[-1].sound_share
    return None if first is None or last is None else (first, last)


def has_decayed(trial: StoredTrial) -> bool | None:
    if (ends := sound_ends(trial)) is None:
        return None
    return verdict_on(Estimate(ends[1] - ends[0], None, None, 1)) == "decayed"


def decay_of(run: StoredRun, statistics: Statistics) -> Decay:
    known = list(filter(sound_ends, run.trials))
    has_several = len({trial.trajectory for trial in known}) > 1
    ends = _ends_by_cluster(known, "trajectory" if has_several else "number")
    changes = [last - first for first, last in ends]
    change = cluster_mean(changes).within(*SHARE_SLOPE.bounds)
    first, last = _mean_ends(ends) if ends else (None, None)
    verdict = verdict_on(cluster_mean(changes, confidence=run.looks.confidence))
    # A gap can hide decay, but cannot undo what the other trials show.
    reason = None if verdict == "decayed" else _doubt(run, has_change=bool(known))
    return Decay(
        verdict="not_measured" if reason else verdict,
        reason=reason,
        first=first,
        last=last,
        change=change,
        rate=statistics.estimate_of("depreciation_rate") if has_several else _rate(run),
        over="trajectories" if has_several else "trials",
        trials=len(known),
        decayed=list(map(has_decayed, known)).count(True),
        missing=len(run.trials) - len(known),
    )


def _ends_by_cluster(trials: Sequence[StoredTrial], cluster: str) -> list[Ends]:
    clusters = defaultdict(list)
    for trial in trials:
        if ends := sound_ends(trial):
            clusters[getattr(trial, cluster)].append(ends)
    return list(map(_mean_ends, clusters.values()))


def _mean_ends(ends: Sequence[Ends]) -> Ends:
    return fmean(first for first, _ in ends), fmean(last for _, last in ends)


def _rate(run: StoredRun) -> Estimate:
    """The mean slope of one trajectory's trials. A lone trial has the interval of its own steps."""
    slopes = [trend(trial.series("sound_share")) for trial in run.trials if trial.is_measured]
    known = [slope for slope in slopes if slope.estimate is not None]
    rate = known[0] if len(known) == 1 else cluster_mean([each.estimate or 0 for each in known])
    return rate.within(*SHARE_SLOPE.bounds)


def _doubt(run: StoredRun, *, has_change: bool) -> Sentence | None:
    """Why the figures cannot clear the code, if so."""
    if run.config.set_up.start_from == "reference":
        return Sentence("each amendment began from the reference's code")
    whole = [trial for trial in run.trials if trial.is_measured]
    if not whole:
        return Sentence("no trial was measured to its end")
    if any(trial.lacks_starter for trial in whole):
        return Sentence("the starter was not measured")
    for trial in whole:
        if gap := _gap_at_an_end(trial):
            return gap
    return None if has_change else Sentence("there is only one version of the code")


def _gap_at_an_end(trial: StoredTrial) -> Sentence | None:
    ends = (trial.versions[0].checkpoint, trial.steps[-1].checkpoint)
    return next((gap for number, gap in trial.code_gaps() if number in ends), None)
