"""From a network's scores to probabilities or numbers, and the calibration between them."""

import numpy as np

from newsdesk.tasks.task import Task

CALIBRATION_ROWS = 10_000
_SHARPNESS = (0.01, 100.0)  # the range of 1 / temperature


def class_scores(scores: np.ndarray) -> np.ndarray:
    """`(rows, classes)`. A lone logit is the second class's lead over the first."""
    return np.hstack([-scores / 2, scores / 2]) if scores.shape[1] == 1 else scores


def softmax(scores: np.ndarray) -> np.ndarray:
    # Classes go first because NumPy is slow to reduce over a short last axis.
    by_class = np.ascontiguousarray(scores.T)
    powers = np.exp(by_class - by_class.max(axis=0))
    return (powers / powers.sum(axis=0)).T


def calibrated(task: Task, scores: np.ndarray, temperature: float) -> np.ndarray:
    """`(rows, task.outputs)` float64: logits, or numbers in the targets' own units."""
    scaled = scores.astype(np.float64) / temperature
    if task.kind == "regression":
        return scaled * task.spread + task.prior
    return class_scores(scaled) if task.kind == "classification" else scaled


def interpret(task: Task, scores: np.ndarray, temperature: float, known: np.ndarray) -> np.ndarray:
    """Probabilities or numbers. A row with no known feature gets the training prior."""
    outputs = calibrated(task, scores, temperature)
    if task.kind == "classification":
        outputs = softmax(outputs)
    elif task.kind == "multilabel":
        outputs = (1 + np.tanh(outputs / 2)) / 2
    outputs[~known] = task.prior
    return outputs


def decide(task: Task, outputs: np.ndarray) -> np.ndarray:
    """`(rows, task.targets)`, in the form of the targets."""
    if task.kind == "classification":
        return outputs.argmax(axis=1)[:, None]
    return (outputs > 0.5).astype(int) if task.kind == "multilabel" else outputs


def fit_temperature(task: Task, scores: np.ndarray, targets: np.ndarray) -> float:
    """The temperature that minimizes the log loss on held-out rows, by Newton's method."""
    if task.kind == "regression" or not len(scores):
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
