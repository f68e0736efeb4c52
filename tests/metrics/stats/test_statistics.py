from itertools import combinations

import numpy
import pytest
from scipy import stats
from scipy.special import expit
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from metrics.stats.clusters import cluster_mean, cluster_share
from metrics.stats.paired import ALPHA, detectable, holm, paired, smallest_p
from metrics.stats.proportions import wilson
from metrics.stats.reliability import Streak, pass_all, pass_at, reach, survival

SAMPLE = [0.12, -0.03, 0.2, 0.07, 0.15, 0.01, 0.09]


def test_the_paired_test_is_scipys():
    found, expected = paired(SAMPLE), stats.ttest_1samp(SAMPLE, 0)
    assert (found.mean.low, found.mean.high) == pytest.approx(expected.confidence_interval())
    assert found.t_p == pytest.approx(expected.pvalue)
    exact = stats.permutation_test([SAMPLE], numpy.mean, permutation_type="samples")
    assert found.exact_p == pytest.approx(exact.pvalue)


def test_holm_and_wilson_are_statsmodels():
    p_values = [0.04, 0.001, 0.5, 0.012, 0.04]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
    assert wilson(48, 60) == pytest.approx(proportion_confint(48, 60, method="wilson"))


def test_survival_is_scipys_kaplan_meier():
    lives = [Streak(0, True), Streak(2, True), Streak(2, False), Streak(3, True), Streak(5, False)]
    data = stats.CensoredData(uncensored=[1, 3, 4], right=[2, 5])
    curve = survival(lives)
    assert curve == pytest.approx(stats.ecdf(data).sf.evaluate(range(1, 6)))
    assert (reach(curve, 0.8), reach(curve, 0.5)) == (2, 3)


def test_pass_at_k_and_pass_all_k_are_means_over_every_choice_of_trials():
    choices = list(combinations([1, 1, 1, 0, 0], 2))
    assert pass_at(2, 3, 5) == pytest.approx(numpy.mean(list(map(any, choices))))
    assert pass_all(2, 3, 5) == pytest.approx(numpy.mean(list(map(all, choices))))


def test_one_cluster_has_no_interval_and_agreement_is_no_certainty():
    assert (cluster_mean([0.4]).low, paired([0.4]).exact_p) == (None, None)
    assert cluster_share([1.0] * 6).low == pytest.approx(proportion_confint(6, 6, method="beta")[0])
    five, six = paired([0.3] * 5, 1), paired([0.3] * 6, 1)
    assert five.mean.low < 0 < six.mean.low < 0.3 < six.mean.high
    assert (five.exact_p, six.exact_p) == (smallest_p(5), smallest_p(6)) == (1 / 16, 1 / 32)


def trajectory_means(chance, skill, tasks, trials=3, checkpoints=6):
    """Pass rates that fall with each checkpoint, and in which a trial's luck carries over."""
    fit = chance.normal(0, 0.4, size=(len(tasks), 1, 1))
    luck = chance.normal(0, 0.4, size=(len(tasks), trials, checkpoints)).cumsum(axis=2)
    ease = skill + tasks[:, None, None] + fit + luck - 0.2 * numpy.arange(checkpoints)
    return (chance.binomial(20, expit(ease)) / 20).mean(axis=(1, 2))


def is_called_different(differences):
    test = paired(list(differences), 1)
    return max(test.t_p, test.exact_p) <= ALPHA


@pytest.mark.parametrize("skill", [0.5, 2, 3.5])
def test_intervals_cover_and_identical_arms_rarely_differ(skill):
    chance, rounds = numpy.random.default_rng(0), 1500
    world = chance.normal(0, 0.8, size=50_000)
    truth, weaker = (trajectory_means(chance, each, world).mean() for each in (skill, skill - 0.5))
    means = differences = false_alarms = 0
    for _ in range(rounds):
        tasks = chance.normal(0, 0.8, size=6)
        a, twin, b = (trajectory_means(chance, each, tasks) for each in (skill, skill, skill - 0.5))
        mean, difference = cluster_share(list(a)), paired(list(a - b), 1).mean
        means += mean.low <= truth <= mean.high
        differences += difference.low <= truth - weaker <= difference.high
        false_alarms += is_called_different(a - twin)
    assert min(means, differences) >= 0.93 * rounds
    assert false_alarms <= 0.06 * rounds


def test_the_detectable_difference_is_found_four_times_in_five():
    chance, size = numpy.random.default_rng(5), detectable(6, 0.1)
    found = [is_called_different(chance.normal(size, 0.1, 6)) for _ in range(1000)]
    assert numpy.mean(found) == pytest.approx(0.8, abs=0.05)
    assert detectable(5, 0.1) is None
    assert detectable(20, 0.1) < size / 2
