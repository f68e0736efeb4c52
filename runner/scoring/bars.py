"""One arm's verdict on one bar."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from metrics.stats.estimates import Estimate
from metrics.wording import Sentence
from runner.scoring.differences import share_in_common
from runner.scoring.footprints import why_no_merit
from runner.scoring.gaps import gap_in
from runner.scoring.metrics import FOOTPRINT, METRICS, UNITS
from runner.scoring.pairs import Pairs
from runner.scoring.plan_results import BarResult
from runner.scoring.run_results import Statistics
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


def holds(bar: Bar, value: Estimate) -> bool | None:
    """Whether a figure meets a rule. None if it, or an interval that the rule needs, is lacking."""
    worst, best = _ends(bar, value)
    if not bar.confidently:
        return _clears(bar, value.estimate)
    if bar.kind == "bar":
        return _clears(bar, worst)
    return _clears(bar, value.estimate) or _clears(bar, best)


def _ends(bar: Bar, value: Estimate) -> tuple[float | None, float | None]:
    """The end of an interval that is worst for an arm, and the best."""
    return (value.low, value.high) if bar.side == "at_least" else (value.high, value.low)


def _clears(bar: Bar, value: float | None) -> bool | None:
    if value is None:
        return None
    level = 0 if isinstance(bar.level, str) else bar.level
    ahead = value - level if bar.side == "at_least" else level - value
    return ahead >= -bar.margin - _ROUNDING


@dataclass(frozen=True)
class BarCheck:
    """A bar, with all that it is judged on.

    The arms that are `comparable` can be set against the `control`. Their `statistics` have
    intervals of this `confidence`.
    """

    bar: Bar
    control: str
    runs: Mapping[str, StoredRun]
    statistics: Mapping[str, Statistics]
    comparable: Collection[str]
    confidence: float

    def result(self) -> BarResult:
        bar = self.bar
        value = self._difference() if bar.level == CONTROL else self._figure(bar.arm)
        (worst, best), is_met = _ends(bar, value), holds(bar, value)
        reason = self._gap() or self._objection(value, is_met)
        return BarResult(
            **dict(bar),
            estimate=value.estimate,
            low=value.low,
            high=value.high,
            verdict="not_measured" if reason else "passed" if is_met else "missed",
            settled=not reason and (_clears(bar, worst) is True or _clears(bar, best) is False),
            confidence=self.confidence,
            reason=reason,
        )

    def _figure(self, arm: str) -> Estimate:
        return self.statistics[arm].estimate_of(self.bar.metric)

    def _difference(self) -> Estimate:
        bar = self.bar
        if bar.arm not in self.comparable:
            return _UNKNOWN
        if bar.metric in METRICS:
            pairs = Pairs.of(bar.metric, self.runs[bar.arm], self.runs[self.control])
            return pairs.mean(self.confidence)
        ours, theirs = self._figure(bar.arm).estimate, self._figure(self.control).estimate
        return (
            _UNKNOWN if ours is None or theirs is None else Estimate(ours - theirs, None, None, 0)
        )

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

    def _objection(self, value: Estimate, is_met: bool | None) -> Sentence | None:
        """Why a figure decides nothing: it is lacking, or a footprint is small for want of work."""
        bar = self.bar
        if is_met is None:
            return _lack_of(value)
        if not is_met or bar.metric not in FOOTPRINT or bar.side == "at_least":
            return None
        control = self.runs[self.control] if bar.level == CONTROL else None
        why = why_no_merit(self.runs[bar.arm], control)
        return Sentence("{arm}: {why}", arm=bar.arm, why=why) if why else None


def _lack_of(value: Estimate) -> Sentence:
    return Sentence("it has no value" if value.estimate is None else "it has no interval")
