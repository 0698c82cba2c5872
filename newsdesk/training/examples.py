"""What the loop and the engines share."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from newsdesk.cells import folded
from newsdesk.errors import NewsdeskError
from newsdesk.features.inputs import Inputs
from newsdesk.messages import listing
from newsdesk.model.network import Tensors
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task


@dataclass(frozen=True)
class Labelled:
    """Featurized rows with their targets."""

    inputs: Inputs
    targets: np.ndarray  # (rows, targets), as `Task` describes
    rows: np.ndarray | None = None  # the ones to use, if not all


class Examples(NamedTuple):
    """`Labelled` as the engines take it."""

    inputs: Inputs
    targets: np.ndarray  # float32, and standardized for regression
    weights: np.ndarray  # (rows,) float32: each row's weight in the loss
    rows: np.ndarray  # int64


class Engine(Protocol):
    def run_epoch(self, order: np.ndarray, rates: np.ndarray) -> tuple[float, float]:
        """Train the network in place on these rows, at one rate for each batch.

        Returns the mean loss and the accuracy, each row's taken just before its own step.
        """

    def state(self) -> Tensors:
        """What the optimizer remembers."""

    def restore(self, state: Tensors) -> None: ...


def prepare(data: Labelled, task: Task, settings: Training) -> Examples:
    targets = data.targets
    rows = np.arange(len(targets)) if data.rows is None else data.rows.astype(np.int64)
    weights = np.ones(len(targets), np.float32)
    if task.kind == "regression":
        targets = (targets - task.prior) / task.spread
    elif task.kind == "classification":
        classes = targets[:, 0].astype(int)
        rows = rows[classes[rows] < len(task.classes)]  # the others have no output to score
        weights[rows] = _class_weights(task, settings)[classes[rows]]
    return Examples(data.inputs, np.ascontiguousarray(targets, np.float32), weights, rows)


def _class_weights(task: Task, settings: Training) -> np.ndarray:
    """`(classes,)`, with a mean of 1 over the training rows so that the rate keeps its meaning."""
    shares, chosen = np.array(task.prior), settings.class_weights
    if chosen == "none":
        return np.ones(len(shares))
    if chosen == "balanced":
        weights = 1 / np.maximum(shares, 1e-9)
    else:
        index = {folded(label): at for at, label in enumerate(task.outputs)}
        weights = np.ones(len(shares))
        for label, weight in chosen.items():
            if folded(label) not in index:
                raise NewsdeskError(
                    f'train.class_weights names "{label}", which is not a class. The classes '
                    f"are: {listing(task.outputs)}."
                )
            weights[index[folded(label)]] = weight
    return weights / (weights * shares).sum()
