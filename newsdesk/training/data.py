"""A feature set's rows as training takes them, and their folder under data/features."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk import files
from newsdesk.cells import concatenate
from newsdesk.corpus.parts import TARGETS, Part, Targets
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
class Lesson:
    """What a teacher made of the pool."""

    rows: np.ndarray  # in the pool
    targets: np.ndarray  # of the labelled rows that the teacher learnt from, and then of those
    weights: np.ndarray  # like `targets`


@dataclass(frozen=True)
class Data:
    """All that training reads. The test rows are not in it."""

    task: Task
    featurizer: Featurizer
    train: Labelled
    holdout: Labelled | None = None
    folds: tuple[Fold, ...] = ()  # of `train`, in the place of a holdout
    lexicon: Lexicon | None = None  # of `train`, for the model's summary
    taught: Labelled | None = None  # `train` and a lesson, which a student learns from instead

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
    lessons: Sequence[Lesson] = (),
) -> Data:
    """`rows` and `targets` are as used: under folds, train has valid's rows too.

    `weights` are those of train's rows. With `lessons`, one for train and one for each fold, `rows`
    has the pool too.
    """
    train, part = rows["train"], targets.parts["train"]

    def learnt(kept: np.ndarray, at: int) -> tuple[Featurizer, Labelled]:
        own, answers = train.take(kept) if at else train, part.take(kept)
        if not lessons:
            featurizer, inputs = fit_featurizer(own, settings, context)
            counts = None if weights is None else weights[kept]
            return featurizer, labelled(own, inputs, answers.targets, answers.groups, counts)
        lesson = lessons[at]
        both = concatenate([own.table, rows["pool"].table.take(lesson.rows.tolist())])
        featurizer, inputs = fit_featurizer(Documents(both, own.reads), settings, context)
        return featurizer, Labelled(inputs, lesson.targets, weights=lesson.weights)

    def unseen(by: Featurizer, own: Documents, answers: Part) -> Labelled:
        inputs = by.transform(own.table, own.embeddings)
        return labelled(own, inputs, answers.targets, answers.groups)

    data = Data(targets.task, *learnt(np.arange(len(train)), 0))
    fair = np.arange(len(train)) if targets.chosen is None else np.flatnonzero(~targets.chosen)
    sample = train if len(fair) == len(train) else train.take(fair)
    data = replace(data, lexicon=fit_lexicon(sample, part.groups[fair]))
    if lessons:
        data = replace(data, train=unseen(data.featurizer, train, part), taught=data.train)
    if targets.folds is None:
        return replace(data, holdout=unseen(data.featurizer, rows["valid"], targets.parts["valid"]))
    folds = []
    for at, (kept, held) in enumerate(targets.fold_rows().values(), 1):
        own, rest = learnt(kept, at)
        folds.append(Fold(own.bare(), rest, unseen(own, train.take(held), part.take(held)), held))
    return replace(data, folds=tuple(folds))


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
