"""Whether a run's code decayed, and how fast, over all its trials."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import Literal

from metrics.stats.clusters import cluster_mean
from metrics.stats.estimates import Estimate
from runner.scoring.run_results import RunReport


@dataclass(frozen=True)
class Decay:
    """The mean sound share at the trials' `first` and `last` checkpoints that have one.

    Of the `trials` that have two such checkpoints, so many have `fallen`.
    """

    first: float
    last: float
    trials: int
    fallen: int


def decay_of(report: RunReport) -> Decay | None:
    ends = [(shares[0], shares[-1]) for shares in _sound_shares(report) if len(shares) > 1]
    if not ends:
        return None
    first, last = (fmean(shares) for shares in zip(*ends, strict=True))
    return Decay(first, last, len(ends), sum(end < start for start, end in ends))


def decay_rate(report: RunReport) -> tuple[Estimate, Literal["trajectories", "trials", "steps"]]:
    """The sound share's slope for each amendment, and what its interval is taken over."""
    across = report.statistics.metrics.get("depreciation_rate")
    if across and across.n > 1:
        return Estimate(across.estimate, across.low, across.high, across.n), "trajectories"
    known = [each.rate for each in report.depreciation if each.rate.estimate is not None]
    if len(known) == 1:
        return known[0], "steps"
    return cluster_mean([each.estimate or 0 for each in known]), "trials"


def _sound_shares(report: RunReport) -> Iterator[list[float]]:
    """Each trial's known sound shares, in order."""
    rows = (row for row in report.checkpoints if not row.revelation)
    for _, own in groupby(rows, lambda row: (row.trajectory, row.trial)):
        yield [row.sound_share for row in own if row.sound_share is not None]
