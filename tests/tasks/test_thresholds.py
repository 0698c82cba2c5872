import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import f1_score

from newsdesk.tasks.thresholds import fit_calibration, fit_thresholds, histograms


def drawn(rows, shares, shifts, seed=0):
    """A yes scores 2 more than a no, and each tag's scores are shifted."""
    random = np.random.default_rng(seed)
    marks = random.random((rows, len(shares))) < shares
    return 2 * marks + 0.8 * random.standard_normal(marks.shape) + shifts - 2, marks


def test_with_many_rows_each_tag_gets_the_best_f1_that_a_search_finds():
    scores, marks = drawn(20_000, [0.3, 0.1, 0.05], [0.5, -0.5, 0])
    thresholds = fit_thresholds(histograms(scores, marks))
    for column, yes, threshold in zip(scores.T, marks.T, thresholds, strict=True):
        best = max(f1_score(yes, column > each) for each in np.linspace(-2, 1, 31))
        assert f1_score(yes, column > threshold) > best - 0.005


def test_the_fewer_rows_a_tag_has_the_nearer_it_stays_to_the_common_threshold():
    scores, marks = drawn(4000, [0.3, 0.3, 0, 0, 0], 0)
    marks[:2, 3] = marks[:400, 4] = True
    scores[:, 3:] = np.where(marks[:, 3:], -2.0, -3.0)  # both are best cut at -2.5
    *_, none, few, many = fit_thresholds(histograms(scores, marks))
    assert none == pytest.approx(-0.8, abs=0.3)
    assert abs(few - none) < abs(many - none) / 3
    assert -3 < many < -2


def test_a_gap_is_cut_near_its_middle():
    marks = np.arange(200).reshape(100, 2) % 3 == 0
    assert abs(fit_thresholds(histograms(np.where(marks, 1.0, -1.0), marks))).max() < 0.1


def test_calibration_finds_the_probabilities_that_made_the_tags():
    random = np.random.default_rng(0)
    scores, lines = random.standard_normal((30_000, 3)), np.array([[1, 2, 3.5], [-2, -1, 0.5]])
    marks = random.random(scores.shape) < expit(scores * lines[0] + lines[1])
    np.testing.assert_allclose(fit_calibration(histograms(scores, marks)), lines, atol=0.1)


@pytest.mark.parametrize("score", [0.0, 1e30, -1e30])
@pytest.mark.parametrize("marks", [[[0, 0]], [[1, 1]], [[1, 0], [0, 0]], np.zeros((0, 2))])
def test_degenerate_rows_give_finite_answers(score, marks):
    marks = np.array(marks, bool)
    counts = histograms(np.full(marks.shape, score, np.float32), marks)
    slopes, intercepts = fit_calibration(counts)
    assert np.isfinite([*fit_thresholds(counts), *slopes, *intercepts]).all()
    assert (slopes > 0).all()
