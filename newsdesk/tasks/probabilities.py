"""From logits to probabilities, their calibration, and how well they rank rows."""

from typing import NamedTuple

import numpy as np

from newsdesk.tasks.metrics import Scores

CALIBRATION_ROWS = 10_000
_SHARPNESS = (0.01, 100.0)  # the range of 1 / temperature


class Curve(NamedTuple):
    """A point for each threshold, from the strictest on."""

    false_positive_rate: np.ndarray
    recall: np.ndarray
    precision: np.ndarray

    def scores(self) -> Scores:
        return {
            "roc_auc": float(np.trapezoid(self.recall, self.false_positive_rate)),
            "average_precision": float(np.diff(self.recall) @ self.precision[1:]),
        }


def class_scores(scores: np.ndarray) -> np.ndarray:
    """`(rows, classes)`. A lone logit is the second class's lead over the first."""
    return np.hstack([-scores / 2, scores / 2]) if scores.shape[1] == 1 else scores


def softmax(scores: np.ndarray) -> np.ndarray:
    # Classes go first because NumPy is slow to reduce over a short last axis.
    by_class = np.ascontiguousarray(scores.T)
    powers = np.exp(by_class - by_class.max(axis=0))
    return (powers / powers.sum(axis=0)).T


def fit_temperature(scores: np.ndarray, targets: np.ndarray) -> float:
    """The temperature that minimizes the log loss on held-out rows, by Newton's method."""
    if not len(scores):
        return 1.0
    step = -(-len(scores) // CALIBRATION_ROWS)
    scores, truth = scores[::step].astype(np.float64), targets[::step].astype(int).ravel()
    scores = class_scores(scores.reshape(len(truth), -1))
    # Platt's doubt about each label keeps the answer finite when every row is right.
    doubt = 2 / (len(truth) + 2)
    wanted = (
        (1 - doubt) * scores[np.arange(len(truth)), truth] + doubt * scores.mean(axis=1)
    ).sum()
    sharpness, (low, high) = 1.0, _SHARPNESS
    for _ in range(50):
        weighted = softmax(sharpness * scores) * scores
        expected = weighted.sum(axis=1)
        slope, curvature = expected.sum() - wanted, (weighted * scores).sum() - (expected**2).sum()
        low, high = (low, sharpness) if slope > 0 else (sharpness, high)
        newton = sharpness - slope / max(curvature, 1e-12)
        if abs(newton - sharpness) < 1e-4 * sharpness:
            break
        sharpness = newton if low < newton < high else (low * high) ** 0.5
    return float(1 / sharpness)


def calibration_error(probabilities: np.ndarray, truth: np.ndarray, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins of confidence."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidence - right)).sum() / len(truth))


def roc_curve(odds: np.ndarray, yes: np.ndarray) -> Curve:
    order = np.argsort(-odds, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(odds[order])), len(odds) - 1)
    hits = np.cumsum(yes[order])[ends]
    alarms = ends + 1 - hits
    points = alarms / alarms[-1], hits / hits[-1], hits / (ends + 1)
    return Curve(*(np.append(start, each) for start, each in zip((0, 0, 1), points, strict=True)))
