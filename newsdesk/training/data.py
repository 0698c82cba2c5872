"""A feature set's rows as training takes them, and their folder under data/features."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk import files
from newsdesk.corpus.parts import TARGETS, Targets
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.featurizer import Featurizer, fit_featurizer
from newsdesk.features.inputs import Inputs
from newsdesk.model.summary import Lexicon, fit_lexicon
from newsdesk.records import load_record, save_record
from newsdesk.tasks.task import Task
from newsdesk.training.examples import Labelled, pack_texts

_DATA, _TEST, _CHECKSUM = "data.safetensors", "test.safetensors", "checksum.txt"


@dataclass(frozen=True)
class Fold:
    """Featurized as if the held-out rows had never been seen."""

    featurizer: Featurizer
    train: Labelled
    valid: Labelled
    rows: np.ndarray  # the held-out rows' places in `Data.train`


@dataclass(frozen=True)
class Data:
    """All that training reads. The test rows are not in it."""

    task: Task
    featurizer: Featurizer
    train: Labelled
    holdout: Labelled | None = None
    folds: tuple[Fold, ...] = ()  # of `train`, in the place of a holdout
    lexicon: Lexicon | None = None  # of `train`, for the model's summary

    @property
    def valid(self) -> Labelled:
        """The rows that a model is judged on."""
        return self.train if self.folds else self.holdout or self.train.none()


def featurized(
    rows: Mapping[str, Documents],
    targets: Targets,
    settings: Mapping[str, Any],
    context: Context,
    weights: np.ndarray | None = None,
) -> Data:
    """`rows` and `targets` are as used: under folds, train has valid's rows too.

    `weights` are those of train's rows.
    """
    train, answers = rows["train"], targets.parts["train"].targets
    groups = targets.parts["train"].groups
    featurizer, inputs = fit_featurizer(train, settings, context)
    data = Data(targets.task, featurizer, labelled(train, inputs, answers, groups, weights))
    data = replace(data, lexicon=fit_lexicon(train, groups))
    if targets.folds is None:
        valid = featurizer.transform(rows["valid"].table, rows["valid"].embeddings)
        part = targets.parts["valid"]
        return replace(data, holdout=labelled(rows["valid"], valid, part.targets, part.groups))

    def fold(is_held: np.ndarray) -> Fold:
        rest = train.take(np.flatnonzero(~is_held))
        own, inputs = fit_featurizer(rest, settings, context)
        held = train.take(places := np.flatnonzero(is_held))
        valid = labelled(held, own.transform(held.table, held.embeddings), answers[is_held])
        kept_weights = None if weights is None else weights[~is_held]
        kept = labelled(rest, inputs, answers[~is_held], groups[~is_held], kept_weights)
        return Fold(own.bare(), kept, valid, places)

    return replace(data, folds=tuple(fold(targets.folds == at) for at in np.unique(targets.folds)))


def labelled(
    rows: Documents,
    inputs: Inputs,
    targets: np.ndarray,
    groups: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> Labelled:
    """Rows that were embedded keep their texts, which fine-tuning reads."""
    texts = None if rows.embeddings is None else pack_texts(rows.texts)
    return Labelled(inputs, targets, groups=groups, weights=weights, packed_texts=texts)


def inputs_under(featurizer: Featurizer, rows: Labelled) -> Inputs:
    """The stored embeddings are the frozen encoder's. A fine-tuned one makes its own."""
    block = featurizer.find(Embeddings)
    if not (block and block.encoder.adapters):
        return rows.inputs
    dense, used = rows.inputs.dense.copy(), rows.used
    dense[used, featurizer.span(Embeddings)] = block.scaling.apply(
        block.encoder.embed(rows.texts())
    )
    return rows.inputs._replace(dense=dense)


def save_features(folder: Path, data: Data, test: Labelled, targets: Targets) -> None:
    folds = tuple(replace(fold, featurizer=fold.featurizer.stored(folder)) for fold in data.folds)
    save_record(
        folder / _DATA, replace(data, featurizer=data.featurizer.stored(folder), folds=folds)
    )
    with (folder / _DATA).open("rb") as file:
        files.write_text(folder / _CHECKSUM, hashlib.file_digest(file, "sha256").hexdigest() + "\n")
    save_record(folder / _TEST, test)
    save_record(folder / TARGETS, targets)  # so that later stages need this folder alone


def load_data(folder: Path) -> Data:
    data = load_record(folder / _DATA, Data)
    folds = tuple(replace(fold, featurizer=fold.featurizer.opened(folder)) for fold in data.folds)
    return replace(data, featurizer=data.featurizer.opened(folder), folds=folds)


def load_test(folder: Path) -> Labelled:
    return load_record(folder / _TEST, Labelled)


def features_checksum(folder: Path) -> bytes:
    return (folder / _CHECKSUM).read_bytes()
