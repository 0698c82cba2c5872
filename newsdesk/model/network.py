"""A network's weights, laid out for the kernels, and its forward pass."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.features.inputs import Inputs
from newsdesk.features.products import NARROW, WIDE, aligned_zeros, gather, new_table, padded
from newsdesk.kernels import kernel, simd

NONE, RELU, TANH, SIGMOID = range(4)  # in the order of `Activation`
TILE = 16  # rows that go forward together, and so share each fetch of the weights
Activation = Literal["none", "relu", "tanh", "sigmoid"]


Tensors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Shape:
    sparse: int  # features that only the first layer reads
    sizes: tuple[int, ...]  # the dense inputs, each hidden layer, the outputs
    activation: Activation

    @property
    def dense_weights(self) -> int:
        return sum(inputs * units for inputs, units in pairwise(self.sizes))


class Network(NamedTuple):
    """Zero padding rounds every row up to whole vectors.

    While a row goes through, its dense inputs and each layer's values lie end to end in one
    array of `units`, which has the same layout as `biases`.
    """

    table: np.ndarray  # (sparse features, first layer's units)
    weights: np.ndarray  # each layer's (units, inputs) matrix, end to end
    biases: np.ndarray
    layers: np.ndarray  # (layers, 5): inputs' offset, inputs, units' offset, units, weights' offset
    activation: int

    @property
    def shape(self) -> Shape:
        sizes = (int(self.layers[0, 1]), *self.layers[:, 3].tolist())
        return Shape(len(self.table), sizes, get_args(Activation)[self.activation])

    def tensors(self) -> Tensors:
        """Views of the weights without their padding."""
        views = {"sparse": self.table[:, : self.layers[0, 3]]}
        for layer, (_, inputs, start, units, at) in enumerate(self.layers.tolist()):
            stride = padded(inputs, WIDE)
            matrix = self.weights[at : at + units * stride].reshape(units, stride)
            views[f"weight{layer}"] = matrix[:, :inputs]
            views[f"bias{layer}"] = self.biases[start : start + units]
        return views

    def assign(self, tensors: Tensors) -> None:
        for name, view in self.tensors().items():
            if tensors[name].shape != view.shape:
                raise ValueError(f"{name} has the shape {tensors[name].shape}, not {view.shape}")
            view[...] = tensors[name]

    def scores(self, inputs: Inputs, rows: np.ndarray | None = None) -> np.ndarray:
        """`(rows, outputs)`. A row's scores do not depend on the rows around it."""
        if inputs.dense.shape[1] != self.layers[0, 1]:
            raise ValueError("the inputs do not fit the network")
        rows = np.arange(len(inputs.dense)) if rows is None else rows
        scores = np.empty((len(rows), self.layers[-1, 3]), np.float32)
        _scores(self, inputs, rows, aligned_zeros(TILE, len(self.biases)), scores)
        return scores


def new_network(shape: Shape, tensors: Tensors | None = None) -> Network:
    """All zeros, or a copy of `tensors`."""
    if (count := shape.sparse * shape.sizes[1] + shape.dense_weights) > limits.WEIGHTS:
        raise NewsdeskError(
            f"The model would have {count:,} weights, and the limit is {limits.WEIGHTS:,}. Lower "
            "its hidden sizes, or the feature set's ngrams.max_features."
        )
    layers, source, at = [], 0, 0
    for inputs, units in pairwise(shape.sizes):
        start = source + padded(inputs, WIDE)
        layers.append((source, inputs, start, units, at))
        source, at = start, at + padded(units, NARROW) * padded(inputs, WIDE)
    network = Network(
        new_table(shape.sparse, shape.sizes[1]),
        aligned_zeros(at),
        aligned_zeros(source + padded(shape.sizes[-1], WIDE)),
        np.array(layers, np.int64),
        get_args(Activation).index(shape.activation),
    )
    if tensors is not None:
        network.assign(tensors)
    return network


@kernel
def forward(
    network: Network, inputs: Inputs, rows: np.ndarray, scale: Any, units: np.ndarray
) -> None:
    """Fill a row of `units` for each of up to TILE `rows`, with the weights times `scale`."""
    wide, width, span = simd.zeros(WIDE), inputs.dense.shape[1], units.shape[1]
    whole = width - width % WIDE
    for slot in range(len(rows)):
        row, here = rows[slot] * width, slot * span
        for at in range(0, whole, WIDE):
            simd.store(units, here + at, simd.load(wide, inputs.dense, row + at))
        if whole < width:
            rest = simd.load_first(wide, inputs.dense, row + whole, width - whole)
            simd.store(units, here + whole, rest)

    for layer in range(len(network.layers)):
        source, _, start, count, at = layer_of(network, layer)
        stride = start - source
        for unit in range(0, count, NARROW):
            biases = simd.load(simd.zeros(NARROW), network.biases, start + unit)
            for slot in range(len(rows)):
                sums = _four_dots(
                    network.weights, at + unit * stride, stride, units, slot * span + source
                )
                simd.store(units, slot * span + start + unit, simd.fma(scale, sums, biases))
        for slot in range(len(rows)):
            if layer == 0 and len(network.table):
                gather(inputs.sparse, rows[slot], network.table, scale, units[slot, start:])
            if layer < len(network.layers) - 1:
                _activate(network.activation, units[slot, start : start + count])


@kernel
def _four_dots(weights: np.ndarray, at: int, stride: int, units: np.ndarray, source: int) -> Any:
    a = b = c = d = wide = simd.zeros(WIDE)
    if not stride:
        return simd.zeros(NARROW)
    for lane in range(0, stride, WIDE):
        values, first = simd.load(wide, units, source + lane), at + lane
        a = simd.fma(values, simd.load(wide, weights, first), a)
        b = simd.fma(values, simd.load(wide, weights, first + stride), b)
        c = simd.fma(values, simd.load(wide, weights, first + 2 * stride), c)
        d = simd.fma(values, simd.load(wide, weights, first + 3 * stride), d)
    return simd.sums(a, b, c, d)


@kernel
def layer_of(network: Network, layer: int) -> tuple[int, int, int, int, int]:
    each = network.layers[layer]
    return each[0], each[1], each[2], each[3], each[4]


@kernel
def _activate(activation: int, values: np.ndarray) -> None:
    one = np.float32(1)
    for at in range(len(values)):
        if activation == RELU:
            values[at] = np.float32(0) if values[at] < 0 else values[at]
        elif activation == TANH:
            values[at] = np.tanh(values[at])
        elif activation == SIGMOID:
            values[at] = one / (one + np.exp(-values[at]))


@kernel
def _scores(
    network: Network, inputs: Inputs, rows: np.ndarray, units: np.ndarray, scores: np.ndarray
) -> int:
    last = network.layers[-1, 2]
    for first in range(0, len(rows), TILE):
        tile = rows[first : first + TILE]
        forward(network, inputs, tile, np.float32(1), units)
        for slot in range(len(tile)):
            for output in range(scores.shape[1]):
                scores[first + slot, output] = units[slot, last + output]
    return 0
