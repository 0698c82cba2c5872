"""The text classifiers that newsdesk is measured against. Each starts from raw strings."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

TUNED = {
    "lr": 0.5,
    "epoch": 25,
    "minn": 3,
    "maxn": 5,
    "wordNgrams": 2,
    "dim": 20,
    "bucket": 200_000,
}
_SYMBOL = re.compile(r"[^\w ]")


class FastText:
    def __init__(self, **settings: Any) -> None:
        self.settings = settings

    def fit(self, texts: list[str], labels: list[str]) -> "FastText":
        import fasttext

        lines = (
            f"__label__{label} {_clean(text)}\n" for text, label in zip(texts, labels, strict=True)
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "train.txt"
            with path.open("w", encoding="utf-8") as file:
                file.writelines(lines)
            # With fewer than ten threads it starts from memory that it never set, and meets NaN.
            self.model = fasttext.train_supervised(str(path), thread=10, verbose=0, **self.settings)
        return self

    def predict(self, texts: list[str]) -> list[str]:
        labels, _ = self.model.predict([_clean(text) for text in texts])
        return [each[0].removeprefix("__label__") for each in labels]

    def probabilities(self, texts: list[str], tags: int) -> np.ndarray:
        """`(rows, tags)`, for labels that are numbers."""
        found = np.zeros((len(texts), tags))
        answers = self.model.predict([_clean(text) for text in texts], k=-1)
        for row, labels, values in zip(found, *answers, strict=True):
            row[[int(label.removeprefix("__label__")) for label in labels]] = values
        return found


def svm() -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LinearSVC(C=0.5, random_state=0))


def ours() -> Any:
    from newsdesk import TextClassifier

    return TextClassifier()


CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "newsdesk": ours,
    "fastText tuned": lambda: FastText(**TUNED),
    "fastText defaults": FastText,
    "SVM": svm,
}


def _clean(text: str) -> str:
    return _SYMBOL.sub(" ", text.lower())
