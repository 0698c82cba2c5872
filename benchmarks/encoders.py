"""The encoder's speed beside sentence-transformers', what int8 costs, and a project's times."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median
from unittest.mock import patch

from benchmarks import corpora
from benchmarks.measure import command, duration, table, times
from benchmarks.projects import commit, scratch
from newsdesk import TextClassifier
from newsdesk.features.encoder.choice import ENGLISH

SINGLE_TEXTS = 100
Predict = Callable[[list[str]], object]


def run() -> str:
    from sentence_transformers import SentenceTransformer

    with patch.dict(os.environ, NEWSDESK_EMBEDDINGS=str(scratch() / "cold")):
        peer = SentenceTransformer(str(ENGLISH.encoder().path()), device="cpu")
        commands, speeds, accuracies = _commands(), [], []
        for name, texts in {"Banking77": corpora.banking(), "News": corpora.named_news()}.items():
            models = {
                f"`{variant}`": TextClassifier(encoder="auto", cascade=variant == "cascade").fit(
                    texts.train, texts.labels
                )
                for variant in ("encoder", "cascade")
            }
            rivals: dict[str, Predict] = {
                "sentence-transformers": lambda each: peer.encode(each, prompt="query: ")
            }
            rivals |= {variant: model.predict for variant, model in models.items()}
            speeds += [[name, *row] for row in _speeds(rivals, texts.test)]
            scored = [*models.values(), _in_float32(texts)]
            accuracies.append(
                [name, *(f"{each.score(texts.test, texts.truth):.4f}" for each in scored)]
            )
    header = [
        "Corpus",
        "Model",
        "Texts a second",
        "Against the peer",
        "One text",
        "Against the peer",
    ]
    return "\n\n".join(
        [
            table(header, speeds),
            table(["Test accuracy", "`encoder`", "`cascade`", "`encoder` in float32"], accuracies),
            commands,
        ]
    )


def _speeds(rivals: dict[str, Predict], texts: list[str]) -> list[list[str]]:
    """Against the first rival. One text is a mean, since a cascade's median asks no encoder."""
    singles = texts[:: len(texts) // SINGLE_TEXTS]
    bulk, single = {}, {}
    for name, predict in rivals.items():
        predict(texts[:64])
        bulk[name] = _timed(predict, [texts])
        single[name] = median(_timed(predict, [[text] for text in singles]) for _ in range(3))
    peer = next(iter(rivals))
    return [
        [
            name,
            f"{len(texts) / bulk[name]:,.0f}",
            "" if name == peer else times(bulk[peer] / bulk[name]),
            duration(single[name]),
            "" if name == peer else times(single[peer] / single[name]),
        ]
        for name in rivals
    ]


def _timed(predict: Predict, calls: list[list[str]]) -> float:
    start = time.perf_counter()
    for texts in calls:
        predict(texts)
    return (time.perf_counter() - start) / len(calls)


def _in_float32(texts: corpora.Texts) -> TextClassifier:
    exact = replace(ENGLISH.encoder(), precision="float32")
    with patch("newsdesk.estimator.named_encoder", return_value=exact):
        return TextClassifier(encoder="auto").fit(texts.train, texts.labels)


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
