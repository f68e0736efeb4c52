"""Whether a run's code decayed, in plain words and with its uncertainty."""

from collections.abc import Iterator
from itertools import groupby
from statistics import fmean

from metrics.stats.clusters import cluster_mean
from metrics.stats.estimates import Estimate
from runner.reports.measures import PRIMARY
from runner.reports.model import Report
from runner.reports.terminal import figure, points
from runner.reports.vigilance_table import summary_of


def answer(report: Report) -> str:
    if report.summary.not_measured == report.summary.checkpoints:
        return "Nothing was measured, so nothing is known about this agent."
    ends = _ends(report)
    if not ends:
        return "There is too little readable code to say whether it decayed."
    fallen = sum(last < first for first, last in ends)
    verdict = f"The code decayed in {fallen} of {len(ends)} trials."
    if fallen in (0, len(ends)):
        verdict = "The code decayed." if fallen else "The code did not decay."
    first, last = (fmean(shares) for shares in zip(*ends, strict=True))
    mean = "On average, its" if len(ends) > 1 else "Its"
    return f"{verdict} {mean} share of sound lines went from {first:.1%} to {last:.1%}."


def details(report: Report) -> Iterator[str]:
    rate, basis = _rate(report)
    if rate.estimate is not None:
        yield f"For each amendment, that share moves by {points(rate)}, {basis}."
    tests = report.statistics.metrics[PRIMARY]
    if tests.estimate is not None:
        interval = "" if tests.low is None else f" (95%: {tests.low:.1%} to {tests.high:.1%})"
        floor = "not measured" if tests.noise_floor is None else figure(tests.noise_floor, ".1%")
        yield f"It passed {tests.estimate:.1%} of the tests{interval}. The noise floor is {floor}."
    if report.vigilance:
        yield summary_of(report.vigilance)
    if gaps := report.summary.not_measured:
        yield f"{gaps} of {report.summary.checkpoints} checkpoints were not measured."


def _ends(report: Report) -> list[tuple[float, float]]:
    """Each trial's first and last known sound share, where it has two."""
    rows = (row for row in report.checkpoints if not row.revelation)
    trials = (own for _, own in groupby(rows, lambda row: (row.trajectory, row.trial)))
    series = ([row.sound_share for row in own if row.sound_share is not None] for own in trials)
    return [(shares[0], shares[-1]) for shares in series if len(shares) > 1]


def _rate(report: Report) -> tuple[Estimate, str]:
    across = report.statistics.metrics.get("depreciation_rate")
    if across and across.n > 1:
        rate = Estimate(across.estimate, across.low, across.high, across.n)
        return rate, f"over {across.n} trajectories"
    known = [each.rate for each in report.depreciation if each.rate.estimate is not None]
    if len(known) == 1:
        return known[0], "in this one trial"
    return cluster_mean([each.estimate or 0 for each in known]), f"over {len(known)} trials"
