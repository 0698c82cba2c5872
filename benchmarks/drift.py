"""How often `evaluate` finds drift in fresh rows of the same corpus, and in mixed ones."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks import corpora
from benchmarks.measure import table
from newsdesk import TextClassifier
from newsdesk.cells import Table
from newsdesk.evaluation.drift import find_drift
from newsdesk.features.block import Documents
from newsdesk.model.model import Model

SAMPLES, FRESH_ROWS, FOREIGN_ROWS, FEW_LABELS = 100, 3000, 1000, 300
CORPORA: dict[str, Callable[[], corpora.Texts]] = {
    "News": corpora.named_news,
    "Banking77": corpora.banking,
    "SMS": corpora.sms,
    "GoEmotions": corpora.emotions,
}


def run() -> str:
    parts = {name: _dealt(read()) for name, read in CORPORA.items()}
    rows = []
    for name, texts in parts.items():
        foreign = {
            other: each.test[:FOREIGN_ROWS] for other, each in parts.items() if other != name
        }
        few = corpora.draw(texts, FEW_LABELS, 0)
        cases = [("ngrams", texts), ("ngrams", few)] + (
            [("encoder", few)] if name == "News" else []
        )
        for variant, labelled in cases:
            classifier = TextClassifier(encoder="auto" if variant == "encoder" else None)
            model = classifier.fit(labelled.train, labelled.labels).model_
            found = _alarms(model, texts.test, foreign)
            rows.append([name, f"`{variant}`", f"{len(labelled.train):,}", *found])
    mixed = [f"A fifth from {name}" for name in parts]
    return table(["Corpus", "Model", "Labels", "200 rows", "2,000 rows", *mixed], rows)


def _dealt(texts: corpora.Texts) -> corpora.Texts:
    """All its rows at random, with `FRESH_ROWS` of them as the test."""
    whole = replace(texts, train=texts.train + texts.test, labels=texts.labels + texts.truth)
    mixed, at = corpora.draw(whole, len(whole.train), 0), FRESH_ROWS
    return corpora.Texts(mixed.train[at:], mixed.labels[at:], mixed.train[:at], mixed.labels[:at])


def _alarms(model: Model, fresh: list[str], foreign: dict[str, list[str]]) -> list[object]:
    """A row's answer does not depend on its neighbours, so each is worked out once."""
    texts = fresh + [text for each in foreign.values() for text in each]
    documents = Documents(Table({"text": texts}), model.featurizer.reads)
    predicted, random = model.run(texts), np.random.default_rng(0)

    def count(own: int, others: int = 0, first_other: int = 0) -> int:
        samples = (
            np.append(
                random.integers(len(fresh), size=own),
                first_other + random.integers(FOREIGN_ROWS, size=others),
            )
            for _ in range(SAMPLES)
        )
        return sum(
            find_drift(model, documents.take(at), predicted.take(at)).found for at in samples
        )

    starts = {name: len(fresh) + at * FOREIGN_ROWS for at, name in enumerate(foreign)}
    mixed = [count(800, 200, starts[name]) if name in starts else "" for name in CORPORA]
    return [count(200), count(2000), *mixed]
