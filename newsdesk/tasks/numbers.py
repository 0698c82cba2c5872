"""Each row has one or more numbers to predict. Scores equal scikit-learn's."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from newsdesk.cells import Names, Table
from newsdesk.errors import NewsdeskError
from newsdesk.numerals import parse_numbers
from newsdesk.tasks.labels import Labelling, Labels
from newsdesk.tasks.metrics import MAE, R2, RMSE, Scores, sums_by_block
from newsdesk.tasks.speller import Speller
from newsdesk.tasks.task import Cells, Field, Parsed, Predicted, Recipe, Task

USUAL_MISSES = 3  # a number is disputed past this many times the typical error


@dataclass(frozen=True)
class Numbers(Task):
    spread: tuple[float, ...]  # each target's standard deviation

    kind = "regression"
    losses = ("mse", "sum_squared_error", "huber")
    text_recipe: ClassVar = {"loss": "huber", "lr": 0.3}
    baseline_recipe: ClassVar = {"lr": 0.02}
    headline = objective = detail = RMSE
    ranking = R2
    compared = (RMSE, MAE)
    tested = (RMSE,)
    charts = ("predicted",)
    moves: ClassVar = {"fixed": "closer", "broken": "further off", "wrong": "off"}

    @classmethod
    def completed(cls, table: Table, labelling: Labelling) -> tuple[Table, np.ndarray]:
        """A number may also be missing as NA, where a class may be named so."""
        return table, np.isnan(cls.read(table, labelling).values).any(axis=1)

    @classmethod
    def read(cls, table: Table, labelling: Labelling) -> Labels:
        columns = tuple(map(table.find, labelling.columns))
        numbers = [parse_numbers(table[name], name, labelling.decimal) for name in columns]
        return Labels(columns, np.stack(numbers, axis=1), (), ())

    @classmethod
    def fit(
        cls, labels: Labels, train: np.ndarray, labelling: Labelling
    ) -> tuple[Self, np.ndarray]:
        values = labels.values[train]
        spread = tuple(each or 1.0 for each in values.std(axis=0).tolist())
        return cls(labels.columns, tuple(values.mean(axis=0).tolist()), spread), labels.values

    def matched(
        self, table: Table, labelling: Labelling, predicted: Predicted
    ) -> tuple[Self, Predicted, np.ndarray]:
        return self, predicted, self.read(table, labelling).values

    @property
    def least_shift(self) -> np.ndarray:
        return 0.2 * np.array(self.spread)

    @classmethod
    def canonical(cls, labels: Labels, labelling: Labelling) -> dict[str, list[str]]:
        columns = zip(labels.columns, labels.values.T.tolist(), strict=True)
        return {name: [_typed(each, labelling) for each in values] for name, values in columns}

    def entered(self, cell: str, column: int, labelling: Labelling, speller: Speller) -> str:
        [value] = parse_numbers([cell], self.targets[column], labelling.decimal).tolist()
        if math.isnan(value):
            raise NewsdeskError(f"{self.targets[column]} needs a number.")
        return _typed(value, labelling)

    def is_sound(self) -> bool:
        fits = len(self.spread) == len(self.targets) and bool(np.isfinite(self.spread).all())
        return super().is_sound() and fits

    @classmethod
    def column_recipe(cls, columns: int) -> Recipe:
        return {"lr": min(0.05, 0.5 / columns)}

    def standardized(self, targets: np.ndarray) -> np.ndarray:
        return (targets - self.prior) / self.spread

    def logits(self, scores: np.ndarray) -> np.ndarray:
        """In the targets' own units."""
        return scores * np.array(self.spread) + self.prior

    def decide(self, logits: np.ndarray) -> np.ndarray:
        return logits

    @property
    def fallback(self) -> np.ndarray:
        return np.array(self.prior)

    def labels(self, decided: np.ndarray) -> np.ndarray:
        return decided

    def probabilities(self, outputs: np.ndarray) -> None:
        return None

    def fields(
        self, predicted: Predicted, top: int, least: float
    ) -> tuple[list[Field], np.ndarray]:
        if top > 1 or least:
            option = "--top" if top > 1 else "--min-confidence"
            raise NewsdeskError(f"{option} does not apply to {self.kind}.")
        columns = zip(self.targets, _to_digits(predicted.decided, 7).T, strict=True)
        return [Field(name, values, predicted.known) for name, values in columns], predicted.known

    def errors(self, decided: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.abs(decided - targets)

    def accuracy(self, decided: np.ndarray, targets: np.ndarray) -> float:
        return math.nan

    def standard_error(self, error: float, rows: int) -> float:
        return error * math.sqrt(2 / rows)

    def tally(self, decided: np.ndarray, targets: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        # Any origin will do for a variance, and one among the targets keeps its digits.
        errors, moved = self.errors(decided, targets), targets - targets[:1]
        return sums_by_block([np.ones(targets.shape), errors**2, errors, moved, moved**2], blocks)

    def measure(self, totals: np.ndarray) -> dict[str, np.ndarray]:
        squared, absolute, r2 = (each.mean(axis=-1) for each in _by_target(totals))
        return {RMSE.key: np.sqrt(squared), MAE.key: absolute, R2.key: r2}

    def breakdown(self, decided: np.ndarray, targets: np.ndarray) -> dict[str, Scores]:
        if not len(targets):
            return {}
        columns = zip(self.targets, *_by_target(self.totals(decided, targets)), strict=True)
        return {
            name: {"rows": len(targets), RMSE.key: squared**0.5, MAE.key: absolute, R2.key: r2}
            for name, squared, absolute, r2 in columns
        }

    def doubts(self, predicted: Predicted, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        misses = self.errors(predicted.decided, targets)
        doubt = (misses / np.maximum(np.sqrt(np.mean(misses**2, axis=0)), 1e-12)).max(axis=1)
        return doubt, doubt > USUAL_MISSES

    def opinion(self, outputs: np.ndarray, decided: np.ndarray) -> str:
        said = zip(self.targets, decided, strict=True)
        return ", ".join(f"{name} {value:.4g}" for name, value in said)

    def cells(self, predicted: Predicted, targets: np.ndarray) -> Cells:
        """Only the error. A target may be a salary, and a good prediction is close to it."""
        return {"error": _to_digits(predicted.decided - targets, 6)}

    @classmethod
    def parsed(cls, cells: Cells, order: Names) -> Parsed | None:
        if "confidence" in cells:
            return None
        if "error" not in cells:  # format 1
            misses = cells["predicted"].astype(float) - cells["actual"].astype(float)
            cells = {"error": _to_digits(misses, 6)}
        errors = np.asarray_chkfinite(cells["error"], float)
        return None, errors, np.full(errors.shape, np.nan)

    @classmethod
    def of_answers(cls, targets: Names, spelled: np.ndarray) -> Self:
        return cls(targets, (), ())


def _typed(value: float, labelling: Labelling) -> str:
    return np.format_float_positional(value, trim="-").replace(".", labelling.decimal or ".")


def _by_target(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean squared error, the mean absolute error and R², each `(..., targets)`."""
    _, squared, absolute, mean, square = np.moveaxis(totals / totals[..., :1, :], -2, 0)
    squared, variance = np.maximum(squared, 0), square - mean**2
    r2 = np.where(variance > 0, 1 - squared / np.where(variance > 0, variance, 1), squared == 0)
    return squared, absolute, r2


def _to_digits(values: np.ndarray, digits: int) -> np.ndarray:
    return np.reshape([float(f"{value:.{digits}g}") for value in values.flat], values.shape)
