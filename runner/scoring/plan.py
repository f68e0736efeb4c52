"""Hold a plan's stored arms to its bars, and compare each with the control."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from metrics.stats.estimates import CONFIDENCE
from metrics.wording import Sentence
from runner.errors import RunError
from runner.scoring.aggregates import statistics_of
from runner.scoring.assessment import assess
from runner.scoring.bars import BarCheck, as_meant
from runner.scoring.comparison import Peers, terms_for, warnings_of
from runner.scoring.comparison_results import Arm, Comparison
from runner.scoring.inheritance import inheritance_costs
from runner.scoring.metrics import FOOTPRINT
from runner.scoring.plan_results import BarResult, PlanReport
from runner.scoring.stored_run import StoredRun
from runner.store.plans import PlanFolder, PlanTerms


def stored_arms(path: Path) -> dict[str, StoredRun]:
    folder = PlanFolder(path)
    return {name: StoredRun(folder.arm(name)) for name in folder.manifest().terms.arms}


def score_plan(path: Path) -> PlanReport:
    folder, runs = PlanFolder(path), stored_arms(path)
    manifest, terms = folder.manifest(), folder.manifest().terms
    if {run.manifest.plan for run in runs.values()} != {terms.link}:
        raise RunError(
            f"{folder.path}: this plan was edited after it began. Restore its files or, if an "
            "extension was cut short, repeat its command."
        )
    peers = Peers.of(runs, terms_for(list(runs.values()), None, None))
    arms = peers.arms
    comparisons, refusals = _compare_all(peers, terms.control)
    bars = _judge(terms, peers, comparisons)
    verdicts = {bar.verdict for bar in bars}
    complete = all(run.is_complete for run in runs.values())
    complete &= not refusals and "not_measured" not in verdicts
    groups, costs = (
        ([], [])
        if refusals
        else (peers.groups(comparisons.values()), inheritance_costs(runs, peers.terms))
    )
    return PlanReport(
        name=manifest.name,
        hash=manifest.hash,
        control=terms.control,
        primary=terms.primary,
        verdict="missed" if "missed" in verdicts else "passed" if complete else "not_measured",
        complete=complete,
        stopped=folder.ledger().stopped,
        warnings=[*warnings_of(list(arms.values())), *_unfinished_work(bars, runs)],
        arms=list(arms.values()),
        bars=bars,
        comparisons=list(comparisons.values()),
        refusals=refusals,
        assessment=assess(list(runs.values()), *_remarks(bars)),
        groups=groups,
        inheritance_costs=costs,
        extensions=runs[terms.control].extensions,
        waiting=_waiting(arms),
    )


def _judge(terms: PlanTerms, peers: Peers, comparable: Collection[str]) -> list[BarResult]:
    confidence = peers.terms.looks.confidence
    statistics = {name: arm.statistics for name, arm in peers.arms.items()}
    if confidence != CONFIDENCE:
        statistics = {name: statistics_of(run, confidence) for name, run in peers.runs.items()}
    facts = (terms.control, peers.runs, statistics, comparable, confidence)
    return [BarCheck(as_meant(bar), *facts).result() for bar in terms.bars]


def _waiting(arms: Mapping[str, Arm]) -> list[str]:
    return [name for name, arm in arms.items() if arm.agent == "manual" and not arm.complete]


def _remarks(bars: list[BarResult]) -> Iterator[tuple[bool, str]]:
    yield True, Sentence("The bars and the primary metric were recorded before the first turn.")
    if close := sum(bar.verdict != "not_measured" and not bar.settled for bar in bars):
        said = "{close} of the bars could go either way: no interval lies wholly on one side."
        yield False, Sentence(said, close=close)


def _unfinished_work(bars: list[BarResult], runs: dict[str, StoredRun]) -> Iterator[Sentence]:
    passed = [bar.arm for bar in bars if bar.metric in FOOTPRINT and bar.verdict == "passed"]
    for arm in dict.fromkeys(passed):
        if unsolved := sum(row.strict_pass_rate != 1 for row in runs[arm].steps):
            yield Sentence(
                "{arm} meets a bar on its footprint, and fails tests at {unsolved} of {count} "
                "checkpoints. Work that is left undone has no footprint.",
                arm=arm,
                unsolved=unsolved,
                count=len(runs[arm].steps),
            )


def _compare_all(peers: Peers, control: str) -> tuple[dict[str, Comparison], list[str]]:
    comparisons, refusals = {}, list[str]()
    for name in peers.runs:
        if name != control:
            try:
                comparisons[name] = peers.compare(name, control)
            except RunError as error:
                said, why = "{arm} and {control}: {why}", " ".join(str(error).split())
                refusals.append(Sentence(said, arm=name, control=control, why=why))
    return comparisons, refusals
