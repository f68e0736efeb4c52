from itertools import combinations

import numpy
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from metrics.stats.clusters import cluster_mean, cluster_rate, cluster_share
from metrics.stats.paired import holm, mean_difference, paired, smallest_p
from metrics.stats.power import detectable, more_clusters, variation_of
from metrics.stats.proportions import wilson
from metrics.stats.reliability import Streak, pass_all, pass_at, reach, survival

SAMPLE = [0.12, -0.03, 0.2, 0.07, 0.15, 0.01, 0.09]


def test_the_paired_test_is_scipys():
    found, expected = paired(SAMPLE), stats.ttest_1samp(SAMPLE, 0)
    mean = mean_difference(SAMPLE)
    assert (mean.low, mean.high) == pytest.approx(expected.confidence_interval())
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
    assert (cluster_mean([0.4]).low, paired([0.4])) == (None, None)
    assert cluster_share([1.0] * 6).low == pytest.approx(proportion_confint(6, 6, method="beta")[0])
    five, six = mean_difference([0.3] * 5, 1), mean_difference([0.3] * 6, 1)
    assert five.low < 0 < six.low < 0.3 < six.high
    five, six = paired([0.3] * 5), paired([0.3] * 6)
    assert (five.exact_p, six.exact_p) == (smallest_p(5), smallest_p(6)) == (1 / 16, 1 / 32)


def test_rates_that_nearly_agree_are_no_surer_than_those_that_do():
    nearly, wholly = cluster_rate([1.0] * 5 + [0.99]), cluster_rate([1.0] * 6)
    assert nearly.low == pytest.approx(wholly.low, abs=0.002)
    assert cluster_share([1.0] * 5 + [0.99]).low > 0.97


def test_no_difference_is_detectable_in_under_six_clusters():
    assert detectable(5, 0.1, 0.04) is None
    assert detectable(20, 0.1, 0.04) < detectable(6, 0.1, 0.04) / 2


def test_variation_is_split_between_clusters_and_trials():
    chance = numpy.random.default_rng(0)
    tasks, gaps = chance.normal(0, 30, 2000), chance.normal(5, 4, 2000)
    a, b = (
        {n: chance.normal(mean, 3, 3).tolist() for n, mean in enumerate(means)}
        for means in (tasks, tasks + gaps)
    )
    pair, alone = variation_of([a, b]), variation_of([a])
    assert (pair.between, pair.within, alone.between) == pytest.approx((4, 3, 30), rel=0.05)
    assert variation_of([{"only": [1, 2]}]) is variation_of([{"a": [1], "b": [1]}]) is None


def test_one_tie_takes_one_more_cluster_or_two_and_no_gap_takes_too_many():
    assert more_clusters([0.3, 0.31, 0.29, 0.3, 0.32, 0], 0.01) in (1, 2)
    assert more_clusters([0.1, -0.1] * 3, 0.01) is None
