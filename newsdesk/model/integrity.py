"""Checking that a loaded model's parts fit together, since the kernels trust every index."""

import math

import numpy as np

from newsdesk.features.featurizer import Featurizer
from newsdesk.features.scaling import Scaling
from newsdesk.features.vectors.mean import MeanVectors
from newsdesk.model.network import Shape, Tensors
from newsdesk.tasks.task import Task


def check_fit(
    task: Task,
    featurizer: Featurizer,
    shape: Shape,
    weights: Tensors,
    temperature: float,
    lifts: tuple[float, ...],
) -> None:
    """Raise ValueError, naming the first part that is wrong."""
    outputs, lone_logit = len(task.outputs), len(task.classes) == 2 and shape.sizes[-1] == 1
    sizes = tuple(len(weights[f"bias{layer}"]) for layer in range(len(shape.sizes) - 1))
    sound = {
        "the temperature": 0 < temperature < math.inf,
        "the lifts": len(lifts) in (0, shape.sizes[-1]) and np.isfinite(lifts).all(),
        "the task": _task_is_sound(task),
        "the layers": shape.sizes[1:] == sizes
        and min(sizes) > 0
        and len(weights) == 2 * len(sizes) + 1,
        "the outputs": shape.sizes[-1] == outputs or lone_logit,
        "the inputs": (shape.sparse, shape.sizes[0])
        == (featurizer.sparse_width, featurizer.dense_width),
        "the weights": all(np.isfinite(tensor).all() for tensor in weights.values()),
        "the featurizer": _featurizer_is_sound(featurizer),
    }
    for part, is_sound in sound.items():
        if not is_sound:
            raise ValueError(f"something is wrong with {part}")


def _task_is_sound(task: Task) -> bool:
    count = len(task.outputs)
    own = {"classification": task.classes, "multilabel": task.answers, "regression": task.spread}
    return (
        len(task.prior) == len(own[task.kind]) == count > 0
        and all(len(pair) == 2 for pair in task.answers)
        and len(task.names) == len(task.classes) + len(task.unseen)
        and bool(task.targets)
        and bool(np.isfinite(task.prior + task.spread).all())
    )


def _featurizer_is_sound(featurizer: Featurizer) -> bool:
    ngrams, columns, reads = featurizer.ngrams, featurizer.columns, featurizer.reads
    if ngrams and not (
        _is(ngrams.keys, np.uint64)
        and _is(ngrams.weights, np.float32, len(ngrams.keys))
        and (ngrams.whole is None or _are_rows(ngrams.whole, len(ngrams.keys)))
        and all(1 <= size <= 8 for size in (ngrams.settings.words, *ngrams.settings.characters))
    ):
        return False
    if columns and not (
        tuple(each.name for each in columns.numeric) == reads.numeric
        and tuple(each.name for each in columns.categorical) == reads.categorical
        and all(len(each.bounds) in (0, 2) for each in columns.numeric)
        and all(each.spread > 0 and each.decimal in (".", ",", None) for each in columns.numeric)
    ):
        return False
    if featurizer.sentences and not _scaling_is_sound(featurizer.sentences.scaling):
        return False
    reads_text = bool(ngrams or featurizer.mean or featurizer.sentences)
    fits = reads_text == bool(reads.text) and bool(columns) == bool(
        reads.numeric + reads.categorical
    )
    return fits and bool(reads.inputs) and (not featurizer.mean or _mean_is_sound(featurizer.mean))


def _mean_is_sound(mean: MeanVectors) -> bool:
    vectors = mean.vectors
    return (
        mean.tokenizer in ("recipe", "vocabulary")
        and vectors.values.ndim == 2
        and len(vectors.values) > 0
        and vectors.values.dtype in (np.float32, np.uint16)
        and _is(vectors.keys, np.uint64, len(vectors.values))
        and _is(vectors.rows, np.int32, len(vectors.values))
        and (not mean.scaling or _scaling_is_sound(mean.scaling, mean.width))
        and (bool(vectors.folder) or _are_rows(vectors.rows, len(vectors.rows)))
    )


def _are_rows(rows: np.ndarray, count: int) -> bool:
    return _is(rows, np.int32) and 0 <= rows.min(initial=0) <= rows.max(initial=0) < max(count, 1)


def _scaling_is_sound(scaling: Scaling, width: int | None = None) -> bool:
    return _is(scaling.center, np.float32, width) and _is(
        scaling.factor, np.float32, len(scaling.center)
    )


def _is(array: np.ndarray, dtype: type, length: int | None = None) -> bool:
    return array.dtype == dtype and array.ndim == 1 and length in (None, len(array))
