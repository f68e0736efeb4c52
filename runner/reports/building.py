"""Read a run's folder into a report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum
from pathlib import Path
from statistics import fmean

from runner.endpoints.usage import Usage
from runner.reports.caveats import caveats, run_caveats
from runner.reports.depreciation import build_depreciation
from runner.reports.model import Report, Row, Summary
from runner.reports.rows import build_row
from runner.reports.vigilance import build_vigilance
from runner.store.folders import RunFolder
from runner.store.ledger import Ledger


def build_report(path: Path) -> Report:
    folder = RunFolder(path)
    manifest = folder.manifest()
    config = manifest.config
    isolation = "none" if config.agent == "manual" else config.isolation
    warnings = list(run_caveats(config))
    rows: list[Row] = []
    depreciation = []
    ledgers: dict[tuple[str, int], Ledger] = {}
    for trajectory in config.trajectories:
        own = [folder.trial(trajectory.name, n + 1).ledger() for n in range(config.trials)]
        for trial, ledger in enumerate(own, 1):
            numbers = range(1, config.turns_in(trajectory) + 1)
            steps = [build_row(ledger, trajectory, trial, number) for number in numbers]
            rows += steps
            snapshots = folder.trial(trajectory.name, trial).snapshots
            depreciation.append(build_depreciation(steps, ledger, snapshots))
            ledgers[trajectory.name, trial] = ledger
        warnings += caveats(trajectory, manifest.origins[trajectory.name], own)
    summary = _summary(rows, [usage for ledger in ledgers.values() for usage in ledger.discarded])
    vigilance = build_vigilance(config, ledgers)
    complete = all(ledger.turns.keys() <= ledger.sources.keys() for ledger in ledgers.values())
    complete &= vigilance is None or "not_measured" not in vigilance.verdicts
    return Report(
        agent=config.agent,
        scripted=config.scripted,
        model=config.connection.model,
        isolation=isolation,
        isolated=isolation != "none",
        config_hash=manifest.config_hash,
        complete=complete and not summary.not_measured,
        warnings=warnings,
        summary=summary,
        checkpoints=rows,
        vigilance=vigilance,
        depreciation=tuple(depreciation),
    )


def _summary(rows: Sequence[Row], discarded: Sequence[Usage]) -> Summary:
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
