"""A network in training. It owns the shuffling and the schedule, and notices divergence."""

from functools import cached_property

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.features.featurizer import Featurizer
from newsdesk.model.cascade import Cascade
from newsdesk.model.folder import Checkpoint
from newsdesk.model.network import Tensors
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.engines import open_engine
from newsdesk.training.examples import Engine, Labelled, prepare
from newsdesk.training.losses import mean_loss
from newsdesk.training.start import initial_network, loss_for

DIVERGENCE = 100  # times the untrained network's loss


class DivergedError(NewsdeskError):
    pass


class Learner:
    cascade: Cascade | None = None
    held_out: tuple[np.ndarray, np.ndarray] | None = None  # rows and scores from folds of its own

    def __init__(self, task: Task, rows: Labelled, sparse_width: int, settings: Training) -> None:
        self.task, self.settings, self.loss = task, settings, loss_for(task, settings)
        self.rows, self.examples = rows, prepare(rows, task, settings)
        self.network = initial_network(task, sparse_width, rows.inputs.dense.shape[1], settings)
        self.random, self.epoch = np.random.default_rng([settings.seed, 1]), 0
        self.ceiling = DIVERGENCE * max(1, self._first_rows_loss())

    @cached_property
    def engine(self) -> Engine:
        """Opened on first use, since it may take a copy of the weights."""
        return open_engine(self.network, self.examples, self.settings, self.loss)

    def step(self) -> float:
        """Train for one more epoch. Returns the mean loss."""
        rates = schedule(self.settings, self.epoch, len(self.examples.rows))
        loss = self.engine.run_epoch(self.random.permutation(self.examples.rows), rates)
        self.epoch += 1
        if not loss < self.ceiling:
            raise self._diverged(f"the loss reached {loss:.3g} in epoch {self.epoch}")
        return loss

    def scores(self, labelled: Labelled, rows: np.ndarray | None = None) -> np.ndarray:
        """As the model would give them now."""
        return self.network.scores(self.current(labelled).inputs, rows)

    def current(self, labelled: Labelled) -> Labelled:
        """With the inputs that the model would make of them now."""
        return labelled

    def weights(self) -> Tensors:
        """All that has been learnt. The next step may change the arrays."""
        return self.network.tensors()

    def assign(self, weights: Tensors) -> None:
        self.network.assign(weights)

    def trained(self, featurizer: Featurizer) -> Featurizer:
        """With what training has changed in it."""
        return featurizer

    def finish(self) -> None:
        if not self._first_rows_loss() < self.ceiling:
            raise self._diverged("the last step overshot")

    def checkpoint(self, history: Tensors) -> Checkpoint:
        state = self.weights(), self.engine.state(), dict(self.random.bit_generator.state)
        return Checkpoint(self.epoch, *state, history)

    def resume(self, checkpoint: Checkpoint) -> None:
        self.assign(checkpoint.weights)
        self.engine.restore(checkpoint.optimizer)
        self.random.bit_generator.state, self.epoch = checkpoint.shuffle, checkpoint.epoch

    def _first_rows_loss(self) -> float:
        inputs, targets, weights, rows = self.examples
        rows = rows[:100]
        return mean_loss(self.loss, self.network.scores(inputs, rows), targets[rows], weights[rows])

    def _diverged(self, symptom: str) -> DivergedError:
        return DivergedError(
            f"Training diverged: {symptom}. Lower train.lr, or the variant's own lr, "
            f"from {self.settings.lr:g}."
        )


def schedule(settings: Training, epoch: int, rows: int) -> np.ndarray:
    """The learning rate at each step of an epoch, which is counted from 0."""
    steps = -(-rows // settings.batch_size)
    if settings.schedule == "constant":
        return np.full(steps, float(settings.lr))
    done = (epoch + np.arange(steps) / steps) / settings.epochs
    return settings.lr * (
        1 - done if settings.schedule == "linear" else (1 + np.cos(np.pi * done)) / 2
    )
