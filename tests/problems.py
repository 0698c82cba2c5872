"""Small random learning problems."""

from dataclasses import dataclass, replace

import numpy as np

from newsdesk.features import tokens
from newsdesk.features.inputs import Inputs, no_sparse
from newsdesk.features.ngrams import NgramSettings, fit_ngrams
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task, classification
from newsdesk.training.examples import Labelled, prepare
from newsdesk.training.loop import train
from newsdesk.training.start import initial_network, loss_for


@dataclass(frozen=True)
class Problem:
    task: Task
    data: Labelled
    sparse_width: int
    settings: Training

    def network(self):
        return initial_network(
            self.task, self.sparse_width, self.data.inputs.dense.shape[1], self.settings
        )

    def train(self, valid=0, checkpoints=None, on_epoch=None, **changes):
        """The trained weights and the run. The last `valid` rows are held out."""
        settings = replace(self.settings, **changes)
        network, examples = (
            replace(self, settings=settings).network(),
            prepare(self.data, self.task, settings),
        )
        parts = [
            examples._replace(rows=rows)
            for rows in np.split(examples.rows, [len(examples.rows) - valid])
        ]
        run = train(network, *parts, settings, loss_for(self.task, settings), checkpoints, on_epoch)
        return network.tensors(), run


def problem(loss="cross_entropy", outputs=3, dense=5, sparse=False, rows=24, **settings):
    random = np.random.default_rng(0)
    values = (random.standard_normal((rows, dense)) / max(dense, 1) ** 0.5).astype(np.float32)
    matrix, width = no_sparse(rows), 0
    if sparse:
        texts = [
            " ".join(random.choice(["red", "fox", "hen", "redder", "!"], at % 5))
            for at in range(rows)
        ]
        ngrams, matrix = fit_ngrams(tokens.words(texts), NgramSettings(), outputs)
        width = len(ngrams.keys)

    names, zeros = tuple(f"y{at}" for at in range(outputs)), (0.0,) * outputs
    if loss in ("cross_entropy", "hinge"):
        targets = random.integers(max(outputs, 2), size=(rows, 1))
        task = classification("y", range(max(outputs, 2)), targets[:, 0])
    elif loss == "binary_cross_entropy":
        targets = random.integers(2, size=(rows, outputs))
        task = Task("multilabel", names, zeros, answers=(("no", "yes"),) * outputs)
    else:
        targets = 2 * random.standard_normal((rows, outputs))
        task = Task("regression", names, zeros, spread=(1.0,) * outputs)
    inputs = Inputs(values, matrix, np.ones(rows, bool))
    return Problem(
        task, Labelled(inputs, targets), width, Training(**{"loss": loss, "epochs": 3} | settings)
    )


def assert_same_weights(left, right, tolerance=0.0):
    assert left.keys() == right.keys()
    for name in left:
        np.testing.assert_allclose(
            left[name], right[name], atol=tolerance, rtol=tolerance, err_msg=name
        )
