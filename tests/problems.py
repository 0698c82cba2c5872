"""Small random learning problems."""

from dataclasses import dataclass, replace

import numpy as np

from newsdesk.features import tokens
from newsdesk.features.inputs import Inputs, no_sparse
from newsdesk.features.ngrams import NgramSettings, fit_ngrams
from newsdesk.model.decision import Decision
from newsdesk.settings.training import Training
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.numbers import Numbers
from newsdesk.tasks.tag_sets import places_of, targets_of
from newsdesk.tasks.tags import Tags
from newsdesk.tasks.task import Task
from newsdesk.training.examples import Labelled
from newsdesk.training.learner import Learner
from newsdesk.training.loop import train
from newsdesk.training.start import initial_network
from newsdesk.training.validation import Holdout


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
        settings, rows = replace(self.settings, **changes), self.data.used
        kept, held = (replace(self.data, rows=each) for each in np.split(rows, [len(rows) - valid]))
        learner = Learner(self.task, kept, self.sparse_width, settings)
        run = train(learner, Holdout(learner, held), Decision(), checkpoints, on_epoch)
        return learner.network.tensors(), run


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
        task = Classes.of_indices("y", range(max(outputs, 2)), targets[:, 0])
    elif loss in Tags.losses:
        targets = targets_of(places_of(random.integers(2, size=(rows, outputs))))
        task = Tags.of_targets(names, targets)
    else:
        targets = 2 * random.standard_normal((rows, outputs))
        task = Numbers(names, zeros, spread=(1.0,) * outputs)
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
