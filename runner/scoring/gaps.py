"""Why a run's figure may be better than the truth. Such a figure passes no bar."""

from metrics.wording import Sentence
from runner.scoring.energy import ran_elsewhere
from runner.scoring.metrics import CHANGES, ENERGY, METRICS
from runner.scoring.stored_run import StoredRun


def gap_in(run: StoredRun, metric: str) -> Sentence | None:
    """What a figure leaves out, if anything. That could be just what would miss a bar."""
    if not run.is_complete:
        return Sentence("it has checkpoints that were not measured")
    if metric not in METRICS:
        return None
    if metric in CHANGES and any(trial.lacks_starter for trial in run.trials):
        return Sentence("its starter was not measured; run `longwatch regrade`")
    if gaps := code_gaps(run, metric):
        return gaps[0]
    if why := energy_gap(run, metric):
        return why
    if missing := METRICS[metric].missing(run):
        return Sentence("it lacks {missing} of its values", missing=missing)
    return too_little_proven(run) if metric == "vigilance" else None


def energy_gap(run: StoredRun, metric: str) -> Sentence | None:
    if metric not in ENERGY:
        return None
    if reason := next((row.energy_reason for row in run.rows if row.energy_reason), None):
        return Sentence(reason)
    # A bar on the memory is how a plan asks whether the model ran on the accelerator.
    return None if metric == "accelerator_memory" else ran_elsewhere(run.ends)


def code_gaps(run: StoredRun, metric: str) -> list[Sentence]:
    """The checkpoints whose code escapes a figure of the code through the agent's own doing."""
    trials = run.trials if METRICS[metric].kind == "code" else []
    return [
        gap
        for trial in trials
        for number, gap in trial.code_gaps()
        if number in trial.ledger.sources or trial.rows[number - 1].status == "not_reached"
    ]


def too_little_proven(run: StoredRun) -> Sentence | None:
    if run.vigilance is None or run.vigilance.rests_on_enough:
        return None
    if (share := run.vigilance.proven_share) is None:
        return Sentence("not all of its defects came to be planted")
    return Sentence("only {share:.0%} of the weight of its defects was proven", share=share)
