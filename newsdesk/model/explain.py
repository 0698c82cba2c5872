"""Which words push a prediction where.

A word's contribution is what the scores lose when its features are taken out of the first layer.
In a linear model the contributions and the baseline add up to the score.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.features.block import Block, Documents
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.inputs import dense_inputs
from newsdesk.features.products import multiply
from newsdesk.model.frames import as_table
from newsdesk.model.model import Model
from newsdesk.model.network import new_network


@dataclass(frozen=True)
class Explanation:
    """Scores are calibrated logits, or for regression the predicted numbers themselves."""

    parts: list[str]  # words, columns, and the sentence embedding
    contributions: np.ndarray  # (parts, outputs)
    baseline: np.ndarray  # (outputs,) the scores of a row with no features
    scores: np.ndarray  # (outputs,)
    additive: bool


def explain(model: Model, row: Any) -> Explanation:
    """`row` is a text, or a dict with a value for each column."""
    table = as_table([row], model.featurizer.reads)
    blocks, factor = model.featurizer.blocks, 1.0
    if model.cascade and not model.needs_encoder(model.transform(table))[0]:
        blocks = tuple(block for block in blocks if not isinstance(block, Embeddings))
        factor = model.cascade.sharpness
    parts = _first_layer_by_part(model, table, blocks)
    shares = np.array(list(parts.values())).reshape(len(parts), model.network.shape.sizes[1])
    whole = shares.sum(axis=0, keepdims=True)
    scores = _finish(model, np.vstack([whole, np.zeros_like(whole), whole - shares]), factor)
    shape = model.network.shape
    additive = len(shape.sizes) == 2 or shape.activation == "none"
    return Explanation(list(parts), scores[0] - scores[2:], scores[1], scores[0], additive)


def word_weights(model: Model, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """`(words, outputs)`: how far each word alone moves the scores; and which words are known."""
    reads = model.featurizer.reads
    if not reads.text:
        raise NewsdeskError("This model reads no text. Explain a row, as COLUMN=VALUE arguments.")
    rows = ["", *words]
    blank = {name: [""] * len(rows) for name in reads.inputs}
    inputs = model.featurizer.transform(Table(blank | {reads.text[0]: rows}))
    scores = model.decision.logits(model.task, model.network.scores(inputs))
    moves = scores[1:] - scores[0]
    return moves, inputs.known[1:] if reads.inputs == reads.text else moves.any(axis=1)


def strongest_words(model: Model, count: int) -> dict[str, list[tuple[str, float]]]:
    """For each output, the common training words that alone push it up the most."""
    words = [word for word in model.featurizer.common_words() if any(map(str.isalnum, word))]
    weights, _ = word_weights(model, words)
    return {
        output: [
            (words[at], float(column[at])) for at in np.argsort(-column)[:count] if column[at] > 0
        ]
        for output, column in zip(model.task.outputs, weights.T, strict=True)
    }


def _first_layer_by_part(
    model: Model, table: Table, blocks: tuple[Block, ...]
) -> dict[str, np.ndarray]:
    row, tensors = Documents(table, model.featurizer.reads), model.network.tensors()
    parts: dict[str, np.ndarray] = {}
    for block in blocks:
        names, inputs = block.explain(row)
        shares = inputs.dense @ tensors["weight0"][:, model.featurizer.span(type(block))].T
        if block.sparse_width:
            shares += multiply(inputs.sparse, tensors["sparse"])
        for name, share in zip(names, shares, strict=True):
            parts[name] = parts.get(name, 0) + share
    return parts


def _finish(model: Model, first_layer: np.ndarray, factor: float) -> np.ndarray:
    """The scores of rows that bring these sums to the first layer."""
    shape, tensors = model.network.shape, model.network.tensors()
    width = shape.sizes[1]
    rest = new_network(
        replace(shape, sparse=0, sizes=(width, *shape.sizes[1:])),
        tensors | {"sparse": tensors["sparse"][:0], "weight0": np.eye(width, dtype=np.float32)},
    )
    return model.decision.logits(model.task, factor * rest.scores(dense_inputs(first_layer)))
