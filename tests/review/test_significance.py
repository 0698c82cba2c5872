from itertools import product

import numpy as np
import pytest
from scipy import stats

from newsdesk.review.comparison.significance import holm, weigh


def by_row(gains, right_or_wrong=False):
    return weigh(np.asarray(gains, float), np.arange(len(gains)), right_or_wrong)


def test_few_groups_get_the_exact_share_of_sign_choices():
    gains = np.array([3.0, 1.5, -0.5, 2.0, 4.0, 0.25, -1.0])
    totals = np.array(list(product([-1, 1], repeat=7))) @ gains
    assert by_row(gains).p == pytest.approx(np.mean(np.abs(totals) >= gains.sum()))


@pytest.mark.parametrize("rows", [300, 100_000])
def test_many_rows_agree_with_the_t_test_and_give_the_same_answer_twice(rows):
    noise = np.random.default_rng(1).normal(size=rows)
    gains = noise - noise.mean() + 2 / rows**0.5
    found, expected = by_row(gains), stats.ttest_1samp(gains, 0)
    assert found.p == pytest.approx(expected.pvalue, abs=0.015)
    assert found.interval == pytest.approx(tuple(expected.confidence_interval()))
    assert found == by_row(gains)


def test_copying_each_row_within_its_group_adds_no_evidence():
    gains = np.random.default_rng(2).normal(0.2, size=40)
    once, copied = by_row(gains), weigh(gains.repeat(8), np.arange(40).repeat(8), False)
    assert (copied.p, *copied.interval) == pytest.approx((once.p, *once.interval))


def test_gains_that_cancel_in_every_group_are_no_evidence():
    assert weigh(np.tile([0.1, 0.2, -0.3], 30), np.arange(30).repeat(3), False).p == 1


def test_a_single_group_has_no_interval():
    found = weigh(np.ones(50), np.zeros(50, int), True)
    assert (found.p, found.interval) == (1, None)


def test_the_interval_of_accuracy_holds_the_truth_about_95_times_in_100():
    random = np.random.default_rng(3)
    draws = random.choice([-1, 0, 1], (400, 300), p=[0.02, 0.9, 0.08])
    ends = np.array([by_row(each, right_or_wrong=True).interval for each in draws])
    assert np.mean((ends[:, 0] < 0.06) & (ends[:, 1] > 0.06)) == pytest.approx(0.95, abs=0.025)


def test_holm_multiplies_by_the_tests_that_remain_and_keeps_the_order():
    adjusted = holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.6})
    assert adjusted == pytest.approx({"b": 0.04, "c": 0.09, "a": 0.09, "d": 0.6})
