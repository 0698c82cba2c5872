"""Fitting GoEmotions beside one-vs-rest peers, and the stages on a thousand tags."""

import shutil
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier

from benchmarks import corpora, peers
from benchmarks.measure import command, duration, table, times
from benchmarks.projects import scratch
from newsdesk import TextClassifier
from newsdesk.cells import Table
from newsdesk.tables.clean import write_csv
from newsdesk.tables.reader import read_table
from newsdesk.tasks.thresholds import fit_thresholds, histograms

EMOTIONS, ROWS, TAGS = 28, 100_000, 1000
STAGES = ("split", "featurize@tfidf", "train@ngrams", "evaluate@ngrams")
Scorer = Callable[[list[str]], np.ndarray]  # to `(rows, tags)`, above 0 for a tag that is given


def run() -> str:
    return f"{_against_peers()}\n\n{_at_scale()}"


def _against_peers() -> str:
    train, (valid, known), (test, truth) = map(_emotions, ("train", "dev", "test"))
    TextClassifier().fit(valid[:200], known[:200])  # which loads the kernels

    def both(said: np.ndarray) -> str:
        kinds = ("macro", "micro")
        return " / ".join(f"{f1_score(truth, said, average=kind):.3f}" for kind in kinds)

    model, ours = _timed(TextClassifier().fit, *train)
    rows = [["`TextClassifier()`", duration(ours), "", both(model.predict(test)), ""]]
    for name, fit in {"SVM, one against the rest": _svm, "fastText, `loss=ova`": _fasttext}.items():
        scorer, taken = _timed(fit, *train)
        scores, thresholds = scorer(test), fit_thresholds(histograms(scorer(valid), known))
        rows.append(
            [
                name,
                duration(taken),
                times(taken / ours),
                *map(both, (scores > 0, scores > thresholds)),
            ]
        )
    header = ["GoEmotions", "Fit", "Against ours", "Macro / micro F1", "Given our thresholds"]
    return table(header, rows)


def _at_scale() -> str:
    """Each row joins one to three generated texts, and has their classes as its tags."""
    pieces, random = corpora.generated(3 * ROWS, TAGS, 5), np.random.default_rng(0)
    spans = [slice(3 * row, 3 * row + size) for row, size in enumerate(random.integers(1, 4, ROWS))]
    columns = {
        "text": [" ".join(pieces.train[span]) for span in spans],
        "label": ["|".join(pieces.labels[span]) for span in spans],
    }
    write_csv(Table(columns), path := scratch() / "tagged.csv")
    root = scratch() / "tagged"
    found = {"init": command("newsdesk", "init", root, "--data", path, "--variant=ngrams")}
    command("dvc", "repro", "download_corpus", cwd=root)
    for stage in STAGES:
        script, *item = stage.split("@")
        found[stage] = command("python", "-m", f"stages.{script}", *item, cwd=root)
    shutil.rmtree(root)
    rows = [
        [name, duration(done.seconds), f"{done.megabytes:,.0f}"] for name, done in found.items()
    ]
    return table([f"{ROWS:,} rows with {TAGS:,} tags", "Time", "Peak MB"], rows)


def _emotions(part: str) -> tuple[list[str], np.ndarray]:
    rows = read_table(corpora.shared(f"datasets/goemotions/{part}.tsv"))
    marks = np.zeros((len(rows), EMOTIONS), bool)
    for row, cell in enumerate(rows["2"]):
        marks[row, list(map(int, cell.split(",")))] = True
    return rows["1"], marks


def _timed(fit: Callable[..., Any], texts: list[str], marks: np.ndarray) -> tuple[Any, float]:
    start = time.perf_counter()
    return fit(texts, marks), time.perf_counter() - start


def _svm(texts: list[str], marks: np.ndarray) -> Scorer:
    pipeline = peers.svm()
    pipeline.set_params(linearsvc=OneVsRestClassifier(pipeline[-1]))
    return pipeline.fit(texts, marks).decision_function


def _fasttext(texts: list[str], marks: np.ndarray) -> Scorer:
    labels = [" __label__".join(map(str, np.flatnonzero(row))) for row in marks]
    model = peers.FastText(**peers.TUNED | {"loss": "ova", "lr": 0.2, "epoch": 15}).fit(
        texts, labels
    )
    return lambda rows: logit(model.probabilities(rows, EMOTIONS).clip(1e-6, 1 - 1e-6))
