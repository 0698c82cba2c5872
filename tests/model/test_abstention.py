"""The promises, on simulated rows whose true precision is known."""

import numpy as np
import pytest
from scipy import stats

from newsdesk import NewsdeskError
from newsdesk.model.abstention import MARGIN, Cuts, HeldOut, choose
from newsdesk.tasks.task import Predicted


def held_out(sureness, right, groups=None, known=None):
    rows = len(right)
    known = np.ones(rows, bool) if known is None else known
    predicted = Predicted(np.zeros((rows, 1)), known, np.zeros((rows, 1)), np.array(sureness))
    groups = np.arange(rows) if groups is None else groups
    return HeldOut(predicted, np.array(right, bool), groups)


def drawn(random, groups, size=1):
    """Sureness is uniform from 0.8 to 1, and true. A group's rows are right or wrong together."""
    sureness = random.uniform(0.8, 1, groups)
    right = np.repeat(random.random(groups) < sureness, size)
    jitter = random.uniform(0, 1e-6, groups * size)
    return held_out(np.repeat(sureness, size) - jitter, right, np.repeat(np.arange(groups), size))


def kept_promises(draws):
    """The share of `draws` in which the rows above the threshold are 90% right, and of coverage."""
    thresholds = np.array([choose(each, 0.92, None).threshold or 1.0 for each in draws])
    return np.mean((np.maximum(thresholds, 0.8) + 1) / 2 >= 0.92), np.mean((1 - thresholds) / 0.2)


def test_the_true_precision_is_as_promised_while_most_rows_that_allow_it_are_answered():
    random = np.random.default_rng(0)
    kept, coverage = kept_promises(drawn(random, 2000) for _ in range(300))
    assert kept >= 0.97
    assert 0.6 < coverage < 0.8  # which an oracle would answer


def test_rows_that_err_together_count_as_one():
    random = np.random.default_rng(0)
    draws = [drawn(random, 200, 10) for _ in range(300)]
    assert kept_promises(draws)[0] >= 0.97
    assert kept_promises(each._replace(groups=np.arange(2000)) for each in draws)[0] < 0.85


def test_independent_rows_get_wilsons_bound():
    cuts = Cuts.of(drawn(np.random.default_rng(1), 400))
    level = 2 * stats.norm.cdf(MARGIN) - 1
    lows = np.array(
        [
            stats.binomtest(int(right), int(rows)).proportion_ci(level, "wilson").low
            for right, rows in zip(cuts.right, cuts.rows, strict=True)
        ]
    )
    assert 0 < (lows >= 0.9).sum() < 400
    np.testing.assert_array_equal(cuts.proves(0.9), lows >= 0.9)


def test_the_sums_over_groups_are_those_of_each_cut():
    random = np.random.default_rng(2)
    held = held_out(random.random(60).round(1), random.random(60) < 0.7, random.integers(0, 9, 60))
    cuts = Cuts.of(held)
    assert cuts.sureness.tolist() == sorted(set(held.predicted.sureness), reverse=True)
    for least, rows, right, observed, crowding in zip(*cuts, strict=True):
        answered = held.predicted.sureness >= least
        sizes, hits = (np.bincount(held.groups, each) for each in (answered, answered & held.right))
        assert (rows, right, crowding) == (sizes.sum(), hits.sum(), sizes @ sizes)
        assert observed == pytest.approx(((hits - sizes * right / rows) ** 2).sum(), abs=1e-9)


def test_coverage_is_as_asked_on_new_rows():
    random = np.random.default_rng(0)
    thresholds = [choose(drawn(random, 150), None, 0.9).threshold for _ in range(400)]
    assert 0.9 <= (1 - np.mean(thresholds)) / 0.2 < 0.91


def test_too_few_rows_promise_nothing_and_say_what_they_could():
    held = held_out(np.linspace(0.9, 1, 50), [True] * 50)
    abstention = choose(held, 0.95, None)
    assert not abstention.answers(held.predicted).any()
    assert "On 50 held-out rows, the most that can be promised is 0.9." in abstention.shortfall
    assert choose(held, 0.9, None).answers(held.predicted).all()


def test_a_row_with_next_to_no_chance_is_handed_off_though_precision_has_room_for_it():
    held = held_out([0.99] * 999 + [0.01], [True] * 1000)
    assert choose(held, 0.9, None).answers(held.predicted).tolist() == [True] * 999 + [False]


@pytest.mark.parametrize("known", [0, 80])
def test_unknown_rows_are_never_answered_and_so_limit_the_coverage(known):
    held = held_out(np.linspace(0.5, 1, 100), [True] * 100, known=np.arange(100) < known)
    abstention = choose(held, None, 0.9)
    assert abstention.answers(held.predicted).sum() == known
    assert f"knows no feature of {100 - known}.0%" in abstention.shortfall
    assert choose(held, 0.9, None).answers(held.predicted).sum() == known


def test_no_held_out_rows_are_refused():
    with pytest.raises(NewsdeskError, match=r"decision.coverage .* Set split.valid above 0"):
        choose(held_out([], []), None, 0.9)
