"""From featurized rows to a model. The pipeline, the estimator, the audit and sweeps all come
through here.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

from newsdesk.model.decision import Decision
from newsdesk.model.model import Model
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Predicted
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.data import Data
from newsdesk.training.dispatch import learner_for
from newsdesk.training.loop import Epoch, Run, train
from newsdesk.training.validation import Holdout, OutOfFold, Validation


class Fitted(NamedTuple):
    model: Model
    run: Run
    valid: Predicted  # the answers for `Data.valid`, from weights that did not see those rows


def fit(
    data: Data,
    settings: Training,
    checkpoints: Checkpoints | None = None,
    on_epoch: Callable[[int, Epoch], None] | None = None,
) -> Fitted:
    task, learner = data.task, learner_for(data.task, data.train, data.featurizer, settings)
    network, learnt = learner.network, data.train.targets[learner.examples.rows]
    decision = Decision(lifts=task.lifts(learnt, settings.rare_lift, network.shape.sizes[-1]))
    held: Validation = OutOfFold(data, settings) if data.folds else Holdout(learner, data.valid)
    run = train(learner, held, decision, checkpoints, on_epoch)

    if settings.calibrate and learner.held_out and not len(held.targets):
        rows, scores = learner.held_out
        known, targets = data.train.inputs.known[rows], data.train.targets[rows]
        decision = decision.calibrated(task, scores, known, targets)
    elif settings.calibrate:
        decision = decision.calibrated(task, run.held_out, held.known, held.targets)
    about = {"training": asdict(settings), "epoch": run.chosen}
    model = Model(task, data.featurizer, network, decision, about, learner.cascade)
    return Fitted(model, run, decision.apply(task, run.held_out, held.known))
