"""Each loss of one row and its gradient, for the fused engine and for the valid curve."""

from typing import Any, get_args

import numpy as np

from newsdesk.kernels import kernel
from newsdesk.tasks.task import Loss

CROSS_ENTROPY, HINGE, BINARY_CROSS_ENTROPY, MSE, SUM_SQUARED_ERROR, HUBER, BINARY_HINGE = range(7)
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
_FLOOR = np.float32(-40)  # below this exp() heads for denormal numbers, which are slow


def loss_code(loss: Loss) -> int:
    return get_args(Loss).index(loss)


def mean_loss(loss: Loss, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> float:
    """Of `(rows, outputs)` scores."""
    return total_loss(loss, scores, targets, weights)[0] / len(scores)


def total_loss(
    loss: Loss, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """The weighted sum over the rows, and its gradient `(rows, outputs)`."""
    total, gradient = np.zeros(1), np.empty_like(scores)
    _add_losses(loss_code(loss), scores, targets, weights, gradient, total)
    gradient *= weights[:, None]
    return float(total[0]), gradient


@kernel
def row_loss(loss: int, scores: np.ndarray, target: np.ndarray, gradient: np.ndarray) -> Any:
    """Fill `gradient`, and return the loss."""
    if loss == CROSS_ENTROPY:
        return _cross_entropy(scores, int(target[0]), gradient)
    if loss == HINGE:
        return _hinge(scores, int(target[0]), gradient)
    if loss in (BINARY_CROSS_ENTROPY, BINARY_HINGE):
        # `target` lists the scores that are a yes, counted from 1. So does a class of 0 or 1.
        for at in range(len(scores)):
            gradient[at] = 0
        for at in range(len(target)):
            if target[at]:
                gradient[int(target[at]) - 1] = 1
        if loss == BINARY_HINGE:
            return _binary_hinge(scores, gradient)
        return _binary_cross_entropy(scores, gradient)

    total = ZERO
    share = ONE if loss == SUM_SQUARED_ERROR else ONE / np.float32(len(scores))
    for at in range(len(scores)):
        error = scores[at] - target[at]
        if loss == HUBER:
            value, slope = _huber(error)
        else:
            value, slope = error * error, error + error
        total += share * value
        gradient[at] = share * slope
    return total


@kernel
def _cross_entropy(scores: np.ndarray, truth: int, gradient: np.ndarray) -> Any:
    top = scores[0]
    for at in range(1, len(scores)):
        top = max(top, scores[at])
    total = ZERO
    for at in range(len(scores)):
        gradient[at] = np.exp(max(scores[at] - top, _FLOOR))
        total += gradient[at]
    inverse = ONE / total
    for at in range(len(scores)):
        gradient[at] = gradient[at] * inverse - np.float32(at == truth)
    return np.log(total) + (top - scores[truth])


@kernel
def _hinge(scores: np.ndarray, truth: int, gradient: np.ndarray) -> Any:
    """The true class should lead its best rival by 1. Only those two get a gradient."""
    rival, top = int(truth == 0), np.float32(-np.inf)
    for at in range(len(scores)):
        gradient[at] = 0
        if scores[at] > top and at != truth:
            rival, top = at, scores[at]
    lead = scores[truth] - scores[rival]
    value, slope = _huber(ZERO if lead >= ONE else ONE - lead)
    gradient[rival], gradient[truth] = slope, -slope
    return value


@kernel
def _binary_cross_entropy(scores: np.ndarray, gradient: np.ndarray) -> Any:
    """The mean over the scores. `gradient` comes with a 1 for each yes."""
    total, share = ZERO, ONE / np.float32(len(scores))
    for at in range(len(scores)):
        score, yes = scores[at], gradient[at]
        odds = np.exp(max(-abs(score), _FLOOR))
        total += share * (max(score, ZERO) - score * yes + np.log1p(odds))
        gradient[at] = share * ((ONE if score > 0 else odds) / (ONE + odds) - yes)
    return total


@kernel
def _binary_hinge(scores: np.ndarray, gradient: np.ndarray) -> Any:
    """A yes should be above 1 and a no below -1. A sum, so one rate fits any number of tags."""
    total = ZERO
    for at in range(len(scores)):
        sign = gradient[at] + gradient[at] - ONE
        value, slope = _huber(max(ONE - sign * scores[at], ZERO))
        total += value
        gradient[at] = -sign * slope
    return total


@kernel
def _huber(error: Any) -> Any:
    """Squared near zero and straight beyond 1, so that no row's step can be large."""
    slope = min(max(error, -ONE), ONE)
    return slope * (error - HALF * slope), slope


@kernel
def _add_losses(
    loss: int,
    scores: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    gradient: np.ndarray,
    total: np.ndarray,
) -> int:
    for row in range(len(scores)):
        total[0] += weights[row] * row_loss(loss, scores[row], targets[row], gradient[row])
    return 0
