from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from newsdesk.review.comparison.differences import compare_part
from newsdesk.review.comparison.significance import holm
from newsdesk.tasks.metrics import ACCURACY, MACRO_F1, MAE
from tests.review.answers import answers


def evidence(before, after, metric):
    return compare_part(before, after, metric).evidence


def by_row(gains, groups=None):
    """Of two models whose absolute errors differ by `gains`."""
    errors = 100 + np.asarray(gains, float), np.full(len(gains), 100.0)
    found = evidence(*(answers(each, np.zeros(len(gains)), groups=groups) for each in errors), MAE)
    return replace(found, interval=found.interval and (-found.interval[1], -found.interval[0]))


def test_macro_f1_agrees_with_scipys_permutation_test_of_scikit_learns_score():
    actual, before, after = "aaaaabbbcc", "aaaaabbbcc", "abacaabaab"
    expected = stats.permutation_test(
        [[*map(ord, each[1:])] for each in (before, after)],
        lambda *said: np.diff(
            [f1_score([*map(ord, actual[1:])], each, average="macro") for each in said]
        )[0],
        permutation_type="samples",
        n_resamples=np.inf,
    )
    found = evidence(*(answers(each[1:], actual[1:]) for each in (before, after)), MACRO_F1)
    assert found.p == pytest.approx(expected.pvalue)


def test_few_groups_get_the_exact_share_of_sign_choices():
    gains = np.array([3.0, 1.5, -0.5, 2.0, 4.0, 0.25, -1.0])
    totals = np.array(list(product([-1, 1], repeat=7))) @ gains
    assert by_row(gains).p == pytest.approx(np.mean(np.abs(totals) >= gains.sum()))


@pytest.mark.parametrize("rows", [300, 100_000])
def test_many_rows_agree_with_the_t_test_and_give_the_same_answer_twice(rows):
    noise = np.random.default_rng(1).normal(size=rows)
    gains = noise - noise.mean() + 2 / rows**0.5
    found, expected = by_row(gains), stats.ttest_1samp(gains, 0)
    assert found.p == pytest.approx(expected.pvalue, abs=0.02)
    assert found.interval == pytest.approx(
        tuple(expected.confidence_interval()), abs=0.2 / rows**0.5
    )
    assert found == by_row(gains)


def test_copying_each_row_within_its_group_adds_no_evidence():
    gains = np.random.default_rng(2).normal(0.2, size=40)
    once, copied = by_row(gains), by_row(gains.repeat(8), np.arange(40).repeat(8))
    assert (copied.p, *copied.interval) == pytest.approx((once.p, *once.interval))


def test_gains_that_cancel_in_every_group_are_no_evidence():
    assert by_row(np.tile([0.1, 0.2, -0.3], 30), np.arange(30).repeat(3)).p == 1


def test_a_single_group_has_no_interval():
    found = by_row(np.ones(50), np.zeros(50, int))
    assert (found.p, found.interval) == (1, None)


def test_the_interval_of_accuracy_holds_the_truth_about_95_times_in_100():
    random = np.random.default_rng(3)
    draws = random.choice([-1, 0, 1], (400, 300), p=[0.02, 0.9, 0.08])
    sides = [
        [answers("".join(np.where(each == sign, "b", "a"))) for sign in (1, -1)] for each in draws
    ]
    ends = np.array([evidence(*each, ACCURACY).interval for each in sides])
    assert np.mean((ends[:, 0] < 0.06) & (ends[:, 1] > 0.06)) == pytest.approx(0.95, abs=0.025)


def test_holm_multiplies_by_the_tests_that_remain_and_keeps_the_order():
    adjusted = holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.6})
    assert adjusted == pytest.approx({"b": 0.04, "c": 0.09, "a": 0.09, "d": 0.6})
