"""Rows whose words, embeddings and numeric column each tell as much of the class as asked."""

import numpy as np

from newsdesk.cells import Columns, Table
from newsdesk.features.block import Context, Documents
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.embeddings import EmbeddingSettings
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.ngrams import NgramSettings
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.numbers import Numbers
from newsdesk.tasks.tag_sets import targets_of
from newsdesk.tasks.tags import Tags
from newsdesk.training.data import Data
from newsdesk.training.examples import Labelled

CENTERS = np.random.default_rng(1).standard_normal((4, 48), np.float32)
BLOCKS = {
    "ngrams": NgramSettings(1, ()),
    "embeddings": EmbeddingSettings(1.0),
    "columns": ColumnSettings(),
}


def topics(
    rows,
    words,
    meaning,
    names=None,
    kind="classification",
    blocks=("ngrams", "embeddings"),
    classes=4,
    copies=1,
    held=2000,
):
    """`words` is the share of words that are the class's own, and `meaning` scales its centre."""
    documents, labels = topic_rows(rows + held, words, meaning, classes, "columns" in blocks)
    embeddings = documents.embeddings

    train, others = np.tile(np.arange(rows), copies), np.arange(rows, len(labels))
    task, targets = task_of(kind, labels, train)
    context = Context(len(task.outputs), encoder=Encoder(), names=names)
    settings = {block: BLOCKS[block] for block in blocks}
    featurizer, inputs = fit_featurizer(documents.take(train), settings, context)
    valid = featurizer.transform(documents.take(others).table, embeddings[others])
    learnt = Labelled(inputs, targets[train], groups=train)
    return Data(task, featurizer, learnt, Labelled(valid, targets[others]))


def topic_rows(rows, words, meaning, classes=4, sized=False):
    random, labels = np.random.default_rng(0), np.arange(rows) % classes
    ids = random.integers(10, size=(len(labels), 6))
    ids = np.where(random.random(ids.shape) < words, 10 * labels[:, None] + ids, -1)
    ids = np.where(ids < 0, random.integers(80, size=ids.shape), ids)
    embeddings = meaning * CENTERS[labels] + random.standard_normal((len(labels), 48), np.float32)
    columns = {
        "text": [" ".join(f"w{each}" for each in row) for row in ids.tolist()],
        "size": [f"{each:.3f}" for each in random.normal(labels, 0.5)],
    }
    reads = Columns(("text",), ("size",) if sized else ())
    return Documents(Table(columns), reads, embeddings), labels


def task_of(kind, labels, train):
    if kind == "multilabel":
        targets = targets_of([([0], [], [1], [1, 2])[label] for label in labels])
        return Tags.of_targets(("a", "b", "c"), targets[train]), targets
    targets = labels[:, None].astype(float)
    if kind == "regression":
        return Numbers(("y",), (targets[train].mean(),), (targets[train].std(),)), targets
    return Classes.of_indices("y", range(labels.max() + 1), labels[train]), targets
