"""The fine-tuned encoder by the number of labels, and its cost beside SetFit's."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import corpora
from benchmarks.measure import ROOT, table, times
from newsdesk import TextClassifier
from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.features.encoder.reading import E5_PROMPT
from newsdesk.files import read_json, write_json

FEW, DRAWS = (300, 1000), range(5)
CORPORA = {"News": corpora.named_news, "Banking77": corpora.banking}
SETFIT_DRAWS = {"News": DRAWS[:2], "Banking77": DRAWS[:1]}  # each takes about five minutes
FINISHED = ROOT / ".benchmark_cache/tuning"  # the cells of a run that was interrupted


class SetFit:
    def fit(self, texts: list[str], labels: list[str]) -> "SetFit":
        import setfit
        from datasets import Dataset

        self.model = setfit.SetFitModel.from_pretrained(ENGLISH.hub)
        rows = Dataset.from_dict({"text": [E5_PROMPT + text for text in texts], "label": labels})
        with tempfile.TemporaryDirectory() as folder:
            quiet = {"save_strategy": "no", "report_to": "none", "show_progress_bar": False}
            settings = setfit.TrainingArguments(folder, num_iterations=5, **quiet)
            setfit.Trainer(self.model, settings, train_dataset=rows).train()
        return self

    def predict(self, texts: list[str]) -> list[str]:
        return list(self.model.predict([E5_PROMPT + text for text in texts]))


MODELS: dict[str, Callable[[], Any]] = {
    "SetFit": SetFit,
    "encoder": partial(TextClassifier, encoder="auto"),
    "tuned": partial(TextClassifier, encoder="auto", tune=True),
    "uncalibrated": partial(TextClassifier, encoder="auto", tune=True, calibrate=False),
}


def run() -> str:
    import setfit  # noqa: F401  (so that no cell pays for an import)
    import torch

    torch.set_num_threads(1)  # more would spin while they wait, which counts as processor time
    figures = f"{_by_labels()}\n\n{_beside_setfit()}"
    shutil.rmtree(FINISHED)
    return figures


def _by_labels() -> str:
    cases = [(name, read(), size) for name, read in CORPORA.items() for size in (*FEW, None)]
    cases.insert(3, ("News, split by STORY", corpora.named_news(group="STORY"), None))
    rows = []
    for name, texts, size in cases:
        model = "tuned" if size == FEW[0] else "uncalibrated"
        accuracy, seconds = cells(model, name, texts, size, DRAWS if size else DRAWS[:1])
        spread = f" ± {accuracy.std(ddof=1):.3f}" if size else ""
        labels = size or len(texts.train)
        rows.append(
            [name, f"{labels:,}", f"{accuracy.mean():.3f}{spread}", f"{seconds.mean():.0f}"]
        )
    return table(["Corpus", "Labels", "`tuned`", "Seconds"], rows)


def _beside_setfit() -> str:
    rows = []
    for name, draws in SETFIT_DRAWS.items():
        found = {
            model: cells(model, name, CORPORA[name](), FEW[0], draws).mean(axis=1)
            for model in ("SetFit", "tuned", "encoder")
        }
        accuracies = [f"{accuracy:.3f}" for accuracy, _ in found.values()]
        peer, *ours = (seconds for _, seconds in found.values())
        costs = [f"{seconds:.1f} ({times(peer / seconds)})" for seconds in ours]
        rows.append([name, len(draws), *accuracies, f"{peer:.0f}", *costs])
    names = ["SetFit", "`tuned`", "`encoder`"]
    return table(
        [f"{FEW[0]} labels", "Draws", *names, *(f"Seconds: {name}" for name in names)], rows
    )


def cells(
    model: str, name: str, texts: corpora.Texts, size: int | None, draws: range
) -> np.ndarray:
    """`(2, draws)`: the test accuracy, and the processor seconds of fitting."""
    paths = {draw: FINISHED / f"{model} {name} {size or 'all'} {draw}.json" for draw in draws}
    for draw, path in paths.items():
        if not path.exists():
            drawn = corpora.draw(texts, size, draw) if size else texts
            write_json(path, _measure(MODELS[model](), drawn))
    return np.array([read_json(path) for path in paths.values()]).T


def _measure(classifier: Any, texts: corpora.Texts) -> list[float]:
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NEWSDESK_EMBEDDINGS=empty):
        start = time.process_time()
        classifier.fit(texts.train, texts.labels)
        seconds = time.process_time() - start
    return [float(np.mean(np.array(classifier.predict(texts.test)) == texts.truth)), seconds]
