import numpy as np
import pytest
from scipy import stats

from newsdesk.corpus.parts import Part
from newsdesk.evaluation.intervals import jackknife_reach, scores_with_intervals
from newsdesk.tasks.classes import Classes
from tests.models import predicted


def interval(right, groups=None):
    rows = np.arange(len(right))
    task = Classes.of_indices("y", "ab", rows % 2)
    part = Part((rows % 2)[:, None], rows, rows if groups is None else groups)
    scores = scores_with_intervals(task, predicted(task, np.eye(2)[(rows + ~right) % 2]), part)
    return scores["accuracy_low"], scores["accuracy_high"]


@pytest.mark.parametrize(("right", "rows"), [(6, 6), (150, 200), (9000, 10_000)])
def test_independent_rows_get_wilsons_interval(right, rows):
    expected = stats.binomtest(right, rows).proportion_ci(method="wilson")
    found = interval(np.random.default_rng(0).permutation(rows) < right)
    assert found == pytest.approx(tuple(expected), abs=0.002)


def test_copies_within_groups_do_not_narrow_it():
    right = np.arange(100) < 80
    assert interval(right.repeat(9), np.arange(100).repeat(9)) == pytest.approx(
        interval(right), abs=0.003
    )


@pytest.mark.parametrize("blocks", [2, 3, 10, 512])
def test_the_jackknife_of_a_mean_is_students_interval(blocks):
    values = np.random.default_rng(0).random(blocks)
    expected = stats.ttest_1samp(values, 0).confidence_interval().high - values.mean()
    reach = jackknife_reach((values.sum() - values) / (blocks - 1))
    assert reach == pytest.approx(expected, rel=0.06 if blocks < 10 else 0.003)
