"""Which rows are most worth labelling."""

import numpy as np

from newsdesk.features.inputs import Inputs
from newsdesk.features.products import multiply
from newsdesk.training.blas import one_blas_thread

CANDIDATES, MOST_CANDIDATES = 20, 5000  # for each row asked for, and in all
MOST_KNOWN, BLOCK_ROWS = 5000, 4096
STRANGE = 30  # a row's rank by distance from the labelled ones, from 0 to 1, has this power
SKETCH_WIDTH = 128


def choose_rows(
    places: np.ndarray, known: np.ndarray, indecision: np.ndarray, count: int
) -> np.ndarray:
    """`places` and `known` are `(rows, width)`: where the pool's rows and the labelled ones lie.

    A row is worth much if the model is unsure of it, or if it is far from all labelled rows, as
    those of a new class are. Each row chosen is the one that brings the most worth nearer to a
    label, so a cluster gives one row, and a lone oddity seldom any.
    """
    center = places.mean(axis=0)
    places, known = (
        _unit(each - center) for each in (places, known[:: len(known) // MOST_KNOWN + 1])
    )
    with one_blas_thread():
        blocks = np.split(places, range(BLOCK_ROWS, len(places), BLOCK_ROWS))
        nearest = np.concatenate([(block @ known.T).max(axis=1) for block in blocks])
        strangeness = (np.argsort(np.argsort(-nearest, kind="stable")) + 1) / len(places)
        worth = np.maximum(indecision, strangeness**STRANGE) ** 2
        rows = np.argsort(-worth, kind="stable")[: min(CANDIDATES * count, MOST_CANDIDATES)]
        order = _cover(
            places[rows] @ places[rows].T, nearest[rows], worth[rows].astype(np.float32), count
        )
    return rows[order]


def sketch(inputs: Inputs, sparse_width: int) -> np.ndarray:
    """`(rows, width)` places for rows with no embedding: a random projection of their n-grams."""
    if not sparse_width:
        return inputs.dense
    directions = np.random.default_rng(0).random((sparse_width, SKETCH_WIDTH), np.float32)
    directions -= 0.5
    return np.hstack([_unit(multiply(inputs.sparse, directions)), inputs.dense])


def _cover(alike: np.ndarray, nearest: np.ndarray, worth: np.ndarray, count: int) -> list[int]:
    """Greedy facility location. `nearest` is each row's likeness to its closest labelled one."""
    gains = worth @ np.maximum(alike - nearest[:, None], 0)
    chosen: list[int] = []
    is_open = np.ones(len(worth), bool)
    for _ in range(min(count, len(worth))):
        chosen.append(row := int(np.where(is_open, gains * worth, -np.inf).argmax()))
        is_open[row] = False
        moved = np.flatnonzero(alike[row] > nearest)
        before, after = nearest[moved, None], alike[row, moved, None]
        gains -= worth[moved] @ (np.clip(alike[moved], before, after) - before)
        nearest[moved] = after[:, 0]
    return chosen


def _unit(values: np.ndarray) -> np.ndarray:
    return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-12)
