"""Products of sparse rows and a dense table with one padded row for each feature."""

from typing import Any

import numpy as np

from newsdesk.features.inputs import Sparse
from newsdesk.kernels import kernel, simd

WIDEST, WIDE, NARROW = 64, 16, 4  # floats in a vector


def padded(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def aligned_zeros(*shape: int) -> np.ndarray:
    """Float32 zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + WIDE, np.float32)
    start = -spare.ctypes.data // spare.itemsize % WIDE
    return spare[start : start + size].reshape(shape)


def new_table(features: int, width: int) -> np.ndarray:
    """Zeros, `(features, width or a little more)`."""
    return aligned_zeros(features, padded(width, NARROW if width <= 2 * NARROW else WIDE))


def multiply(sparse: Sparse, values: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """`sparse[rows] @ values`"""
    rows = np.arange(len(sparse.words.starts) - 1) if rows is None else rows
    table, result = values, new_table(len(rows), values.shape[1])
    if not (
        table.dtype == np.float32 and table.flags.c_contiguous and table.shape[1] == result.shape[1]
    ):
        table = new_table(*values.shape)
        table[:, : values.shape[1]] = values
    _multiply(sparse, rows, table, result)
    return result[:, : values.shape[1]]


def sum_by_class(
    sparse: Sparse, rows: np.ndarray, labels: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    """`(features, classes)`: the sum of those `rows` that have each label."""
    table = new_table(*shape)
    _sum_by_class(sparse, rows, labels, table, aligned_zeros(table.shape[1]))
    return table[:, : shape[1]]


@kernel
def gather(rows: Sparse, row: int, table: np.ndarray, factor: Any, out: np.ndarray) -> None:
    """`out += factor * rows[row] @ table`. Kernels only."""
    width = table.shape[1]
    if width < WIDE:
        for lane in range(0, width, NARROW):
            _gather(simd.zeros(NARROW), rows, row, table, lane, factor, out)
        return
    lane = 0
    while lane + WIDEST <= width:
        _gather(simd.zeros(WIDEST), rows, row, table, lane, factor, out)
        lane += WIDEST
    while lane < width:
        _gather(simd.zeros(WIDE), rows, row, table, lane, factor, out)
        lane += WIDE


@kernel
def scatter(rows: Sparse, row: int, table: np.ndarray, factor: Any, change: np.ndarray) -> None:
    """`table += factor * outer(rows[row], change)`. Kernels only."""
    width = table.shape[1]
    step = NARROW if width < WIDE else WIDE
    for lane in range(0, width, step):
        needed = False  # under a hinge loss, nearly all of `change` is zero
        for at in range(lane, lane + step):
            needed |= change[at] != 0
        if needed and step == NARROW:
            _scatter(simd.load(simd.zeros(NARROW), change, lane), rows, row, table, lane, factor)
        elif needed:
            _scatter(simd.load(simd.zeros(WIDE), change, lane), rows, row, table, lane, factor)


@kernel
def _gather(
    zero: Any, rows: Sparse, row: int, table: np.ndarray, lane: int, factor: Any, out: np.ndarray
) -> None:
    words, spelling, direct = rows
    width, total = table.shape[1], zero
    for at in range(direct.starts[row], direct.starts[row + 1]):
        weights = simd.load(zero, table, simd.item(direct.columns, at) * width + lane)
        total = simd.fma(simd.item(direct.values, at), weights, total)
    for at in range(words.starts[row], words.starts[row + 1]):
        word, part = words.columns[at], zero
        for each in range(spelling.starts[word], spelling.starts[word + 1]):
            weights = simd.load(zero, table, simd.item(spelling.columns, each) * width + lane)
            part = simd.fma(simd.item(spelling.values, each), weights, part)
        total = simd.fma(words.values[at], part, total)
    simd.store(out, lane, simd.fma(factor, total, simd.load(zero, out, lane)))


@kernel
def _scatter(
    change: Any, rows: Sparse, row: int, table: np.ndarray, lane: int, factor: Any
) -> None:
    words, spelling, direct = rows
    width = table.shape[1]
    for at in range(direct.starts[row], direct.starts[row + 1]):
        place = simd.item(direct.columns, at) * width + lane
        add(table, place, factor * simd.item(direct.values, at), change)
    for at in range(words.starts[row], words.starts[row + 1]):
        word, part = words.columns[at], factor * words.values[at]
        for each in range(spelling.starts[word], spelling.starts[word + 1]):
            place = simd.item(spelling.columns, each) * width + lane
            add(table, place, part * simd.item(spelling.values, each), change)


@kernel
def add(array: np.ndarray, at: int, factor: Any, vector: Any) -> None:
    """`array.flat[at:] += factor * vector`. Kernels only."""
    simd.store(array, at, simd.fma(factor, vector, simd.load(vector, array, at)))


@kernel
def _multiply(sparse: Sparse, rows: np.ndarray, table: np.ndarray, result: np.ndarray) -> int:
    for at in range(len(rows)):
        gather(sparse, rows[at], table, np.float32(1), result[at])
    return 0


@kernel
def _sum_by_class(
    sparse: Sparse, rows: np.ndarray, labels: np.ndarray, table: np.ndarray, one_hot: np.ndarray
) -> int:
    for at in range(len(rows)):
        one_hot[labels[rows[at]]] = 1
        scatter(sparse, rows[at], table, np.float32(1), one_hot)
        one_hot[labels[rows[at]]] = 0
    return 0
