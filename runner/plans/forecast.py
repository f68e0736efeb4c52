"""What a plan would take and could show, before it is run."""

from collections.abc import Iterable
from statistics import fmean

from metrics.stats.estimates import Estimate
from metrics.stats.looks import Looks
from metrics.stats.paired import smallest_p
from metrics.stats.power import detectable, noise, power, resamples
from runner.plans.assumptions import Assumptions
from runner.plans.file import ArmSection
from runner.plans.pilot import Pilot
from runner.plans.plan import Plan, is_scripted
from runner.runs.starting import load_all
from runner.scoring import usage
from runner.scoring.bars import holds
from runner.scoring.metrics import METRICS
from runner.scoring.plan_results import ArmForecast, BarForecast, Forecast
from runner.store.plans import CONTROL, Bar


def forecast(plan: Plan, pilot: Pilot | None, looks: Looks, turns_done: int) -> Forecast:
    file, trajectories = plan.file, load_all(plan.trajectories)
    steps = [len(each.checkpoints[: file.checkpoints]) for each in trajectories]
    arms = [_arm(plan, arm, steps) for arm in file.arms]
    total = usage.total([arm.most_cost for arm in arms])
    assumed, count = Assumptions(plan, plan.primary, pilot), len(trajectories)
    least, chance = _power(assumed, count, looks)
    return Forecast(
        trajectories=count,
        trials=file.trials,
        turns=sum(arm.turns for arm in arms),
        arms=arms,
        most_cost=total if total is None else min(total, file.budget.cost or total),
        budget=file.budget.cost,
        primary=assumed.primary,
        detectable=least,
        smallest_p=smallest_p(count),
        bars=_bars(assumed, count, looks.confidence),
        assumptions=assumed.in_words,
        difference=assumed.difference,
        power=chance,
        turns_done=turns_done,
        look=looks.number,
    )


def _power(assumed: Assumptions, count: int, looks: Looks) -> tuple[float | None, float | None]:
    """The least difference that is likely to be found, and the chance for the assumed one."""
    file, variation = assumed.plan.file, assumed.variation(assumed.primary)
    if variation is None or len(file.arms) < 2:
        return None, None
    spread, level = variation.spread(file.trials), looks.level / (len(file.arms) - 1)
    chance = power(count, assumed.difference, spread, level) if assumed.difference else None
    return detectable(count, spread, level), chance


def _arm(plan: Plan, arm: ArmSection, steps: list[int]) -> ArmForecast:
    file, limits = plan.file, plan.limits_of(arm)
    turns = file.trials * sum(each * (2 if arm.follow_up else 1) + file.vigilance for each in steps)
    bounds = [0.0] if is_scripted(arm) else []
    if arm.prices and limits.cost_limit:
        bounds.append(limits.cost_limit)
    if arm.prices and limits.token_limit:
        bounds.append(limits.token_limit * max(dict(arm.prices).values()) / 1e6)
    return ArmForecast(
        name=arm.name, turns=turns, most_cost=turns * min(bounds) if bounds else None
    )


def _bars(assumed: Assumptions, count: int, confidence: float) -> list[BarForecast]:
    bars = assumed.plan.bars
    rules = {bar.of_arm("") for bar in bars}
    chances = {rule: _chance(rule, assumed, count, confidence) for rule in rules}
    found = ((bar, *chances[bar.of_arm("")]) for bar in bars)
    return [
        BarForecast(**dict(b), equal_arm_fails=chance, is_bound=bound) for b, chance, bound in found
    ]


def _chance(
    rule: Bar, assumed: Assumptions, count: int, confidence: float
) -> tuple[float | None, bool]:
    """How often a rule fails an arm that equals the control, and whether that is only a bound."""
    if (metric := METRICS.get(rule.metric)) is None:
        return None, False
    if rule.level != CONTROL:
        known = assumed.pilot.control(rule.metric) if assumed.pilot else []
        if len(known) < 2:
            return None, False
        means = (metric.mean(each, confidence) for each in resamples(known, count).tolist())
        return _share_failed(rule, means), False
    variation = assumed.variation(rule.metric)
    is_bound = variation is None and rule.margin > 0
    # Without a margin, the scale does not matter.
    rule = rule.model_copy(update={"margin": 0}) if is_bound else rule
    samples = noise(count) * (variation.spread(assumed.plan.file.trials) if variation else 1)
    means = (metric.mean_difference(each, (), confidence) for each in samples.tolist())
    return _share_failed(rule, means), is_bound


def _share_failed(rule: Bar, figures: Iterable[Estimate]) -> float | None:
    verdicts = [holds(rule, each) for each in figures]
    return None if None in verdicts else fmean(not each for each in verdicts)
