"""What held-out scores settle: how much each expert counts, and where a cascade needs them all."""

import numpy as np
from scipy.optimize import minimize

from newsdesk.model.cascade import Cascade
from newsdesk.tasks.task import Loss, Task
from newsdesk.training.losses import total_loss

PULL = 0.1  # toward a plain sum, in units of one row's loss. It matters only with a few rows
# A cascade spares rows the encoder while it expects to lose less accuracy than the first on those
# rows, and than the second in all.
WORTH_ASKING, MOST_LOST = 0.02, 0.002


def mixing_loss(loss: Loss) -> Loss:
    """A hinge has no use for probabilities, which the mix is to give."""
    smooth: dict[Loss, Loss] = {"hinge": "cross_entropy", "binary_hinge": "binary_cross_entropy"}
    return smooth.get(loss, loss)


def fit_mix(
    loss: Loss, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray, constants: int
) -> np.ndarray:
    """`fit_weights` for experts that were trained under `loss`. The last gives every score a 1.

    Tags are mixed under their hinge, which serves the rare ones better, and then made logits.
    """
    if loss != "binary_hinge":
        return fit_weights(mixing_loss(loss), scores, targets, weights, constants)
    mix = fit_weights(loss, scores, targets, weights, constants)
    line = np.stack([np.tensordot(mix.astype(np.float32), scores, 1), scores[-1]])
    slope, offset = fit_weights(mixing_loss(loss), line, targets, weights, 1)
    return slope * mix + offset * np.eye(len(mix))[-1]


def fit_weights(
    loss: Loss, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray, constants: int = 0
) -> np.ndarray:
    """`(experts,)`: the weights under which `(experts, rows, outputs)` held-out scores lose least.

    None is negative but those of the last `constants` experts, which give every row the same.
    """
    is_constant = np.arange(len(scores)) >= len(scores) - constants
    start, flat = np.where(is_constant, 0.0, 1.0), scores.reshape(len(scores), -1)

    def objective(mix: np.ndarray) -> tuple[float, np.ndarray]:
        mixed = (mix.astype(np.float32) @ flat).reshape(scores.shape[1:])
        total, slopes = total_loss(loss, mixed, targets, weights)
        away = mix - start
        return total + PULL * (away @ away) / 2, flat @ slopes.ravel() + PULL * away

    bounds = [(None if free else 0, None) for free in is_constant]
    options = {"ftol": 1e-6, "maxiter": 100}
    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


def fit_cascade(
    task: Task, first: np.ndarray, mixed: np.ndarray, targets: np.ndarray
) -> tuple[Cascade, np.ndarray]:
    """The cascade and its scores, from held-out scores without and with the embedding.

    What an answer costs is judged by the mix's probabilities, which are less noisy than labels.
    """
    sharpness = 1 / task.temperature(first, targets)
    confidence = task.confidence(first * sharpness, first).min(axis=1)
    costs = (task.confidence(mixed, mixed) - task.confidence(mixed, first)).sum(axis=1)
    order = np.argsort(-confidence, kind="stable")
    lost = np.cumsum(costs[order]) - costs[order]  # by sparing the rows before each
    gain = WORTH_ASKING * np.arange(len(order)) - lost
    threshold = confidence[order[np.argmax(gain[lost <= MOST_LOST * len(order)])]]
    unsure = confidence <= threshold
    cascade = Cascade(sharpness, float(threshold), float(unsure.mean()))
    return cascade, np.where(unsure[:, None], mixed, first * sharpness)
