"""One arm's verdict on one bar."""

from collections.abc import Mapping
from dataclasses import dataclass

from metrics.stats.estimates import Estimate
from metrics.wording import Sentence
from runner.scoring.comparison import share_in_common
from runner.scoring.comparison_results import Arm, Comparison
from runner.scoring.footprints import why_no_merit
from runner.scoring.gaps import gap_in
from runner.scoring.metrics import FOOTPRINT, METRICS, UNITS
from runner.scoring.plan_results import BarResult
from runner.scoring.stored_run import StoredRun
from runner.scoring.vigilance_results import ENOUGH_PROVEN
from runner.store.plans import CONTROL, Bar

_ROUNDING = 1e-9
_UNKNOWN = Estimate(None, None, None, 0)


def as_meant(bar: Bar) -> Bar:
    """A stored bar on its metric's own scale. Plans once stored 80% of vigilance as 0.8."""
    unit = UNITS[bar.metric]
    level = bar.level if isinstance(bar.level, str) else unit.as_meant(bar.level, is_margin=False)
    margin = unit.as_meant(bar.margin, is_margin=True)
    return bar.model_copy(update={"level": level, "margin": margin})


@dataclass(frozen=True)
class BarCheck:
    """A bar, with all that it is judged on. `comparisons` are those of arms with the `control`."""

    bar: Bar
    control: str
    runs: Mapping[str, StoredRun]
    arms: Mapping[str, Arm]
    comparisons: Mapping[str, Comparison]

    def result(self) -> BarResult:
        bar = self.bar
        value = self._difference() if bar.level == CONTROL else self._figure(bar.arm)
        worst, best = (value.low, value.high) if bar.side == "at_least" else (value.high, value.low)
        holds = self._clears(worst if bar.confidently else value.estimate)
        reason = self._gap() or self._objection(value, holds)
        return BarResult(
            **dict(bar),
            estimate=value.estimate,
            low=value.low,
            high=value.high,
            verdict="not_measured" if reason else "passed" if holds else "missed",
            settled=not reason and self._is_settled(worst, best),
            reason=reason,
        )

    def _is_settled(self, worst: float | None, best: float | None) -> bool:
        return self._clears(worst) is True or self._clears(best) is False

    def _figure(self, arm: str) -> Estimate:
        return self.arms[arm].statistics.estimate_of(self.bar.metric)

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
        ours, theirs = self._figure(bar.arm).estimate, self._figure(self.control).estimate
        if bar.metric in METRICS or ours is None or theirs is None:
            return _UNKNOWN
        return Estimate(ours - theirs, None, None, 0)

    def _gap(self) -> Sentence | None:
        """Why the bar cannot be judged, if so."""
        bar = self.bar
        names = [bar.arm, self.control] if bar.level == CONTROL else [bar.arm]
        for name in names:
            if gap := gap_in(self.runs[name], bar.metric):
                return Sentence("{arm}: {gap}", arm=name, gap=gap)
        is_paired = bar.metric == "vigilance" and bar.level == CONTROL
        if is_paired and share_in_common(*(self.runs[name] for name in names)) < ENOUGH_PROVEN:
            return Sentence("{arm}: too few defects were proven in the control too", arm=bar.arm)
        return None

    def _objection(self, value: Estimate, holds: bool | None) -> Sentence | None:
        """Why a figure decides nothing: it is lacking, or a footprint is small for want of work."""
        bar = self.bar
        if holds is None:
            return _lack_of(value)
        if not holds or bar.metric not in FOOTPRINT or bar.side == "at_least":
            return None
        control = self.runs[self.control] if bar.level == CONTROL else None
        why = why_no_merit(self.runs[bar.arm], control)
        return Sentence("{arm}: {why}", arm=bar.arm, why=why) if why else None


def _lack_of(value: Estimate) -> Sentence:
    return Sentence("it has no value" if value.estimate is None else "it has no interval")
