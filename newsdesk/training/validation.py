"""Scores for rows that the weights did not see: those of valid, or of each fold in turn."""

from typing import Protocol

import numpy as np

from newsdesk.model.model import Model
from newsdesk.settings.training import Training
from newsdesk.training.data import Data
from newsdesk.training.dispatch import learner_for
from newsdesk.training.distances import with_familiarity
from newsdesk.training.examples import Labelled
from newsdesk.training.learner import Learner

# Each fold of `head: tuned` is one more fine-tuning, so only the first folds are run: as many as
# hold out this many rows. A row keeps its fold, so revisions still answer for the same rows.
ENOUGH_TUNED_ROWS = 100


class Validation(Protocol):
    targets: np.ndarray
    known: np.ndarray
    groups: np.ndarray | None
    rows: np.ndarray  # their places in `Data.valid`

    def scores(self, epoch: int) -> np.ndarray:
        """`(rows, width)` under the weights of that epoch, which the model itself has now."""

    def familiar(self, model: Model) -> np.ndarray:
        """`(rows,)`: `Model.familiar`, by a model that did not see the row."""


class Holdout:
    def __init__(self, learner: Learner, valid: Labelled) -> None:
        self.learner, self.valid, self.rows = learner, valid, valid.used
        self.targets, self.known = valid.targets[self.rows], valid.inputs.known[self.rows]
        self.groups = None if valid.groups is None else valid.groups[self.rows]

    def scores(self, epoch: int) -> np.ndarray:
        return self.learner.scores(self.valid, self.rows)

    def familiar(self, model: Model) -> np.ndarray:
        return model.familiar(self.learner.current(self.valid).inputs)[self.rows]


class OutOfFold:
    """A network for each fold, trained on the others in step with the model."""

    def __init__(self, data: Data, settings: Training) -> None:
        self.task, self.settings, self.folds = data.task, settings, data.folds
        if settings.head == "tuned":
            held = np.cumsum([len(fold.rows) for fold in data.folds])
            self.folds = data.folds[: np.searchsorted(held, ENOUGH_TUNED_ROWS) + 1]
        rows = np.concatenate([fold.rows for fold in self.folds])
        self.order, self.rows = np.argsort(rows), np.sort(rows)
        self.targets = data.valid.targets[self.rows]
        self.groups = None if data.valid.groups is None else data.valid.groups[self.rows]
        self.known = np.concatenate([fold.valid.inputs.known for fold in self.folds])[self.order]
        self.learners: list[Learner] = []

    def scores(self, epoch: int) -> np.ndarray:
        """Folds keep no checkpoints. After an interruption they are trained again, to here."""
        if not self.learners or self.learners[0].epoch > epoch:
            self.learners = [
                learner_for(self.task, fold.train, fold.featurizer, self.settings)
                for fold in self.folds
            ]
        found = []
        for learner, fold in zip(self.learners, self.folds, strict=True):
            while learner.epoch < epoch:
                learner.step()
            found.append(learner.scores(fold.valid))
        return np.concatenate(found)[self.order]

    def familiar(self, model: Model) -> np.ndarray:
        found = []
        for learner, fold in zip(self.learners, self.folds, strict=True):
            own = Model(model.task, fold.featurizer, learner.network, cascade=learner.cascade)
            train, valid = learner.current(fold.train), learner.current(fold.valid)
            found.append(with_familiarity(own, train).familiar(valid.inputs))
        return np.concatenate(found)[self.order]
