import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from newsdesk.tasks.classes import Classes
from newsdesk.tasks.numbers import Numbers
from newsdesk.tasks.probabilities import calibration_error
from newsdesk.tasks.tag_sets import places_of, targets_of
from newsdesk.tasks.tags import Tags
from tests.models import predicted as decided

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def score(task, outputs, targets):
    return task.score(decided(task, outputs), targets)


@given(st.integers(0, 999), st.integers(2, 6), st.integers(1, 60))
def test_classification_scores_are_those_of_scikit_learn(seed, classes, rows):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 5, (rows, classes))  # coarse, so that probabilities tie
    outputs, truth = counts / counts.sum(axis=1, keepdims=True), random.integers(classes, size=rows)
    task, predicted = Classes.of_indices("y", range(classes), truth), outputs.argmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
        "loss": metrics.log_loss(truth, outputs, labels=range(classes)),
    }
    if classes == len(set(truth)) == 2:
        rare = int(truth.mean() <= 0.5)
        expected["roc_auc"] = metrics.roc_auc_score(truth == rare, outputs[:, rare])
        expected["average_precision"] = metrics.average_precision_score(
            truth == rare, outputs[:, rare]
        )
    assert score(task, outputs, truth[:, None]) == pytest.approx(expected, abs=1e-5)
    details = [
        [each[key] for each in task.breakdown(predicted[:, None], truth[:, None]).values()]
        for key in ("precision", "recall", "f1", "rows")
    ]
    np.testing.assert_allclose(details, metrics.precision_recall_fscore_support(truth, predicted))


def test_multilabel_scores_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    outputs, truth = random.random((50, 3)), random.integers(2, size=(50, 3))
    assert score(Tags(("a", "b", "c"), ()), outputs, targets_of(places_of(truth))) == pytest.approx(
        {
            "accuracy": 1 - metrics.hamming_loss(truth, outputs > 0.5),
            "micro_f1": metrics.f1_score(truth, outputs > 0.5, average="micro"),
            "macro_f1": metrics.f1_score(truth, outputs > 0.5, average="macro"),
            "loss": metrics.log_loss(truth.ravel(), outputs.ravel()),
            "roc_auc": metrics.roc_auc_score(truth, outputs),
            "average_precision": metrics.average_precision_score(truth, outputs),
        },
        abs=1e-5,
    )


def test_regression_scores_are_those_of_scikit_learn():
    outputs, truth = np.random.default_rng(0).standard_normal((2, 50, 3))
    truth[:, 2] = 4
    assert score(Numbers(("a", "b", "c"), (), ()), outputs, truth) == pytest.approx(
        {
            "rmse": metrics.mean_squared_error(truth, outputs) ** 0.5,
            "mae": metrics.mean_absolute_error(truth, outputs),
            "r2": metrics.r2_score(truth, outputs),
        },
        abs=1e-5,
    )


def test_a_class_that_training_never_saw_counts_as_a_mistake():
    task = Classes.of_indices("y", ["a", "b"], np.array([0, 1]), ("a", "b", "new"), ("new",))
    found = score(task, np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([[0], [2]]))
    assert (found["accuracy"], found["macro_f1"]) == (0.5, 0.33333)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    probabilities = np.array([[0.95, 0.05]] * 4 + [[0.35, 0.65]] * 4)
    assert calibration_error(probabilities, np.array([0, 0, 0, 1, 1, 1, 1, 1])) == pytest.approx(
        (0.2 + 0.35) / 2
    )
