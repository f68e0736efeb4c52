"""How often plans err, by seeded simulation. `pytest -s` prints the manual's figures."""

from itertools import combinations
from math import comb
from statistics import fmean, median

import numpy
import pytest

from metrics.stats.looks import Looks
from metrics.stats.paired import paired, t_p
from metrics.stats.power import LIKELY, detectable, more_clusters, power, variation_of
from runner.plans.file import PlanFile
from runner.plans.plan import Plan
from runner.scoring.bars import holds
from runner.scoring.metrics import METRICS, PRIMARY
from tests.support.files import ROOT
from tests.support.manual import blocks
from tests.support.simulation import collapsing, costs, new_tasks, pass_rates
from trajectories.yaml_file import YamlFile

RATE, FIRST = METRICS[PRIMARY], Looks()
PLANS = {
    "example": (ROOT / "docs/examples/plan.yaml").read_text(),
    **{page: blocks(page, "yaml")[0] for page in ("vendor-test.md", "set-ups.md")},
}


@pytest.fixture
def chance():
    return numpy.random.default_rng(0)


def share(name, rounds, happens):
    found = fmean(bool(happens()) for _ in range(rounds))
    print(f"\n{name}: {found:.1%}")
    return found


def gaps(a, b):
    return (a.mean(axis=1) - b.mean(axis=1)).tolist()


def separate(a, b, level=FIRST.level):
    return paired(gaps(a, b)).separates(level)


def covers(interval, truth):
    return interval.low <= truth <= interval.high


@pytest.mark.parametrize("skill", [0.5, 3.5])
@pytest.mark.parametrize("name", PLANS)
def test_the_manuals_plans_rarely_kill_an_equal_candidate(name, skill, chance, tmp_path):
    (path := tmp_path / "plan.yaml").write_text(PLANS[name])
    document = YamlFile(path)
    plan = Plan(path, document.parse(PlanFile), document)
    rules = [bar for bar in plan.bars if bar.kind == "kill rule"]
    count = 6 if plan.file.trajectories == ("vendor-test",) else 8

    def is_killed():
        tasks, trials = new_tasks(chance, count), plan.file.trials
        for rule in rules:
            draw, level = (costs, 20) if "cost" in rule.metric else (pass_rates, skill)
            a, b = (draw(chance, level, tasks, trials) for _ in range(2))
            if not holds(rule, METRICS[rule.metric].mean_difference(gaps(a, b))):
                return True
        return False

    assert rules
    assert share(f"{name} kills an equal arm", 1500, is_killed) <= 0.1


@pytest.mark.parametrize(
    ("first", "second", "trials"), [(6, 12, 3), (6, 6, 6), (8, 16, 3), (8, 8, 6), (20, 60, 3)]
)
def test_equal_arms_rarely_separate_at_either_of_two_looks(first, second, trials, chance):
    def errs():
        tasks = new_tasks(chance, second)
        a, b = (pass_rates(chance, 2, tasks, trials) for _ in range(2))
        looks = [(a[:first, :3], b[:first, :3], FIRST.level), (a, b, FIRST.after(first).level)]
        # The exact test of many clusters is slow, and leaving it out can only add errors.
        if second > 12:
            return any(_by_student(*look) for look in looks)
        return any(separate(*look) for look in looks)

    assert share(f"false verdicts, {first} then {second} by {trials}", 4000, errs) <= 0.05


def _by_student(a, b, level):
    if len(a) <= 12:
        return separate(a, b, level)
    return t_p(numpy.array([gaps(a, b)]))[0] <= level


def test_equal_arms_rarely_get_a_false_order_in_a_plan_of_four(chance):
    def errs():
        tasks = new_tasks(chance, 8)
        arms = [pass_rates(chance, 2, tasks) for _ in range(4)]
        return any(
            separate(arms[a], arms[b], FIRST.level / (3 if a == 0 else comb(4, 2)))
            for a, b in combinations(range(4), 2)
        )

    assert share("a false order among four", 3000, errs) <= 0.05


