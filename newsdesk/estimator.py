"""The pipeline's text models as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from numbers import Number
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from newsdesk.cells import Columns, folded
from newsdesk.corpus.stratify import text_groups
from newsdesk.errors import NewsdeskError
from newsdesk.features.block import Context, Documents
from newsdesk.features.encoder.choice import named_encoder
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.names import embed_names
from newsdesk.features.ngrams import NgramSettings
from newsdesk.messages import listing
from newsdesk.model import export
from newsdesk.model.frames import as_table
from newsdesk.model.summary import fit_lexicon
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
from newsdesk.tasks.tag_arrays import read_tags
from newsdesk.tasks.task import Task
from newsdesk.training.data import Data, labelled
from newsdesk.training.promises import fit_abstaining
from newsdesk.training.twins import fit_unsplit

_TEXT = Columns(("text",))
_UNSET = {"lr": None, "epochs": None, "rare_lift": None, "loss": "auto"}


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The `ngrams` variant; `hybrid`, given a file of word `vectors`; or `encoder`, `tuned` or
    `cascade`, given an `encoder`: "auto", a hub name or a folder.

    The other parameters are those of params.yaml; `lr`, `epochs`, `loss` and `rare_lift` default to
    the variant's. The calibration and the tags' thresholds come from twins that hold rows out.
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
        loss: str | None = "auto",
        weight_decay: float = Training.weight_decay,
        class_weights: str | dict[Any, float] | None = None,
        rare_lift: float | None = None,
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`y` has a label for each text, a list of tags for each, or a matrix of 0s and 1s."""
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(X, "columns"):
            self.feature_names_in_ = np.array([_text_column(X)], object)
        table = as_table(self._texts(X), _TEXT)
        form, targets = read_tags(y) or _read_classes(y)
        if len(targets) != len(table):
            raise NewsdeskError(f"There are {len(table):,} texts and {len(targets):,} labels.")
        weights = None
        if sample_weight is not None:
            rows, weights = _weighed_rows(sample_weight, len(table))
            table, targets = table.take(rows.tolist()), targets[rows]
        task = form.task(targets)
        features, training, decision = self._settings(type(task))

        texts, context = Documents(table, _TEXT), Context(len(task.outputs), self._vectors())
        if self.encoder is not None:
            encoder = named_encoder(self.encoder, texts.texts)
            texts = replace(texts, embeddings=encoder.embed(texts.texts, cached=True))
            context = replace(context, encoder=encoder, names=embed_names(encoder, task.meanings))
        if decision != DecisionSettings():
            model = fit_abstaining(
                task, texts, targets, features.blocks, context, training, decision, weights
            )
            if (abstention := model.decision.abstention) and abstention.shortfall:
                warnings.warn(abstention.shortfall, stacklevel=2)
        else:
            featurizer, inputs = fit_featurizer(texts, features.blocks, context)
            groups = text_groups(texts.texts)
            data = Data(task, featurizer, labelled(texts, inputs, targets, groups, weights))
            model = fit_unsplit(replace(data, lexicon=fit_lexicon(texts, groups)), groups, training)
        self.model_ = export.with_merged_words(model, in_place=True)
        self.classes_, self.form_ = form.classes, form
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.model_.predict_proba(self._texts(X))

    def predict(self, X: Any) -> Any:
        """In the form of the `y` that it was fitted on."""
        check_is_fitted(self, "model_")
        return self.form_.answers(self.model_.decisions(self._texts(X)))

    def route(self, X: Any) -> tuple[Any, np.ndarray]:
        """What `predict` gives, and `(rows,)`: True where a row is handed off to a person."""
        check_is_fitted(self, "model_")
        predicted = self.model_.run(self._texts(X))
        return self.form_.answers(predicted.decided), ~self.model_.decision.answers(predicted)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy; for tags, the micro-F1."""
        check_is_fitted(self, "model_")
        return self.form_.score(y, self.predict(X), sample_weight)

    def save(self, folder: str | Path) -> None:
        """Write a self-contained folder for `newsdesk.load` and `newsdesk predict`."""
        check_is_fitted(self, "model_")
        export.save(export.standalone(self.model_), Path(folder))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_label = True
        return tags

    def _settings(self, task: type[Task]) -> tuple[FeatureSet, Training, DecisionSettings]:
        given = self.get_params()
        ngrams = {key: given.pop(key) for key in ("words", "characters", "max_features")}
        features: dict[str, Any] = {"needs": "split", "ngrams": ngrams}
        vectors, encoder, tune, cascade = map(given.pop, ("vectors", "encoder", "tune", "cascade"))
        given = {key: each for key, each in given.items() if (key, each) not in _UNSET.items()}
        if refused := [key for key in task.refused() if given.get(key) not in (None, 0, "none")]:
            raise NewsdeskError(f"{refused[0]} does nothing for {task.kind}. Leave it out.")
        defaults = ngram_training(task)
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
            defaults = tuned_training(task) if tune else encoder_training(task, cascade)
        given["class_weights"] = self.class_weights or "none"
        if isinstance(self.class_weights, dict):
            given["class_weights"] = {str(key): each for key, each in self.class_weights.items()}
        name = type(self).__name__
        wanted = {key: given.pop(key) for key in ("precision", "coverage")}
        return (
            check_section(FeatureSet, features, name),
            check_section(Training, asdict(defaults) | given, name, training_conflicts),
            check_section(DecisionSettings, wanted, name, lambda each: each.conflicts(task)),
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


def _weighed_rows(sample_weight: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that count, and their weights with a mean of 1, so that `lr` keeps its meaning."""
    try:
        weights = np.broadcast_to(np.asarray_chkfinite(sample_weight, float), rows)
    except (TypeError, ValueError):
        raise NewsdeskError(f"sample_weight needs a number for each of {rows:,} texts.") from None
    if (weights < 0).any() or not weights.any():
        raise NewsdeskError("sample_weight needs a positive weight, and none below 0.")
    kept = np.flatnonzero(weights)
    return kept, (weights[kept] / weights[kept].mean()).astype(np.float32)


