"""Small trained models of each kind, on the bundled headlines."""

import numpy as np
from scipy import special

from newsdesk.cells import Columns, Table
from newsdesk.features.block import Context, Documents
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.ngrams import NgramSettings
from newsdesk.features.vectors.mean import VectorSettings
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Predicted
from newsdesk.training.data import Data
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit

NGRAMS, COLUMNS = NgramSettings(), ColumnSettings()
KINDS = {  # labels, task, features, training
    "ngrams": (
        ("desk",),
        "classification",
        {"ngrams": NGRAMS},
        {"loss": "hinge", "lr": 0.5, "rare_lift": 0.08},
    ),
    "linear": (("desk",), "classification", {"vectors": VectorSettings("recipe")}, {}),
    "mlp": (("desk",), "classification", {"vectors": VectorSettings()}, {"hidden": (8,)}),
    "wide": (("desk",), "classification", {"vectors": VectorSettings()}, {"hidden": (32,)}),
    "hybrid": (
        ("desk",),
        "classification",
        {"ngrams": NGRAMS, "vectors": VectorSettings(length=0.4), "columns": COLUMNS},
        {},
    ),
    "logit": (
        ("health",),
        "classification",
        {"ngrams": NGRAMS},
        {"loss": "binary_cross_entropy", "lr": 2.0, "rare_lift": 0.3},
    ),
    "multilabel": (
        ("health", "long"),
        "multilabel",
        {"ngrams": NGRAMS, "columns": COLUMNS},
        {"lr": 2.0},
    ),
    "regression": (("letters", "spaces"), "regression", {"columns": COLUMNS}, {"lr": 0.02}),
}


def table_of(headlines, rows=400):
    texts, desks = (column[:rows] for column in headlines)
    columns = {
        "text": texts,
        "words": [len(text.split()) for text in texts],
        "case": ["title" if text.istitle() else "sentence" for text in texts],
        "desk": desks,
        "health": ["yes" if desk == "m" else "no" for desk in desks],
        "long": [len(text) > 52 for text in texts],
        "letters": [len(text) for text in texts],
        "spaces": [text.count(" ") for text in texts],
    }
    return Table({name: list(map(str, cells)) for name, cells in columns.items()})


def trained(kind, table, vectors=None, checkpoints=None, **changes):
    labels, task_kind, features, training = KINDS[kind]
    corpus = Corpus(("text",), ("words",), ("case",), source="", label=labels, task=task_kind)
    rows = np.arange(len(table))
    labels = corpus.task_type.read(table, corpus.labelling)
    task, targets = corpus.task_type.fit(labels, rows, corpus.labelling)
    documents = Documents(table, FeatureSet("split", **features).reads(corpus))
    featurizer, inputs = fit_featurizer(documents, features, Context(4, vectors))
    parts = (Labelled(inputs, targets, part) for part in np.split(rows, [len(rows) * 4 // 5]))
    settings = Training(**{"epochs": 4, "lr": 0.1} | training | changes)
    return fit(Data(task, featurizer, *parts), settings, checkpoints).model


def documents(texts):
    return Documents(Table({"text": list(texts)}), Columns(("text",)))


def predicted(task, outputs):
    """What a model with these probabilities or numbers decides."""
    with np.errstate(divide="ignore"):
        logits = {"multilabel": special.logit, "classification": np.log}.get(task.kind, np.array)
        decided = task.decide(logits(outputs))
    return Predicted(outputs, np.ones(len(outputs), bool), decided, task.sureness(outputs, decided))
