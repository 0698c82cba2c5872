"""From featurized rows to a model. The pipeline, the estimator, the audit and sweeps all come
through here.
"""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import NamedTuple

from newsdesk.features.embeddings import Embeddings
from newsdesk.model.decision import Decision
from newsdesk.model.model import Model
from newsdesk.model.summary import summarize
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Predicted
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.data import Data
from newsdesk.training.dispatch import learner_for
from newsdesk.training.distances import with_familiarity
from newsdesk.training.loop import Epoch, Run, train
from newsdesk.training.validation import Holdout, OutOfFold, Validation


class Fitted(NamedTuple):
    model: Model
    run: Run
    valid: Predicted  # the answers for `run.rows`, by weights and thresholds not fitted on them


def fit(
    data: Data,
    settings: Training,
    checkpoints: Checkpoints | None = None,
    on_epoch: Callable[[int, Epoch], None] | None = None,
) -> Fitted:
    task, examples = data.task, data.taught or data.train
    learner = learner_for(task, examples, data.featurizer, settings)
    network, learnt = learner.network, examples.targets[learner.examples.rows]
    decision = Decision(lifts=task.lifts(learnt, settings.rare_lift, network.shape.sizes[-1]))
    held: Validation = OutOfFold(data, settings) if data.folds else Holdout(learner, data.valid)
    inner = None
    if learner.held_out and not len(held.targets):
        rows, scores = learner.held_out
        inner = scores, data.train.inputs.known[rows], data.train.targets[rows]
        decision = decision.tuned(task, *inner)
    run = train(learner, held, decision, checkpoints, on_epoch)

    outer = run.held_out, held.known, held.targets
    decision = decision.tuned(task, *outer)
    if settings.calibrate:
        decision = decision.calibrated(task, *(inner or outer))
    about = {"training": asdict(settings), "epoch": run.chosen}
    model = Model(task, learner.trained(data.featurizer), network, decision, about, learner.cascade)
    valid = decision.apply(
        task, run.held_out, held.known, decision.crossed(task, *outer, held.groups)
    )
    if task.has_confidence and len(held.targets) and data.featurizer.find(Embeddings):
        # For any threshold that is chosen on valid.
        model = with_familiarity(model, learner.current(data.train))
        valid.sureness[:] *= held.familiar(model)
    if inner:
        summary = summarize(task, decision.apply(task, *inner[:2]), inner[2], None, data.lexicon)
    else:
        summary = summarize(task, valid, held.targets, held.groups, data.lexicon)
    return Fitted(replace(model, summary=summary), run, valid)
