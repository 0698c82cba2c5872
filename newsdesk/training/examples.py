"""What the loop and the engines share."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from newsdesk.features.inputs import Inputs
from newsdesk.model.network import Tensors
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task

_END = b"\xff"  # which UTF-8 never has


@dataclass(frozen=True)
class Labelled:
    """Featurized rows with their targets."""

    inputs: Inputs
    targets: np.ndarray  # (rows, targets), as `Task` describes
    rows: np.ndarray | None = None  # the ones to use, if not all
    groups: np.ndarray | None = None  # (rows,): equal for rows that a fold keeps together
    weights: np.ndarray | None = None  # (rows,): how much each counts in the loss; mean 1
    packed_texts: np.ndarray | None = None  # by `pack_texts`, where an encoder may be fine-tuned

    @property
    def used(self) -> np.ndarray:
        return np.arange(len(self.targets)) if self.rows is None else self.rows.astype(np.int64)

    def texts(self) -> list[str]:
        """Of the rows that are `used`."""
        assert self.packed_texts is not None
        pieces = self.packed_texts.tobytes().split(_END)
        return [pieces[row].decode(errors="surrogatepass") for row in self.used.tolist()]

    def none(self) -> "Labelled":
        return replace(self, rows=np.zeros(0, np.int64))


class Examples(NamedTuple):
    """`Labelled` as the engines take it."""

    inputs: Inputs
    targets: np.ndarray  # float32, and standardized for regression
    weights: np.ndarray  # (rows,) float32: each row's weight in the loss
    rows: np.ndarray  # int64


class Engine(Protocol):
    def run_epoch(self, order: np.ndarray, rates: np.ndarray) -> float:
        """Train the network in place on these rows, at one rate for each batch.

        Returns the mean loss, each row's taken just before its own step.
        """

    def state(self) -> Tensors:
        """What the optimizer remembers."""

    def restore(self, state: Tensors) -> None: ...


def pack_texts(texts: list[str]) -> np.ndarray:
    ended = (text.encode(errors="surrogatepass") + _END for text in texts)
    return np.frombuffer(b"".join(ended), np.uint8)


def prepare(data: Labelled, task: Task, settings: Training) -> Examples:
    targets, rows = data.targets, data.used
    rows = rows[task.learnable(targets)[rows]]
    weights = np.ones(len(targets), np.float32)
    weights[rows] = task.row_weights(targets[rows], settings.class_weights)
    if data.weights is not None:
        weights *= data.weights
    return Examples(
        data.inputs, np.ascontiguousarray(task.standardized(targets), np.float32), weights, rows
    )
