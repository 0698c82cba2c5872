"""The encoder's speed beside sentence-transformers', what int8 costs, and a project's times."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks import corpora
from benchmarks.measure import command, duration, table, times
from benchmarks.projects import commit, scratch
from newsdesk import TextClassifier
from newsdesk.features.encoder.choice import ENGLISH

SINGLE_TEXTS = 150
Predict = Callable[[list[str]], np.ndarray]


def run() -> str:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(ENGLISH.encoder().path()), device="cpu")
    peer: dict[str, Predict] = {"sentence-transformers": partial(model.encode, prompt="query: ")}
    with patch.dict(os.environ, NEWSDESK_EMBEDDINGS=str(scratch() / "cold")):
        commands, rows = _commands(), []
        for name, texts in {"Banking77": corpora.banking(), "News": corpora.named_news()}.items():
            ours = {"`encoder`": _fitted(texts), "`cascade`": _fitted(texts, cascade=True)}
            if name == "Banking77":  # once, since it takes longest
                exact = replace(ENGLISH.encoder(), precision="float32")
                with patch("newsdesk.estimator.named_encoder", return_value=exact):
                    ours["`encoder` in float32"] = _fitted(texts)
            rivals = peer | {variant: each.predict for variant, each in ours.items()}
            rows += [[name, *row] for row in _measured(rivals, texts)]
    speeds = ["Texts a second", "Against the peer", "One text", "Against the peer"]
    return table(["Corpus", "Model", "Test accuracy", *speeds], rows) + "\n\n" + commands


def _fitted(texts: corpora.Texts, cascade: bool = False) -> TextClassifier:
    return TextClassifier(encoder="auto", cascade=cascade).fit(texts.train, texts.labels)


def _measured(rivals: dict[str, Predict], texts: corpora.Texts) -> Iterator[list[str]]:
    """The first rival is the peer. One text is a mean: a cascade's median asks no encoder."""
    singles = [[text] for text in texts.test[:: len(texts.test) // SINGLE_TEXTS]]
    peer = None
    for name, predict in rivals.items():
        predict(texts.test[:64])
        (bulk, answers), (single, _) = _timed(predict, [texts.test]), _timed(predict, singles)
        if peer:
            accuracy = f"{np.mean(answers == np.array(texts.truth)):.4f}"
            gains = times(peer[0] / bulk), times(peer[1] / single)
        else:
            peer, accuracy, gains = (bulk, single), "", ("", "")
        rate = f"{len(texts.test) / bulk:,.0f}"
        yield [name, accuracy, rate, gains[0], duration(single), gains[1]]


def _timed(predict: Predict, calls: list[list[str]]) -> tuple[float, np.ndarray]:
    """The mean seconds of a call, and the last one's answer."""
    start = time.perf_counter()
    for texts in calls:
        answer = predict(texts)
    return (time.perf_counter() - start) / len(calls), answer


def _commands() -> str:
    root = scratch() / "encoders"
    train, test = (corpora.shared(f"datasets/banking77_{part}.csv") for part in ("train", "test"))
    arguments = "--data", train, "--test", test, "--text", "text", "--label", "category"
    first = command("newsdesk", "init", root, *arguments).seconds
    first += command("dvc", "repro", "evaluate@encoder", cwd=root).seconds
    rest = command("dvc", "repro", cwd=root).seconds
    commit(root)
    later = command("dvc", "exp", "run", "-S", "train.lr=0.05", cwd=root).seconds
    rows = {
        "From the CSV to a scored `encoder`: `init`, `dvc repro evaluate@encoder`": first,
        "The rest of `dvc repro`: `ngrams`, `bow`, the audit and the charts": rest,
        "Then `dvc exp run -S train.lr=0.05`": later,
    }
    return table(["Banking77", "Time"], [[name, duration(value)] for name, value in rows.items()])