@dataclass(frozen=True)
class _ClassArrays:
    """As `TagArrays`, for one label a row."""

    classes: np.ndarray  # sorted, and in the type of `y`

    def task(self, targets: np.ndarray) -> Classes:
        plain = (
            each if isinstance(each, str | int | float) else str(each)
            for each in self.classes.tolist()
        )
        return Classes.of_indices("label", list(plain), targets[:, 0])

    def answers(self, decided: np.ndarray) -> np.ndarray:
        return self.classes[decided[:, 0]]

    def score(self, y: Any, said: Any, weights: Any) -> float:
        from sklearn.metrics import accuracy_score

        return float(accuracy_score(y, said, sample_weight=weights))


def _read_classes(y: Any) -> tuple[_ClassArrays, np.ndarray]:
    """With their targets."""
    is_nullable = hasattr(getattr(y, "dtype", None), "na_value")  # which NumPy would turn to floats
    labels = column_or_1d(
        np.array(y.tolist(), object if y.isna().any() else None) if is_nullable else y, warn=True
    )
    if not len(labels):
        raise NewsdeskError("There are no labels to learn from.")
    listed = labels.tolist()
    try:
        classes = sorted(set(listed))
    except TypeError:
        raise NewsdeskError("The labels are of several types, or some are missing.") from None
    if any(label != label for label in classes):
        raise NewsdeskError("Some labels are missing. Leave those rows out.")
    check_classes("y", tuple(map(str, classes)), len(labels))
    index = {label: at for at, label in enumerate(classes)}
    targets = np.array([index[label] for label in listed])[:, None]
    return _ClassArrays(np.array(classes, labels.dtype)), targets
