"""What a plan would take and could show, before it is run."""

import math

from metrics.stats.paired import detectable, smallest_p
from runner.plans.file import ArmSection
from runner.plans.plan import Plan, is_scripted
from runner.runs.starting import load_all
from runner.scoring.plan_results import ArmForecast, Forecast


def forecast(plan: Plan) -> Forecast:
    file, trajectories = plan.file, load_all(plan.trajectories)
    each = sum(len(t.checkpoints[: file.checkpoints]) + file.vigilance for t in trajectories)
    arms = [_arm(plan, arm, each * file.trials) for arm in file.arms]
    costs = [arm.most_cost for arm in arms if arm.most_cost is not None]
    between, within = file.assume.between_trajectories, file.assume.between_trials
    spread = math.sqrt(between**2 + 2 * within**2 / file.trials)
    total = sum(costs) if len(costs) == len(arms) else None
    return Forecast(
        trajectories=len(trajectories),
        trials=file.trials,
        turns=sum(arm.turns for arm in arms),
        arms=arms,
        most_cost=total if total is None else min(total, file.budget.cost or total),
        budget=file.budget.cost,
        primary=plan.primary,
        detectable=detectable(len(trajectories), spread, len(arms) - 1) if arms[1:] else None,
        smallest_p=smallest_p(len(trajectories)),
        bars=plan.bars,
        assumptions=(
            f"This assumes standard deviations of {between:g} in the difference between "
            f"trajectories, and {within:g} between one arm's trials. Set your own under `assume`."
        ),
    )


def _arm(plan: Plan, arm: ArmSection, turns: int) -> ArmForecast:
    limits = plan.limits_of(arm)
    bounds = [0.0] if is_scripted(arm) else []
    if arm.prices and limits.cost_limit:
        bounds.append(limits.cost_limit)
    if arm.prices and limits.token_limit:
        bounds.append(limits.token_limit * max(dict(arm.prices).values()) / 1e6)
    return ArmForecast(
        name=arm.name, turns=turns, most_cost=turns * min(bounds) if bounds else None
    )
