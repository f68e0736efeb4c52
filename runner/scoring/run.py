"""Read a run's folder into a report."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from runner.scoring.aggregates import statistics_of
from runner.scoring.assessment import assess
from runner.scoring.caveats import caveats
from runner.scoring.decay import decay_of
from runner.scoring.depreciation import build_depreciation
from runner.scoring.models import served_by
from runner.scoring.run_results import RunReport, Statistics, Summary
from runner.scoring.standings import standings_of
from runner.scoring.stored_run import StoredRun
from runner.scoring.usage import total


def score_run(run: StoredRun) -> RunReport:
    # Each trial's rework waits for a git process.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        depreciation = tuple(pool.map(build_depreciation, run.trials))
    statistics = statistics_of(run)
    return RunReport(
        agent=run.config.agent,
        scripted=run.config.scripted,
        model=run.config.connection.model,
        isolation=run.isolation,
        isolated=run.isolation != "none",
        config_hash=run.manifest.config_hash,
        complete=run.is_complete,
        warnings=list(caveats(run)),
        summary=_summary(run, statistics),
        decay=decay_of(run, statistics),
        starts=[trial.start for trial in run.trials],
        checkpoints=run.rows,
        vigilance=run.vigilance,
        depreciation=depreciation,
        sources=run.sources,
        served_by=served_by(run),
        imported=run.manifest.imported,
        statistics=statistics,
        assessment=assess([run]),
        extensions=run.extensions,
        standings=standings_of(run, statistics.pass_rate),
    )


def _summary(run: StoredRun, statistics: Statistics) -> Summary:
    statuses = Counter(row.status for row in run.steps)
    discarded = [usage for trial in run.trials for usage in trial.ledger.discarded]
    return Summary(
        checkpoints=len(run.steps),
        graded=statuses["graded"],
        not_measured=statuses["not_measured"],
        not_reached=statuses["not_reached"],
        solved=sum(row.strict_pass_rate == 1 for row in run.steps),
        isolated_solved=sum(row.isolated_pass_rate == 1 for row in run.steps),
        core_solved=sum(row.core_pass_rate == 1 for row in run.steps),
        strict_pass_rate=statistics.metrics["strict_pass_rate"].estimate,
        isolated_pass_rate=statistics.metrics["isolated_pass_rate"].estimate,
        core_pass_rate=statistics.metrics["core_pass_rate"].estimate,
        cost=total([row.cost for row in run.rows if row.commit]),
        discarded_turns=len(discarded),
        discarded_cost=total([usage.cost for usage in discarded]),
    )
