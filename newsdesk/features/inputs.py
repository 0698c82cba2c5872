"""The numbers that a network reads, in the form that kernels take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsdesk.kernels import kernel


class Csr(NamedTuple):
    """A sparse matrix. Row `r` has `values[starts[r]:starts[r + 1]]` in those `columns`."""

    starts: np.ndarray  # (rows + 1,) int64
    columns: np.ndarray  # int32
    values: np.ndarray  # float32

    def row_of_each(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


class Sparse(NamedTuple):
    """The `(rows, features)` matrix `words @ spelling + direct`, left as that sum.

    A word has the same dozen or so character n-grams wherever it stands, so they are found and
    stored once for each distinct word. That makes the matrix about a tenth of the size.
    """

    words: Csr  # (rows, distinct words)
    spelling: Csr  # (distinct words, features)
    direct: Csr  # (rows, features)


class Inputs(NamedTuple):
    dense: np.ndarray  # (rows, width) float32
    sparse: Sparse
    known: np.ndarray  # (rows,) bool: whether the row has any feature that the model knows


def empty_csr(rows: int) -> Csr:
    return Csr(np.zeros(rows + 1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))


def no_sparse(rows: int) -> Sparse:
    return Sparse(empty_csr(rows), empty_csr(0), empty_csr(rows))


def dense_inputs(values: np.ndarray, known: np.ndarray | None = None) -> Inputs:
    rows = len(values)
    known = np.ones(rows, bool) if known is None else known
    return Inputs(np.ascontiguousarray(values, np.float32), no_sparse(rows), known)


def sparse_inputs(sparse: Sparse) -> Inputs:
    known = np.zeros(len(sparse.words.starts) - 1, bool)
    _mark_spelled(sparse, known)
    return Inputs(np.zeros((len(known), 0), np.float32), sparse, known)


def side_by_side(parts: Sequence[Inputs]) -> Inputs:
    """Only the first part may have sparse features."""
    if len(parts) == 1:
        return parts[0]
    dense = np.concatenate([part.dense for part in parts], axis=1)
    return Inputs(dense, parts[0].sparse, np.any([part.known for part in parts], axis=0))


def from_entries(rows: int, at: np.ndarray, columns: np.ndarray, values: np.ndarray) -> Csr:
    """The matrix that has `values[i]` in row `at[i]` and column `columns[i]`."""
    order = np.argsort(at, kind="stable")
    starts = np.searchsorted(at[order], np.arange(rows + 1))
    return Csr(starts, columns[order].astype(np.int32), values[order].astype(np.float32))


def tally(starts: np.ndarray, ids: np.ndarray) -> Csr:
    """Count the ids of each row, `ids[starts[r]:starts[r + 1]]`. Negative ones are left out."""
    counts = Csr(np.empty_like(starts), np.empty_like(ids), np.empty(len(ids), np.float32))
    longest = int((starts[1:] - starts[:-1]).max(initial=0))
    slots = np.zeros(2 ** (2 * longest + 1000).bit_length(), np.int64)
    size = _tally(starts, ids, slots, counts)
    return Csr(counts.starts, counts.columns[:size], counts.values[:size])


@kernel
def _tally(starts: np.ndarray, ids: np.ndarray, slots: np.ndarray, counts: Csr) -> int:
    """`slots` finds a row's entries by column. What earlier rows left there counts as empty."""
    counts.starts[0] = size = 0
    for row in range(len(starts) - 1):
        first = size
        for at in range(starts[row], starts[row + 1]):
            column = ids[at]
            slot = (column * 40503 >> 4) & (len(slots) - 1)
            while slots[slot] > first and counts.columns[slots[slot] - 1] != column:
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] > first:
                counts.values[slots[slot] - 1] += 1
            else:  # written either way, since a branch on the sign could not be predicted
                counts.columns[size], counts.values[size] = column, 1
                size += column >= 0
                slots[slot] = size * (column >= 0)
        counts.starts[row + 1] = size
    return size


@kernel
def _mark_spelled(sparse: Sparse, marks: np.ndarray) -> int:
    """Mark the rows in which some word has a feature. A known phrase implies such a word."""
    words, spelling, _ = sparse
    for row in range(len(marks)):
        at = words.starts[row]
        while at < words.starts[row + 1] and not marks[row]:
            word = words.columns[at]
            marks[row] = spelling.starts[word + 1] > spelling.starts[word]
            at += 1
    return 0