@pytest.mark.parametrize("skill", [0.5, 2, 3.5])
def test_intervals_cover_an_ordinary_agent_and_its_difference(skill, chance):
    world = new_tasks(chance, 50_000)
    truth, weaker = (pass_rates(chance, each, world).mean() for each in (skill, skill - 0.5))

    def covers_mean():
        rates = pass_rates(chance, skill, new_tasks(chance, 6))
        return covers(RATE.mean(rates.mean(axis=1).tolist()), truth)

    def covers_difference():
        tasks = new_tasks(chance, 6)
        a, b = (pass_rates(chance, each, tasks) for each in (skill, skill - 0.5))
        return covers(RATE.mean_difference(gaps(a, b)), truth - weaker)

    assert share("covers the mean", 1500, covers_mean) >= 0.94
    assert share("covers the difference", 1500, covers_difference) >= 0.94


@pytest.mark.parametrize("count", [6, 8, 12, 20, 40])
def test_intervals_cover_a_strong_agent_that_collapses_on_one_task_in_ten(count, chance):
    steady = pass_rates(chance, 4.5, new_tasks(chance, 50_000)).mean()

    def covers_mean():
        rates = collapsing(chance, pass_rates(chance, 4.5, new_tasks(chance, count)), 0.1)
        return covers(RATE.mean(rates.mean(axis=1).tolist()), 0.9 * steady)

    def covers_difference():
        tasks = new_tasks(chance, count)
        a, b = (pass_rates(chance, 4.5, tasks) for _ in range(2))
        return covers(RATE.mean_difference(gaps(collapsing(chance, a, 0.1), b)), -0.1 * steady)

    assert share(f"covers the mean of {count}", 1500, covers_mean) >= 0.9
    assert share("and its difference from a steady agent", 1500, covers_difference) >= 0.9


@pytest.mark.parametrize(
    ("draw", "control", "candidate", "count"),
    [
        (pass_rates, 0.5, 1.1, 6),
        (pass_rates, 2, 2.8, 8),
        (pass_rates, 2, 2.5, 20),
        (costs, 20, 30, 8),
        (costs, 20, 26, 20),
    ],
)
def test_a_dry_runs_power_is_that_of_the_test(draw, control, candidate, count, chance):
    world = new_tasks(chance, 3000)
    pilot = [draw(chance, each, world) for each in (candidate, control)]
    spread = variation_of([dict(enumerate(each.tolist())) for each in pilot]).spread(3)
    promised = power(count, fmean(gaps(*pilot)), spread, FIRST.level)

    def is_found():
        tasks = new_tasks(chance, count)
        return _by_student(
            *(draw(chance, each, tasks) for each in (candidate, control)), FIRST.level
        )

    found = share(f"{draw.__name__} of {count}: promised {promised:.1%}, found", 2000, is_found)
    assert found == pytest.approx(promised, abs=0.05)


def test_a_small_pilot_gives_a_rough_figure(chance):
    def promised(count):
        tasks = new_tasks(chance, count)
        pilot = [dict(enumerate(pass_rates(chance, each, tasks).tolist())) for each in (2.8, 2)]
        return power(8, 0.09, variation_of(pilot).spread(3), FIRST.level)

    truth = promised(3000)
    errors = [median(abs(promised(count) - truth) for _ in range(100)) for count in (8, 30)]
    print(f"\nmedian errors from pilots of 8 and of 30: {errors[0]:.0%}, {errors[1]:.0%}")
    assert errors[1] < errors[0] < 0.25


def test_the_detectable_difference_is_found_four_times_in_five(chance):
    size = detectable(6, 0.1, FIRST.level)

    def is_found():
        return paired(chance.normal(size, 0.1, 6).tolist()).separates(FIRST.level)

    assert share("the detectable difference", 2000, is_found) == pytest.approx(LIKELY, abs=0.05)


def test_the_next_step_settles_a_gap_that_is_as_it_looks(chance):
    seen, level = [0.12, -0.05, 0.2, 0.07, -0.02, 0.1], FIRST.after(6).level
    more = more_clusters(seen, level)

    def is_settled():
        added = chance.normal(fmean(seen), numpy.std(seen), more).tolist()
        return paired(seen + added).separates(level)

    assert share(f"{more} more settle it", 300, is_settled) >= 0.75
