"""One expert's weights."""

from typing import NamedTuple

import numpy as np

from newsdesk.features.inputs import Inputs
from newsdesk.features.products import multiply
from newsdesk.model.network import Network


class Linear(NamedTuple):
    """A layer that reads only some of the inputs."""

    bias: np.ndarray  # (outputs,)
    dense: np.ndarray | None = None  # (outputs, columns)
    columns: np.ndarray | slice = slice(None)  # which of the dense inputs those are
    sparse: np.ndarray | None = None  # (features, outputs)

    def scores(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """`(rows, outputs)`"""
        scores = np.tile(self.bias.astype(np.float32), (len(rows), 1))
        if self.dense is not None:
            scores += inputs.dense[rows][:, self.columns] @ self.dense.T
        if self.sparse is not None:
            scores += multiply(inputs.sparse, self.sparse, rows)
        return scores

    def as_one_logit(self) -> "Linear":
        """The second of two outputs' lead over the first."""
        dense = None if self.dense is None else np.diff(self.dense, axis=0)
        sparse = None if self.sparse is None else np.diff(self.sparse)
        return Linear(np.diff(self.bias), dense, self.columns, sparse)


def add_up(experts: list[Linear], weights: np.ndarray, network: Network) -> None:
    """Make `network` the weighted sum of the experts."""
    tensors = network.tensors()
    for view in tensors.values():
        view[...] = 0
    for expert, weight in zip(experts, weights.astype(np.float32), strict=True):
        tensors["bias0"] += weight * expert.bias
        if expert.dense is not None:
            tensors["weight0"][:, expert.columns] += weight * expert.dense
        if expert.sparse is not None:
            tensors["sparse"] += weight * expert.sparse
