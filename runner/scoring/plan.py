"""Hold a plan's stored arms to its bars, and compare each with the control."""

from dataclasses import dataclass
from pathlib import Path

from metrics.stats.estimates import Estimate
from runner.errors import RunError
from runner.scoring.assessment import assess
from runner.scoring.comparison import arm_of, compare, terms_for
from runner.scoring.comparison_results import Arm, Comparison
from runner.scoring.plan_results import BarResult, PlanReport
from runner.scoring.stored_run import StoredRun
from runner.store.plans import CONTROL, Bar, PlanFolder

_ROUNDING = 1e-9
_UNKNOWN = Estimate(None, None, None, 0)


def stored_arms(path: Path) -> dict[str, StoredRun]:
    folder = PlanFolder(path)
    return {name: StoredRun(folder.arm(name)) for name in folder.manifest().terms.arms}


def score_plan(path: Path) -> PlanReport:
    folder, runs = PlanFolder(path), stored_arms(path)
    manifest, terms = folder.manifest(), folder.manifest().terms
    if {run.manifest.plan for run in runs.values()} != {terms.link}:
        raise RunError(f"{folder.path}: this plan was edited after it began. Restore its files.")
    arms = {name: arm_of(name, run) for name, run in runs.items()}
    comparisons, refusals = _compare_all(runs, terms.control)
    bars = [_BarCheck(bar, arms, arms[terms.control], comparisons).result() for bar in terms.bars]
    verdicts = {bar.verdict for bar in bars}
    complete = all(arm.complete for arm in arms.values()) and not refusals
    complete &= "not_measured" not in verdicts
    return PlanReport(
        name=manifest.name,
        hash=manifest.hash,
        control=terms.control,
        primary=terms.primary,
        verdict="missed" if "missed" in verdicts else "passed" if complete else "not_measured",
        complete=complete,
        stopped=folder.ledger().stopped,
        arms=list(arms.values()),
        bars=bars,
        comparisons=list(comparisons.values()),
        refusals=refusals,
        assessment=assess(list(runs.values()), *_remarks(bars)),
    )


def _remarks(bars: list[BarResult]) -> list[tuple[bool, str]]:
    close = sum(bar.verdict != "not_measured" and not bar.settled for bar in bars)
    return [
        (True, "The bars and the primary metric were recorded before the first turn."),
        *[(False, f"{close} of the bars lie within their intervals, and could go either way.")]
        * bool(close),
    ]


def _compare_all(
    runs: dict[str, StoredRun], control: str
) -> tuple[dict[str, Comparison], list[str]]:
    comparisons, refusals = {}, []
    for name, run in runs.items():
        if name != control:
            pair = {name: run, control: runs[control]}
            try:
                comparisons[name] = compare(pair, terms_for(run, runs[control], None, None))
            except RunError as error:
                refusals.append(f"{name} and {control}: {' '.join(str(error).split())}")
    return comparisons, refusals


@dataclass(frozen=True)
class _BarCheck:
    bar: Bar
    arms: dict[str, Arm]
    control: Arm
    comparisons: dict[str, Comparison]

    def result(self) -> BarResult:
        bar, value = self.bar, self._value()
        worst, best = (value.low, value.high) if bar.side == "at_least" else (value.high, value.low)
        holds, reason = (
            self._clears(worst if bar.confidently else value.estimate),
            self._why_unknown(),
        )
        if holds is None and reason is None:
            reason = "it has no value" if value.estimate is None else "it has no interval"
        is_settled = self._clears(worst) is True or self._clears(best) is False
        return BarResult(
            **dict(bar),
            estimate=value.estimate,
            low=value.low,
            high=value.high,
            verdict="not_measured" if reason else "passed" if holds else "missed",
            settled=not reason and is_settled,
            reason=reason,
        )

    def _value(self) -> Estimate:
        bar = self.bar
        return (
            self._difference()
            if bar.level == CONTROL
            else self.arms[bar.arm].statistics.estimate_of(bar.metric)
        )

    def _clears(self, value: float | None) -> bool | None:
        if value is None:
            return None
        bar = self.bar
        level = 0 if isinstance(bar.level, str) else bar.level
        ahead = value - level if bar.side == "at_least" else level - value
        return ahead >= -bar.margin - _ROUNDING

    def _difference(self) -> Estimate:
        bar = self.bar
        if bar.arm not in self.comparisons:
            return _UNKNOWN
        for each in self.comparisons[bar.arm].differences:
            if each.metric == bar.metric:
                return Estimate(each.estimate, each.low, each.high, each.n)
        ours, theirs = (
            arm.statistics.estimate_of(bar.metric).estimate
            for arm in (self.arms[bar.arm], self.control)
        )
        is_paired = bar.metric in self.control.statistics.metrics
        return (
            _UNKNOWN
            if is_paired or ours is None or theirs is None
            else Estimate(ours - theirs, None, None, 0)
        )

    def _why_unknown(self) -> str | None:
        """Why the bar cannot be judged, if so.

        What is missing could be just what would miss the bar.
        """
        for arm in (self.arms[self.bar.arm], *[self.control] * (self.bar.level == CONTROL)):
            if not arm.complete:
                return f"{arm.name} has checkpoints that were not measured"
            if (figure := arm.statistics.metrics.get(self.bar.metric)) and figure.missing:
                return f"{arm.name} lacks {figure.missing} of its values"
        return None
