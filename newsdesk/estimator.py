"""The pipeline's n-gram model as a scikit-learn estimator."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from newsdesk.cells import Columns
from newsdesk.corpus.labels import check_classes
from newsdesk.corpus.stratify import grouped_split, text_groups
from newsdesk.errors import NewsdeskError
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.ngrams import NgramSettings
from newsdesk.model import export
from newsdesk.model.frames import as_table
from newsdesk.settings.check import check_section
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.recommended import VECTOR_LENGTH, ngram_training
from newsdesk.settings.training import Training
from newsdesk.tasks.task import classification
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit

VALID_SHARE, MOST_VALID_ROWS = 0.1, 5000
_TEXT = Columns(("text",))
_DEFAULTS = ngram_training()


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The `ngrams` variant; or `hybrid`, given a file of word `vectors`.

    The other parameters are those of params.yaml. To calibrate its probabilities, `fit` trains a
    twin on another core that holds out a tenth of the rows.
    """

    def __init__(
        self,
        vectors: str | Path | None = None,
        *,
        words: int = NgramSettings.words,
        characters: tuple[int, ...] = NgramSettings.characters,
        max_features: int | None = None,
        lr: float = _DEFAULTS.lr,
        epochs: int = _DEFAULTS.epochs,
        loss: str | None = _DEFAULTS.loss,
        weight_decay: float = _DEFAULTS.weight_decay,
        class_weights: str | dict[Any, float] | None = None,
        rare_lift: float = _DEFAULTS.rare_lift,
        calibrate: bool = True,
        seed: int = 0,
    ) -> None:
        self.vectors = vectors
        self.words = words
        self.characters = characters
        self.max_features = max_features
        self.lr = lr
        self.epochs = epochs
        self.loss = loss
        self.weight_decay = weight_decay
        self.class_weights = class_weights
        self.rare_lift = rare_lift
        self.calibrate = calibrate
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        features, training = self._settings()
        table = as_table(_texts(X), _TEXT)
        classes, indices = _encode(y, len(table))
        labels = [
            each if isinstance(each, str | int | float) else str(each) for each in classes.tolist()
        ]
        task = classification("label", labels, indices)
        featurizer, inputs = fit_featurizer(table, _TEXT, features, len(classes), self._vectors())
        rows = Labelled(inputs, indices[:, None])

        def temperature() -> float:
            share = min(VALID_SHARE, MOST_VALID_ROWS / len(table))
            kept, held, _ = grouped_split(
                indices, text_groups(table["text"]), share, 0, training.seed
            )
            twin = fit(
                task, featurizer, training, replace(rows, rows=kept), replace(rows, rows=held)
            )
            return twin[0].temperature

        with ThreadPoolExecutor(1) as pool:
            calibration = pool.submit(temperature if training.calibrate else lambda: 1.0)
            model = export.with_merged_words(
                fit(task, featurizer, training, rows)[0], in_place=True
            )
            self.model_ = replace(model, temperature=calibration.result())
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.model_.predict_proba(_texts(X))

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.classes_[self.model_.decisions(_texts(X))[:, 0]]

    def save(self, folder: str | Path) -> None:
        """Write a self-contained folder for `newsdesk.load` and `newsdesk predict`."""
        check_is_fitted(self, "model_")
        export.save(export.standalone(self.model_), Path(folder))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _settings(self) -> tuple[FeatureSet, Training]:
        given = self.get_params()
        ngrams = {key: given.pop(key) for key in ("words", "characters", "max_features")}
        features: dict[str, Any] = {"needs": "split", "ngrams": ngrams}
        if given.pop("vectors") is not None:
            features |= {"needs": "vectors", "vectors": {"length": VECTOR_LENGTH}}
        given["class_weights"] = self.class_weights or "none"
        if isinstance(self.class_weights, dict):
            given["class_weights"] = {str(key): each for key, each in self.class_weights.items()}
        name = type(self).__name__
        return check_section(FeatureSet, features, name), check_section(
            Training, asdict(_DEFAULTS) | given, name
        )

    def _vectors(self) -> Any:
        if self.vectors is None:
            return None
        from newsdesk.project.vectors import cached_store

        return cached_store(Path(self.vectors).expanduser())


def _texts(X: Any) -> Any:
    """A DataFrame of one column is that column, whatever its name."""
    return X.iloc[:, 0] if hasattr(X, "columns") and len(X.columns) == 1 else X


def _encode(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, in the type of `y`, and each row's index among them."""
    is_nullable = hasattr(getattr(y, "dtype", None), "na_value")  # which NumPy would turn to floats
    labels = column_or_1d(
        np.array(y.tolist(), object if y.isna().any() else None) if is_nullable else y, warn=True
    )
    if len(labels) != rows or not rows:
        raise NewsdeskError(f"There are {rows:,} texts and {len(labels):,} labels.")
    listed = labels.tolist()
    try:
        classes = sorted(set(listed))
    except TypeError:
        raise NewsdeskError("The labels are of several types, or some are missing.") from None
    if any(label != label for label in classes):
        raise NewsdeskError("Some labels are missing. Leave those rows out.")
    check_classes("y", tuple(map(str, classes)), rows)
    index = {label: at for at, label in enumerate(classes)}
    return np.array(classes, labels.dtype), np.array([index[label] for label in listed])
