"""A plan's report, field for field as its JSON shows it. None means "not known"."""

from typing import Literal

from metrics.grading.results import Frozen
from runner.scoring.comparison_results import Arm, Comparison, InheritanceCost
from runner.scoring.run_results import Assessment, SentenceText
from runner.store.extensions import Extension
from runner.store.plans import Bar

Outcome = Literal["passed", "missed", "not_measured"]


class BarResult(Bar):
    """One arm's verdict on one bar.

    Against the control, the figures are the arm's less the control's. `settled` says that the whole
    interval lies on one side of the bar. That interval has this `confidence`.
    """

    estimate: float | None
    low: float | None
    high: float | None
    verdict: Outcome
    settled: bool
    confidence: float
    reason: SentenceText | None


class PlanReport(Frozen):
    """A plan's result.

    In each comparison, `a` is an arm and `b` the control. `refusals` are those not made.
    `groups` are as in a Ranking. The manual arms that are `waiting` have work to hand in.
    """

    name: str
    hash: str
    control: str
    primary: str
    verdict: Outcome
    complete: bool
    stopped: str | None
    warnings: list[SentenceText]
    arms: list[Arm]
    bars: list[BarResult]
    comparisons: list[Comparison]
    refusals: list[SentenceText]
    assessment: Assessment
    groups: list[list[str]]
    inheritance_costs: list[InheritanceCost]
    extensions: list[Extension]
    waiting: list[str]


class ArmForecast(Frozen):
    """What one arm would take. `most_cost` is None where nothing bounds it."""

    name: str
    turns: int
    most_cost: float | None


class BarForecast(Bar):
    """A rule, with the chance that an arm which equals the control is ruled out by it.

    Where it `is_bound`, the chance is at most that. None is for one that cannot be told.
    """

    equal_arm_fails: float | None
    is_bound: bool


class Forecast(Frozen):
    """What a plan would take, and could show.

    `detectable` is the least true difference in the primary metric that it would likely find,
    and `power` its chance of finding one of `difference`. Of the `turns`, some may be `turns_done`.
    """

    trajectories: int
    trials: int
    turns: int
    arms: list[ArmForecast]
    most_cost: float | None
    budget: float | None
    primary: str
    detectable: float | None
    smallest_p: float
    assumptions: str
    bars: list[BarForecast]
    difference: float | None
    power: float | None
    turns_done: int
    look: int
