"""The one loop. It owns the curves, checkpoints, stopping, and the choice of an epoch."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from newsdesk import limits
from newsdesk.model.decision import Decision
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.learner import Learner
from newsdesk.training.losses import mean_loss
from newsdesk.training.validation import Validation

# The training accuracy is measured on evenly spaced rows: this many over all epochs, or at least
# that many in each.
WATCHED_ROWS, FEWEST_WATCHED_ROWS = 100_000, 1000


class Epoch(NamedTuple):
    """A figure is NaN where there are no rows for it, or the task has none.

    The accuracy is the task's headline, under the thresholds that this epoch's model would get.
    """

    train_loss: float
    train_accuracy: float
    valid_loss: float
    valid_accuracy: float


@dataclass(frozen=True)
class Run:
    curves: list[Epoch]
    chosen: int  # the epoch whose weights the network now has, counted from 1
    held_out: np.ndarray = field(compare=False)  # the validation's scores at that epoch
    rows: np.ndarray = field(compare=False)  # and which rows of `Data.valid` they are for


def train(
    learner: Learner,
    validation: Validation,
    decision: Decision,
    checkpoints: Checkpoints | None = None,
    on_epoch: Callable[[int, Epoch], None] | None = None,
) -> Run:
    """`on_epoch` may raise, which abandons the run. Only a run with `checkpoints` is one whose
    curves people will see, so no other pays for the training accuracy.
    """
    settings = learner.settings
    on_train = _train_accuracy(learner) if checkpoints else lambda _: math.nan
    on_valid, has_valid = _valid_figures(learner, validation), len(validation.targets) > 0
    keeps_best = settings.select == "best" and has_valid
    curves: list[Epoch] = []
    best, best_weights, held_out = 0, None, None

    if checkpoints and (resumed := checkpoints.latest()):
        learner.resume(resumed)
        curves = [Epoch(*row) for row in resumed.history["curves"].tolist()]
        best = 1 + int(np.argmin([epoch.valid_loss for epoch in curves]))
        best_weights = checkpoints.read(best).weights if keeps_best else None

    patience = settings.patience if settings.patience and has_valid else settings.epochs
    while len(curves) < settings.epochs and len(curves) - best < patience:
        loss, number = learner.step(), len(curves) + 1
        scores = validation.scores(number)
        now = decision.tuned(learner.task, scores, validation.known, validation.targets)
        curves.append(epoch := Epoch(loss, on_train(now), *on_valid(now, scores)))
        if not best or epoch.valid_loss < curves[best - 1].valid_loss:
            best = number
            if keeps_best:
                best_weights = {name: view.copy() for name, view in learner.weights().items()}
        if best == number or not keeps_best:
            held_out = scores
        if checkpoints:
            checkpoint = learner.checkpoint({"curves": np.array(curves)})
            checkpoints.write(checkpoint, best if keeps_best else number)
        if on_epoch:
            on_epoch(number, epoch)

    if best_weights:
        learner.assign(best_weights)
    learner.finish()
    chosen = best if keeps_best else len(curves)
    held_out = validation.scores(chosen) if held_out is None else held_out
    return Run(curves, chosen, held_out, validation.rows)


def _train_accuracy(learner: Learner) -> Callable[[Decision], float]:
    task, (inputs, targets, _, rows) = learner.task, learner.examples
    most = max(WATCHED_ROWS // learner.settings.epochs, FEWEST_WATCHED_ROWS)
    rows = rows[:: -(-len(rows) // min(most, limits.TRAIN_SCORES // len(task.outputs)))].copy()
    known, targets = inputs.known[rows], targets[rows]
    return lambda decision: task.accuracy(
        decision.decide(task, learner.scores(learner.rows, rows), known), targets
    )


def _valid_figures(
    learner: Learner, validation: Validation
) -> Callable[[Decision, np.ndarray], tuple[float, float]]:
    """From scores to the loss that training lowers, and the accuracy that evaluating will find."""
    task, targets = learner.task, validation.targets
    if not len(targets):
        return lambda *_: (math.nan, math.nan)
    rows = task.learnable(targets)
    wanted = task.standardized(targets[rows]).astype(np.float32)
    weights = task.row_weights(targets[rows], learner.settings.class_weights).astype(np.float32)
    return lambda decision, scores: (
        mean_loss(learner.loss, scores[rows], wanted, weights) if rows.any() else 0.0,
        task.accuracy(
            decision.crossed(task, scores, validation.known, targets, validation.groups), targets
        ),
    )
