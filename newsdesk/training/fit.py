"""From featurized rows to a calibrated model. The pipeline, the estimator, the audit and sweeps
all come through here.
"""

from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

from newsdesk.features.featurizer import Featurizer
from newsdesk.model.model import Model
from newsdesk.model.outputs import fit_temperature
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.examples import Examples, Labelled, prepare
from newsdesk.training.loop import Epoch, Run, train
from newsdesk.training.start import initial_network, loss_for

DOUBTFUL_ROWS = 5


def fit(
    task: Task,
    featurizer: Featurizer,
    settings: Training,
    rows: Labelled,
    valid: Labelled | None = None,
    checkpoints: Checkpoints | None = None,
    on_epoch: Callable[[int, Epoch], None] | None = None,
) -> tuple[Model, Run]:
    examples = prepare(rows, task, settings)
    held = (
        prepare(valid, task, settings) if valid else examples._replace(rows=np.zeros(0, np.int64))
    )
    network = initial_network(task, featurizer.sparse_width, featurizer.dense_width, settings)
    run = train(network, examples, held, settings, loss_for(task, settings), checkpoints, on_epoch)

    about = {"training": asdict(settings), "epoch": run.chosen}
    lifts = _lifts(task, examples, settings.rare_lift, network.shape.sizes[-1])
    model = Model(task, featurizer, network, lifts=lifts, about=about)
    if settings.calibrate:
        known = held.rows[held.inputs.known[held.rows]]
        temperature = fit_temperature(task, model.scores(held.inputs, known), held.targets[known])
        model = replace(model, temperature=temperature)
    return model, run


def _lifts(task: Task, examples: Examples, strength: float, outputs: int) -> tuple[float, ...]:
    """A margin loss fits a rare class's few rows tightly, and so scores its new ones too low.

    A class of a row or two is as likely a typing error, and gets little.
    """
    if not (strength and task.classes):
        return ()
    rows = np.bincount(examples.targets[examples.rows, 0].astype(int), minlength=len(task.classes))
    lifts = strength * np.log(rows.max() / np.maximum(rows, 1)) * rows / (rows + DOUBTFUL_ROWS)
    return tuple((np.diff(lifts) if outputs == 1 else lifts).tolist())
