"""A model that needs neither its project nor a vectors file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.features.embeddings import BUNDLED
from newsdesk.features.ngrams import Ngrams
from newsdesk.features.products import multiply
from newsdesk.features.vectors.mean import MeanVectors
from newsdesk.features.vectors.store import in_memory
from newsdesk.model.folder import ARRAYS, DESCRIPTION, write_model
from newsdesk.model.model import Model
from newsdesk.model.network import new_network

VECTOR_MEGABYTES = 90  # room for all of GoogleNews under a first layer of four units
_BLOCK_WORDS = 20_000


def standalone(model: Model, megabytes: float = VECTOR_MEGABYTES) -> Model:
    return _with_vectors(with_merged_words(model), megabytes)


def with_merged_words(model: Model, in_place: bool = False) -> Model:
    """The same predictions, faster: a common word's weights take in those of its n-grams.

    `in_place` spares a copy of the weights, and leaves `model` itself unusable.
    """
    ngrams = model.featurizer.find(Ngrams)
    if not ngrams or not ngrams.settings.characters or ngrams.whole is not None:
        return model
    ngrams, rows = ngrams.merged(model.featurizer.common_words())
    network = (
        model.network if in_place else new_network(model.network.shape, model.network.tensors())
    )
    network.table[ngrams.whole] = multiply(rows, network.table)
    return replace(model, featurizer=model.featurizer.having(ngrams), network=network)


def _with_vectors(model: Model, megabytes: float) -> Model:
    """The model with its word vectors inside, and no more of them than `megabytes` hold.

    The mean of vectors times a matrix is the mean of their products. So each vector is replaced
    by its product with the first layer, where that is shorter, and the layer passes it through.
    """
    mean, shape = model.featurizer.find(MeanVectors), model.network.shape
    if not mean:
        return model
    tensors = model.network.tensors()
    layer, others = np.hsplit(tensors["weight0"], [mean.dense_width])
    fold, passed = layer.T, np.eye(len(layer), dtype=np.float32)
    if len(layer) >= mean.dense_width:
        fold, passed = np.eye(mean.dense_width, dtype=np.float32), layer

    rows = _commonest(mean, int(megabytes * 1e6) // (12 + 4 * fold.shape[1]))
    values = np.empty((len(rows), fold.shape[1]), np.float32)
    for at in range(0, len(rows), _BLOCK_WORDS):
        values[at : at + _BLOCK_WORDS] = mean.word_vectors(rows[at : at + _BLOCK_WORDS]) @ fold
    keys = np.empty_like(mean.vectors.keys)
    keys[mean.vectors.rows] = mean.vectors.keys
    vectors = in_memory(keys[rows], values, mean.vectors.pieces)

    tensors["weight0"] = np.hstack([passed, others])
    shape = replace(shape, sizes=(tensors["weight0"].shape[1], *shape.sizes[1:]))
    featurizer = model.featurizer.having(MeanVectors(mean.tokenizer, vectors, mean.seen[:0]))
    about = model.about | {"vectors": {"kept": len(rows), "of": len(keys)}}
    return replace(model, featurizer=featurizer, network=new_network(shape, tensors), about=about)


def save(model: Model, folder: Path, beside: Mapping[str, bytes] | None = None) -> None:
    """Write a `standalone` model, and any files `beside` it. Only their like is ever replaced."""
    folder, beside = folder.resolve(), beside or {}
    held = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    bare, added = {DESCRIPTION, ARRAYS}, {Path(name).parts[0] for name in beside}
    replaceable = not held or held - {BUNDLED, ".gitignore"} in (bare, bare | added)
    if folder.is_file() or not replaceable:
        raise NewsdeskError(f"{folder} holds something other than a model. Name a new folder.")
    if folder == Path.cwd():
        raise NewsdeskError("A model needs a folder of its own. Name one, rather than the current.")
    with files.atomic(folder) as scratch:
        featurizer = model.featurizer.mapped(lambda block: block.bundled(scratch))
        write_model(replace(model, featurizer=featurizer), scratch)
        files.write_text(scratch / ".gitignore", "# A model holds words of its training rows.\n*\n")
        for name, data in beside.items():
            files.write_bytes(scratch / name, data)


def _commonest(mean: MeanVectors, most: int) -> np.ndarray:
    """Sorted rows: the training texts' words, then the file's first, which are its commonest."""
    keep = np.zeros(len(mean.vectors.rows), bool)
    keep[mean.seen[: max(most, 1)]] = True
    keep[np.flatnonzero(~keep)[: max(most, 1) - keep.sum()]] = True
    return np.flatnonzero(keep)
