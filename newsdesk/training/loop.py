"""The one loop. It owns epochs, shuffling, the schedule, curves, checkpoints and stopping."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.model.folder import Checkpoint
from newsdesk.model.network import Network
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.engines import open_engine
from newsdesk.training.examples import Examples
from newsdesk.training.losses import measure

DIVERGENCE = 100  # times the untrained network's loss


class Epoch(NamedTuple):
    """The valid figures are NaN where there are no valid rows."""

    train_loss: float
    train_accuracy: float
    valid_loss: float
    valid_accuracy: float


@dataclass(frozen=True)
class Run:
    curves: list[Epoch]
    chosen: int  # the epoch whose weights the network now has, counted from 1


class DivergedError(NewsdeskError):
    pass


def train(
    network: Network,
    examples: Examples,
    valid: Examples,
    settings: Training,
    loss: Loss,
    checkpoints: Checkpoints | None = None,
    on_epoch: Callable[[int, Epoch], None] | None = None,
) -> Run:
    """Train `network` in place. `on_epoch` may raise, which abandons the run."""
    random = np.random.default_rng([settings.seed, 1])
    ceiling = DIVERGENCE * max(1, _evaluate(network, examples, loss, examples.rows[:100])[0])
    keeps_best = settings.select == "best" and len(valid.rows) > 0
    curves: list[Epoch] = []
    best, best_weights = 0, None

    resumed = checkpoints and checkpoints.latest()
    if checkpoints and resumed:
        network.assign(resumed.weights)
        random.bit_generator.state = resumed.shuffle
        curves = [Epoch(*row) for row in resumed.history["curves"].tolist()]
        best = 1 + int(np.argmin([epoch.valid_loss for epoch in curves]))
        best_weights = checkpoints.read(best).weights if keeps_best else None
    engine = open_engine(network, examples, settings, loss)
    if resumed:
        engine.restore(resumed.optimizer)

    patience = settings.patience if settings.patience and len(valid.rows) else settings.epochs
    while len(curves) < settings.epochs and len(curves) - best < patience:
        rates = schedule(settings, len(curves), len(examples.rows))
        trained = engine.run_epoch(random.permutation(examples.rows), rates)
        epoch = Epoch(*trained, *_evaluate(network, valid, loss, valid.rows))
        curves.append(epoch)
        number = len(curves)
        if not epoch.train_loss < ceiling:
            raise _diverged(settings, f"the loss reached {epoch.train_loss:.3g} in epoch {number}")
        if not best or epoch.valid_loss < curves[best - 1].valid_loss:
            best = number
            if keeps_best:
                best_weights = {name: view.copy() for name, view in network.tensors().items()}
        if checkpoints:
            state = network.tensors(), engine.state(), dict(random.bit_generator.state)
            checkpoint = Checkpoint(number, *state, {"curves": np.array(curves)})
            checkpoints.write(checkpoint, best if keeps_best else number)
        if on_epoch:
            on_epoch(number, epoch)

    if best_weights:
        network.assign(best_weights)
    if not _evaluate(network, examples, loss, examples.rows[:100])[0] < ceiling:
        raise _diverged(settings, "the last step overshot")
    return Run(curves, best if keeps_best else len(curves))


def schedule(settings: Training, epoch: int, rows: int) -> np.ndarray:
    """The learning rate at each step of an epoch, which is counted from 0."""
    steps = -(-rows // settings.batch_size)
    if settings.schedule == "constant":
        return np.full(steps, float(settings.lr))
    done = (epoch + np.arange(steps) / steps) / settings.epochs
    return settings.lr * (
        1 - done if settings.schedule == "linear" else (1 + np.cos(np.pi * done)) / 2
    )


def _evaluate(
    network: Network, data: Examples, loss: Loss, rows: np.ndarray
) -> tuple[float, float]:
    if not len(rows):
        return np.nan, np.nan
    return measure(loss, network.scores(data.inputs, rows), data.targets[rows], data.weights[rows])


def _diverged(settings: Training, symptom: str) -> DivergedError:
    return DivergedError(
        f"Training diverged: {symptom}. Lower train.lr, or the variant's own lr, "
        f"from {settings.lr:g}."
    )
