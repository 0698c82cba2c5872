"""From featurized rows to a calibrated model. The pipeline, the estimator, the audit and sweeps
all come through here.
"""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np

from newsdesk.corpus.task import Task
from newsdesk.features.featurizer import Featurizer
from newsdesk.model.model import Model
from newsdesk.model.outputs import fit_temperature
from newsdesk.settings.schema import Training
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.examples import Labelled, prepare
from newsdesk.training.loop import Epoch, Run, train
from newsdesk.training.start import initial_network, loss_for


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

    temperature = 1.0
    if settings.calibrate:
        known = held.rows[held.inputs.known[held.rows]]
        temperature = fit_temperature(task, network.scores(held.inputs, known), held.targets[known])
    about = {"training": asdict(settings), "epoch": run.chosen}
    return Model(task, featurizer, network, temperature, about), run
