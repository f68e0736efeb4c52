"""Read a run's folder into a report."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import fsum
from statistics import fmean

from runner.scoring.aggregates import statistics_of
from runner.scoring.assessment import assess
from runner.scoring.caveats import caveats
from runner.scoring.run_results import CheckpointRow, RunReport, Summary
from runner.scoring.stored_run import StoredRun, StoredTrial
from runner.store.usage import Usage


def score_run(run: StoredRun) -> RunReport:
    discarded = [usage for trial in run.trials for usage in trial.ledger.discarded]
    # Each trial's rework waits for a git process.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        depreciation = tuple(pool.map(StoredTrial.depreciation, run.trials))
    return RunReport(
        agent=run.config.agent,
        scripted=run.config.scripted,
        model=run.config.connection.model,
        isolation=run.isolation,
        isolated=run.isolation != "none",
        config_hash=run.manifest.config_hash,
        complete=run.is_complete,
        warnings=list(caveats(run)),
        summary=_summary(run.rows, discarded),
        checkpoints=run.rows,
        vigilance=run.vigilance,
        depreciation=depreciation,
        sources=run.sources,
        imported=run.manifest.imported,
        statistics=statistics_of(run),
        assessment=assess([run]),
    )


def _summary(rows: Sequence[CheckpointRow], discarded: Sequence[Usage]) -> Summary:
    statuses = Counter(row.status for row in rows)
    return Summary(
        checkpoints=len(rows),
        graded=statuses["graded"],
        not_measured=statuses["not_measured"],
        not_reached=statuses["not_reached"],
        solved=sum(row.strict_pass_rate == 1 for row in rows),
        strict_pass_rate=_mean(row.strict_pass_rate for row in rows),
        isolated_pass_rate=_mean(row.isolated_pass_rate for row in rows),
        core_pass_rate=_mean(row.core_pass_rate for row in rows),
        cost=_total([row.cost for row in rows if row.commit]),
        discarded_turns=len(discarded),
        discarded_cost=_total([usage.cost for usage in discarded]),
    )


def _total(costs: Sequence[float | None]) -> float | None:
    known = [cost for cost in costs if cost is not None]
    return fsum(known) if costs and known == costs else None


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
