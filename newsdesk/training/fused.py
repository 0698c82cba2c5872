"""The fused engine: a whole epoch of SGD in one kernel call."""

from typing import Any, NamedTuple

import numpy as np

from newsdesk.features.products import WIDE, aligned_zeros
from newsdesk.kernels import kernel, simd
from newsdesk.model.network import RELU, SIGMOID, TANH, TILE, Network, Tensors, forward, layer_of
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss
from newsdesk.training.examples import Examples
from newsdesk.training.losses import ONE, SUM_SQUARED_ERROR, ZERO, loss_code, row_loss
from newsdesk.training.updates import BLOCK, Batch, update

_SMALLEST_SCALE = 1e-4


class Step(NamedTuple):
    loss: int
    weight_decay: float
    bias_rate: float
    batch: Batch


class FusedEngine:
    def __init__(
        self, network: Network, examples: Examples, settings: Training, loss: Loss
    ) -> None:
        self.network, self.examples = network, examples
        shape = min(settings.batch_size, len(examples.rows)), len(network.biases)
        bias_rate = float(settings.bias_rate * settings.bias)
        batch = Batch(
            aligned_zeros(*shape), aligned_zeros(*shape), np.zeros(shape[1] + BLOCK, np.int64)
        )
        self.step = Step(loss_code(loss), float(settings.weight_decay), bias_rate, batch)

    def run_epoch(self, order: np.ndarray, rates: np.ndarray) -> float:
        total = np.zeros(1)
        _run_epoch(self.network, self.examples, order, rates, self.step, total)
        return float(total[0] / len(order))

    def state(self) -> Tensors:
        return {}

    def restore(self, state: Tensors) -> None:
        """Plain SGD remembers nothing."""


@kernel
def _run_epoch(
    network: Network,
    examples: Examples,
    order: np.ndarray,
    rates: np.ndarray,
    step: Step,
    total: np.ndarray,
) -> int:
    # Decay shrinks every weight at every step. One shared factor stands in for that.
    scale, batch = 1.0, len(step.batch.units)
    _, _, last, outputs, _ = layer_of(network, len(network.layers) - 1)
    lead = min(batch, TILE) - 1  # the rows of a tile are all needed at its start
    for number in range(len(rates)):
        first = number * batch
        rows = order[first : first + batch]
        share = ONE if step.loss == SUM_SQUARED_ERROR else ONE / np.float32(len(rows))
        for slot in range(len(rows)):
            row, units, slopes = rows[slot], step.batch.units[slot], step.batch.slopes[slot]
            if first + slot + lead + 8 < len(order):
                _prefetch(network.table, examples, order[first + slot + lead :])
            if slot % TILE == 0:
                tile = rows[slot : slot + TILE]
                forward(network, examples.inputs, tile, np.float32(scale), step.batch.units[slot:])
            gradient, weight = slopes[last : last + outputs], examples.weights[row]
            loss = row_loss(
                step.loss, units[last : last + outputs], examples.targets[row], gradient
            )
            total[0] += weight * loss
            for output in range(outputs):
                gradient[output] *= weight * share
            _backward(network, np.float32(scale), units, slopes)

        rate = rates[number]
        scale *= 1 - rate * step.weight_decay
        steps = np.float32(-rate / scale), np.float32(-rate * step.bias_rate)
        update(network, examples.inputs.sparse, rows, step.batch, steps[0], steps[1])
        if scale != 1 and (scale < _SMALLEST_SCALE or number == len(rates) - 1):
            _multiply(network.weights, np.float32(scale))
            for feature in range(len(network.table)):
                _multiply(network.table[feature], np.float32(scale))
            scale = 1.0
    return 0


@kernel
def _prefetch(table: np.ndarray, examples: Examples, coming: np.ndarray) -> None:
    """Shuffled rows defeat the processor's own prefetching, so each row is fetched in stages."""
    dense, (words, spelling, direct) = examples.inputs.dense, examples.inputs.sparse
    row = coming[2]
    for at in range(0, dense.shape[1], WIDE):
        simd.prefetch(dense, row * dense.shape[1] + at)
    simd.prefetch(examples.targets, row * examples.targets.shape[1])
    simd.prefetch(examples.weights, row)
    if not len(table):
        return
    for matrix in (words, direct):
        simd.prefetch(matrix.starts, coming[8])
        for at in range(matrix.starts[coming[4]], matrix.starts[coming[4] + 1] + WIDE - 1, WIDE):
            simd.prefetch(matrix.columns, at)
            simd.prefetch(matrix.values, at)
    for at in range(direct.starts[row], direct.starts[row + 1]):
        simd.prefetch(table, simd.item(direct.columns, at) * table.shape[1])
    for at in range(words.starts[row], words.starts[row + 1]):
        simd.prefetch(spelling.starts, simd.item(words.columns, at))
    for at in range(words.starts[coming[1]], words.starts[coming[1] + 1]):
        first = simd.item(spelling.starts, simd.item(words.columns, at))
        simd.prefetch(spelling.columns, first)
        simd.prefetch(spelling.values, first)


@kernel
def _backward(network: Network, scale: Any, units: np.ndarray, slopes: np.ndarray) -> None:
    """Carry the gradient from the outputs back to each hidden layer."""
    zero = simd.zeros(WIDE)
    for layer in range(len(network.layers) - 1, 0, -1):
        source, inputs, start, count, at = layer_of(network, layer)
        stride = start - source
        for lane in range(0, stride, WIDE):
            total = zero
            for unit in range(count):
                weights = simd.load(zero, network.weights, at + unit * stride + lane)
                total = simd.fma(simd.item(slopes, start + unit), weights, total)
            simd.store(slopes, source + lane, simd.fma(scale, total, zero))
        values, hidden = units[source : source + inputs], slopes[source : source + inputs]
        for unit in range(inputs):
            value = values[unit]
            if network.activation == RELU:
                hidden[unit] = hidden[unit] if value > 0 else ZERO
            elif network.activation == TANH:
                hidden[unit] *= ONE - value * value
            elif network.activation == SIGMOID:
                hidden[unit] *= value * (ONE - value)


@kernel
def _multiply(values: np.ndarray, factor: Any) -> None:
    for at in range(len(values)):
        values[at] *= factor
