"""The fused engine's step: `weights += rate * outer(slopes, inputs)`, summed over a batch.

Most slopes are zero under ReLU or a hinge loss, so the others are listed first, without a branch.
"""

from typing import Any, NamedTuple

import numpy as np

from newsdesk.features.inputs import Sparse
from newsdesk.features.products import NARROW, WIDE, WIDEST, add, scatter
from newsdesk.kernels import kernel, simd
from newsdesk.model.network import Network, layer_of

BLOCK = 32  # rows whose inputs stay in the first-level cache together
_FEW_ROWS = 16


class Batch(NamedTuple):
    units: np.ndarray  # (batch, units): each row's values on its way forward
    slopes: np.ndarray  # (batch, units): the loss's gradient at each unit
    active: np.ndarray  # room to list all units, or a block of rows


@kernel
def update(
    network: Network, sparse: Sparse, rows: np.ndarray, batch: Batch, rate: Any, bias_rate: Any
) -> None:
    for layer in range(len(network.layers)):
        source, _, start, count, at = layer_of(network, layer)
        weights, by_row = network.weights[at:], len(rows) < _FEW_ROWS
        for slot in range(len(rows)):
            slopes = batch.slopes[slot, start:]
            for unit in range(0, count, NARROW):
                slope = simd.load(simd.zeros(NARROW), slopes, unit)
                add(network.biases, start + unit, bias_rate, slope)
            if layer == 0 and len(network.table):
                scatter(sparse, rows[slot], network.table, rate, slopes)
            if by_row and start > source:
                _one_row(
                    weights, rate, slopes[:count], batch.units[slot, source:start], batch.active
                )
        if not by_row and start > source:
            for first in range(0, len(rows), BLOCK):
                for unit in range(count):
                    target = weights[unit * (start - source) :]
                    _one_unit(
                        target,
                        rate,
                        batch,
                        start + unit,
                        source,
                        start,
                        first,
                        min(first + BLOCK, len(rows)),
                    )


@kernel
def _one_row(
    weights: np.ndarray, rate: Any, slopes: np.ndarray, inputs: np.ndarray, active: np.ndarray
) -> None:
    """Four units at a time, which share each load of the inputs."""
    wide, stride, count = simd.zeros(WIDE), len(inputs), 0
    for unit in range(len(slopes)):
        active[count] = unit
        count += slopes[unit] != 0
    for first in range(0, count - 3, 4):
        a, b, c, d = active[first], active[first + 1], active[first + 2], active[first + 3]
        steps = rate * slopes[a], rate * slopes[b], rate * slopes[c], rate * slopes[d]
        for lane in range(0, stride, WIDE):
            values = simd.load(wide, inputs, lane)
            add(weights, a * stride + lane, steps[0], values)
            add(weights, b * stride + lane, steps[1], values)
            add(weights, c * stride + lane, steps[2], values)
            add(weights, d * stride + lane, steps[3], values)
    for unit in active[count - count % 4 : count]:
        step = rate * slopes[unit]
        for lane in range(0, stride, WIDE):
            add(weights, unit * stride + lane, step, simd.load(wide, inputs, lane))


@kernel
def _one_unit(
    weights: np.ndarray,
    rate: Any,
    batch: Batch,
    unit: int,
    source: int,
    end: int,
    first: int,
    last: int,
) -> None:
    """The rows from `first` to `last` are summed in registers, and the weights written once."""
    span, count = batch.units.shape[1], 0
    for row in range(first, last):
        batch.active[count] = row * span
        count += simd.item(batch.slopes, row * span + unit) != 0
    lane = source
    while lane + WIDEST <= end:
        add(weights, lane - source, rate, _sum_rows(simd.zeros(WIDEST), batch, count, unit, lane))
        lane += WIDEST
    while lane < end:
        add(weights, lane - source, rate, _sum_rows(simd.zeros(WIDE), batch, count, unit, lane))
        lane += WIDE


@kernel
def _sum_rows(total: Any, batch: Batch, count: int, unit: int, lane: int) -> Any:
    for at in range(count):
        row = simd.item(batch.active, at)
        slope = simd.item(batch.slopes, row + unit)
        total = simd.fma(slope, simd.load(total, batch.units, row + lane), total)
    return total
