"""The pipeline's text models as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from numbers import Number
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from newsdesk.cells import Columns, folded
from newsdesk.corpus.stratify import TRAIN, VALID, grouped_split, text_groups
from newsdesk.errors import NewsdeskError
from newsdesk.features.block import Context, Documents
from newsdesk.features.encoder.choice import named_encoder
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.names import embed_names
from newsdesk.features.ngrams import NgramSettings
from newsdesk.messages import listing
from newsdesk.model import export
from newsdesk.model.frames import as_table
from newsdesk.model.model import Model
from newsdesk.settings.check import check_section
from newsdesk.settings.decision import DecisionSettings
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.recommended import (
    EMBEDDING_LENGTH,
    VECTOR_LENGTH,
    encoder_training,
    ngram_training,
    tuned_training,
)
from newsdesk.settings.training import Training, training_conflicts
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.labels import check_classes
from newsdesk.training.data import Data, labelled
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit
from newsdesk.training.promises import fit_abstaining

VALID_SHARE, MOST_VALID_ROWS = 0.1, 5000
MOST_TWIN_ROWS = 2000  # of a tuned model
_TEXT = Columns(("text",))
_DEFAULTS = ngram_training(Classes)


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The `ngrams` variant; `hybrid`, given a file of word `vectors`; or `encoder`, `tuned` or
    `cascade`, given an `encoder`: "auto", a hub name or a folder.

    The other parameters are those of params.yaml; `lr` and `epochs` default to the variant's. To
    calibrate a model that is tuned or has no encoder, `fit` trains a twin that holds rows out.
    """

    def __init__(
        self,
        vectors: str | Path | None = None,
        *,
        encoder: str | Path | None = None,
        tune: bool = False,
        cascade: bool = False,
        words: int = NgramSettings.words,
        characters: tuple[int, ...] = NgramSettings.characters,
        max_features: int | None = None,
        lr: float | None = None,
        epochs: int | None = None,
        loss: str | None = _DEFAULTS.loss,
        weight_decay: float = _DEFAULTS.weight_decay,
        class_weights: str | dict[Any, float] | None = None,
        rare_lift: float = _DEFAULTS.rare_lift,
        calibrate: bool = True,
        precision: float | None = None,
        coverage: float | None = None,
        seed: int = 0,
    ) -> None:
        self.vectors = vectors
        self.encoder = encoder
        self.tune = tune
        self.cascade = cascade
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
        self.precision = precision
        self.coverage = coverage
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        features, training, decision = self._settings()
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(X, "columns"):
            self.feature_names_in_ = np.array([_text_column(X)], object)
        table = as_table(self._texts(X), _TEXT)
        classes, indices = _encode(y, len(table))
        labels = [
            each if isinstance(each, str | int | float) else str(each) for each in classes.tolist()
        ]
        task = Classes.of_indices("label", labels, indices)
        texts, context = Documents(table, _TEXT), Context(len(classes), self._vectors())
        if self.encoder is not None:
            encoder = named_encoder(self.encoder, texts.texts)
            texts = replace(texts, embeddings=encoder.embed(texts.texts, cached=True))
            context = replace(context, encoder=encoder, names=embed_names(encoder, task.meanings))
        if decision != DecisionSettings():
            model = fit_abstaining(
                task, texts, indices[:, None], features.blocks, context, training, decision
            )
            self.model_ = export.with_merged_words(model, in_place=True)
            if (abstention := model.decision.abstention) and abstention.shortfall:
                warnings.warn(abstention.shortfall, stacklevel=2)
        elif self.encoder is None:
            featurizer, inputs = fit_featurizer(texts, features.blocks, context)
            data = Data(task, featurizer, Labelled(inputs, indices[:, None]))
            self.model_ = _fit_with_twin(data, texts.texts, training)
        else:
            featurizer, inputs = fit_featurizer(texts, features.blocks, context)
            rows = labelled(texts, inputs, indices[:, None], text_groups(texts.texts))
            self.model_ = (_fit_tuned if self.tune else _fit_merged)(
                Data(task, featurizer, rows), training
            )
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.model_.predict_proba(self._texts(X))

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.classes_[self.model_.decisions(self._texts(X))[:, 0]]

    def route(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """What `predict` gives, and `(rows,)`: True where a row is handed off to a person."""
        check_is_fitted(self, "model_")
        predicted = self.model_.run(self._texts(X))
        return self.classes_[predicted.decided[:, 0]], ~self.model_.decision.answers(predicted)

    def save(self, folder: str | Path) -> None:
        """Write a self-contained folder for `newsdesk.load` and `newsdesk predict`."""
        check_is_fitted(self, "model_")
        export.save(export.standalone(self.model_), Path(folder))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _settings(self) -> tuple[FeatureSet, Training, DecisionSettings]:
        given = self.get_params()
        ngrams = {key: given.pop(key) for key in ("words", "characters", "max_features")}
        features: dict[str, Any] = {"needs": "split", "ngrams": ngrams}
        vectors, encoder, tune, cascade = map(given.pop, ("vectors", "encoder", "tune", "cascade"))
        given = {
            key: given[key]
            for key in given
            if key not in ("lr", "epochs") or given[key] is not None
        }
        defaults = _DEFAULTS
        if vectors is not None and encoder is not None:
            raise NewsdeskError("TextClassifier takes vectors or an encoder, not both.")
        if cascade and encoder is None:
            raise NewsdeskError('A cascade needs an encoder. Add encoder="auto".')
        if tune and encoder is None:
            raise NewsdeskError('There is no encoder to tune. Add encoder="auto".')
        if tune and cascade:
            raise NewsdeskError("TextClassifier takes tune or cascade, not both.")
        if not isinstance(encoder, str | Path | None):
            raise NewsdeskError(f'encoder is {encoder!r}. Give "auto", a hub name or a folder.')
        if vectors is not None:
            features |= {"needs": "vectors", "vectors": {"length": VECTOR_LENGTH}}
        if encoder is not None:
            features |= {"needs": "embeddings", "embeddings": {"length": EMBEDDING_LENGTH}}
            defaults = tuned_training(Classes) if tune else encoder_training(Classes, cascade)
        given["class_weights"] = self.class_weights or "none"
        if isinstance(self.class_weights, dict):
            given["class_weights"] = {str(key): each for key, each in self.class_weights.items()}
        name = type(self).__name__
        wanted = {key: given.pop(key) for key in ("precision", "coverage")}
        return (
            check_section(FeatureSet, features, name),
            check_section(Training, asdict(defaults) | given, name, training_conflicts),
            check_section(DecisionSettings, wanted, name, lambda each: each.conflicts(Classes)),
        )

    def _texts(self, X: Any) -> Any:
        """Of a DataFrame, the column that `fit` read."""
        if hasattr(X, "columns"):
            [name] = (
                self.feature_names_in_ if hasattr(self, "feature_names_in_") else [_text_column(X)]
            )
            if name not in X.columns:
                raise NewsdeskError(
                    f'This classifier was fitted on the column "{name}", but got '
                    f"{listing(list(map(str, X.columns)))}."
                )
            X = X[name]
        if _are_numbers(X):
            raise NewsdeskError(
                "TextClassifier reads texts, but got numbers. Pass a column of text, or make a "
                "project with newsdesk init --numeric."
            )
        return X

    def _vectors(self) -> Any:
        if self.vectors is None:
            return None
        from newsdesk.project.vectors import cached_store

        return cached_store(Path(self.vectors).expanduser())


def _fit_merged(data: Data, training: Training) -> Model:
    return export.with_merged_words(fit(data, training).model, in_place=True)


def _fit_with_twin(data: Data, texts: list[str], training: Training) -> Model:
    def temperature() -> float:
        share, rows = min(VALID_SHARE, MOST_VALID_ROWS / len(texts)), data.train
        parts = grouped_split(rows.targets[:, 0], text_groups(texts), share, 0, training.seed)
        return _twin_temperature(data, parts, training)

    with ThreadPoolExecutor(1) as pool:
        calibration = pool.submit(temperature if training.calibrate else lambda: 1.0)
        return _calibrated(_fit_merged(data, training), calibration.result())


def _twin_temperature(data: Data, parts: np.ndarray, training: Training) -> float:
    kept, held = (replace(data.train, rows=np.flatnonzero(parts == at)) for at in (TRAIN, VALID))
    return fit(replace(data, train=kept, holdout=held), training).model.decision.temperature


def _calibrated(model: Model, temperature: float) -> Model:
    return replace(model, decision=replace(model.decision, temperature=temperature))


def _fit_tuned(data: Data, training: Training) -> Model:
    """The twin takes as long for each row as the model, so it gets only a sample of many."""
    model, rows = _fit_merged(data, training), data.train
    if not training.calibrate:
        return model
    assert rows.groups is not None
    share = min(1, MOST_TWIN_ROWS / len(rows.targets))
    parts = grouped_split(rows.targets[:, 0], rows.groups, share / 5, 1 - share, training.seed)
    return _calibrated(model, _twin_temperature(data, parts, training))


def _text_column(frame: Any) -> Any:
    """Its only column, whatever the name, or else the one called text."""
    names = list(frame.columns)
    found = names if len(names) == 1 else [name for name in names if folded(str(name)) == "text"]
    if len(found) != 1:
        raise NewsdeskError(
            f"TextClassifier reads one column of text, but got {listing(list(map(str, names)))}. "
            "Pass that column alone."
        )
    return found[0]


def _are_numbers(values: Any) -> bool:
    """Whether there are numbers and no text. NaN is a missing text."""
    if not hasattr(values, "__len__") or isinstance(values, Mapping):
        return False
    cells = values if isinstance(values, list) else np.asarray(values).flat
    first = next((cell for cell in cells if isinstance(cell, str)), None)
    return first is None and any(
        isinstance(cell, Number) and cell == cell for cell in np.asarray(values).flat
    )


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
