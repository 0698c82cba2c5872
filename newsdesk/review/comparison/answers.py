"""A predictions.csv read back as arrays. `newsdesk.evaluation.predictions` writes it."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from newsdesk.cells import Names
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import from_spreadsheet
from newsdesk.tasks import TASKS
from newsdesk.tasks.metrics import COVERAGE, PRECISION, Metric, Scores
from newsdesk.tasks.task import Task

_ARRAYS = ("keys", "groups", "actual", "predicted", "confidence", "answered")


@dataclass(frozen=True)
class Answers:
    """What one revision of a variant said about the rows of one part."""

    task: Task  # its columns are ("",) where the file names none
    keys: np.ndarray  # (rows,) str
    groups: np.ndarray  # (rows,) int
    actual: np.ndarray  # (rows, targets), as `task` numbers them
    predicted: np.ndarray  # the same
    confidence: np.ndarray  # (rows, columns); NaN where the task has none
    private: bool = False  # whether the targets are kept out of Git
    relative: bool = False  # whether they read as 0 here, and so each answer as its error
    answered: np.ndarray | None = None  # (rows,) bool, where the model has a threshold

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> "Answers":
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return replace(
            self, **{key: each[rows] for key, each in arrays.items() if each is not None}
        )

    def errors(self) -> np.ndarray:
        """`(rows, columns)`"""
        return self.task.errors(self.predicted, self.actual)

    def tally(self, blocks: np.ndarray) -> np.ndarray:
        return self.task.tally(self.predicted, self.actual, blocks)

    def scores(self, metrics: Sequence[Metric]) -> Scores:
        found = self.task.measure(self.task.totals(self.predicted, self.actual))
        return {metric.key: float(found[metric.key]) for metric in metrics}

    def handed_off(self) -> np.ndarray:
        return np.zeros(len(self), bool) if self.answered is None else ~self.answered

    def routing(self) -> Scores:
        """With nothing answered there is no precision."""
        right = self.errors()[~self.handed_off()].sum(axis=1) == 0
        precision = {PRECISION.key: float(right.mean())} if len(right) else {}
        return {COVERAGE.key: len(right) / len(self)} | precision

    def spelled(self) -> tuple[np.ndarray, np.ndarray]:
        return self.task.spelled(self.actual), self.task.spelled(self.predicted)

    def revealed(self, targets: Mapping[str, np.ndarray]) -> "Answers":
        """With private targets put back, if `targets` has those of every key."""
        if not all(key in targets for key in self.keys):
            return self
        actual = np.array([targets[key] for key in self.keys])
        if actual.shape != self.actual.shape:
            return self
        return replace(self, actual=actual, predicted=actual + self.predicted, relative=False)

    def concealed(self) -> "Answers":
        if not self.private:
            return self
        errors = self.predicted - self.actual
        return replace(self, actual=np.zeros(errors.shape), predicted=errors, relative=True)


Predictions = dict[str, Answers]  # by part


def read_predictions(
    text: str, name: str, kind: str | None = None, order: Names = ()
) -> Predictions:
    """For format 1, `kind` tells a lone tag from two classes, and `order` which answer is yes."""
    try:
        header, *lines = filter(None, csv.reader(io.StringIO(text, newline=""), strict=True))
        cells = np.array(lines, object).reshape(len(lines), len(header))
        columns = {key: _names(each) for key, each in zip(header, cells.T, strict=True)}
        parts = {
            part: _answers(
                {key: each[columns["part"] == part] for key, each in columns.items()}, kind, order
            )
            for part in dict.fromkeys(columns["part"])
        }
        if not parts:
            raise ValueError
    except (csv.Error, KeyError, ValueError):
        raise NewsdeskError(f"{name} is not as newsdesk wrote it.") from None
    return parts


def _answers(columns: dict[str, np.ndarray], kind: str | None, order: Names) -> Answers:
    """The file holds all rows of one target, and then the same rows for the next."""
    targets = tuple(dict.fromkeys(columns.get("target", [""])))
    cells = {key: each.reshape(len(targets), -1).T for key, each in columns.items()}
    keys, groups = cells["row"][:, 0], cells["group"][:, 0].astype(np.int64)
    if (cells["row"] != keys[:, None]).any():
        raise ValueError
    tasks = sorted(TASKS.values(), key=lambda task: task.kind != kind)
    found, (known, said, confidence) = next(
        (task, parsed) for task in tasks if (parsed := task.parsed(cells, order))
    )
    actual, is_private = np.zeros(said.shape) if known is None else known, known is None
    task = found.of_answers(targets, np.vstack([actual, said]))
    return Answers(
        task,
        keys,
        groups,
        task.numbered(actual),
        task.numbered(said),
        confidence,
        is_private,
        is_private,
        cells["answered"][:, 0].astype(int) > 0 if "answered" in cells else None,
    )


def _names(cells: np.ndarray) -> np.ndarray:
    plain = {cell: from_spreadsheet(cell) for cell in set(cells.flat)}
    return np.frompyfunc(plain.__getitem__, 1, 1)(cells)
