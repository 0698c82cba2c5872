"""A predictions.csv read back as arrays. `newsdesk.evaluation.predictions` writes it."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from newsdesk.cells import Names
from newsdesk.corpus.labels import in_order
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import for_spreadsheet
from newsdesk.settings.corpus import Corpus
from newsdesk.tasks.task import TaskKind


@dataclass(frozen=True)
class Answers:
    """What one revision of a variant said about the rows of one part."""

    kind: TaskKind
    targets: Names  # ("",) where the file names none
    keys: np.ndarray  # (rows,) str
    groups: np.ndarray  # (rows,) int
    actual: np.ndarray  # (rows, targets): names as objects, or float64 for regression
    predicted: np.ndarray  # the same
    confidence: np.ndarray  # (rows, targets); zeros for regression
    yes: tuple[str | None, ...] = ()  # multilabel: each target's yes, if both answers occur

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> "Answers":
        arrays = ("keys", "groups", "actual", "predicted", "confidence")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def losses(self) -> np.ndarray:
        """`(rows,)`: the share of a row's cells that are wrong, or their mean squared error."""
        if self.kind == "regression":
            return ((self.predicted - self.actual) ** 2).mean(axis=1)
        return (self.predicted != self.actual).mean(axis=1)

    def renamed(self, names: Mapping[str, str]) -> "Answers":
        """With classes under other names."""
        if self.kind != "classification" or not names:
            return self
        rename = np.frompyfunc(lambda name: names.get(name, name), 1, 1)
        return replace(self, actual=rename(self.actual), predicted=rename(self.predicted))


Predictions = dict[str, Answers]  # by part


def read_predictions(text: str, name: str, corpus: Corpus | None = None) -> Predictions:
    """`corpus` tells one yes-or-no label from two classes, and which answer is yes."""
    try:
        header, *lines = filter(None, csv.reader(io.StringIO(text, newline=""), strict=True))
        cells = np.array(lines, object).reshape(len(lines), len(header))
        columns = dict(zip(header, cells.T, strict=True))
        parts = {
            part: _answers({key: each[columns["part"] == part] for key, each in columns.items()})
            for part in dict.fromkeys(columns["part"])
        }
        if not parts:
            raise ValueError
    except (csv.Error, KeyError, ValueError):
        raise NewsdeskError(f"{name} is not as newsdesk wrote it.") from None
    first = next(iter(parts.values()))
    is_multilabel = len(first.targets) > 1 or (corpus and corpus.task == "multilabel")
    if first.kind == "regression" or not is_multilabel:
        return parts
    said = np.vstack([each for part in parts.values() for each in (part.actual, part.predicted)])
    yes = tuple(_yes(column, list(corpus.classes) if corpus else []) for column in said.T)
    return {part: replace(each, kind="multilabel", yes=yes) for part, each in parts.items()}


def _answers(columns: dict[str, np.ndarray]) -> Answers:
    """The file holds all rows of one target, and then the same rows for the next."""
    targets = tuple(dict.fromkeys(columns.get("target", [""])))
    cells = {key: each.reshape(len(targets), -1).T for key, each in columns.items()}
    keys, groups = cells["row"][:, 0], cells["group"][:, 0].astype(np.int64)
    if (cells["row"] != keys[:, None]).any():
        raise ValueError
    names = tuple(map(_unguarded, targets))
    if "confidence" not in cells:
        actual, predicted = (cells[key].astype(np.float64) for key in ("actual", "predicted"))
        if not np.isfinite(predicted - actual).all():
            raise ValueError
        return Answers("regression", names, keys, groups, actual, predicted, np.zeros(actual.shape))
    actual, predicted = (_names(cells[key]) for key in ("actual", "predicted"))
    confidence = cells["confidence"].astype(np.float64)
    if not np.isfinite(confidence).all():
        raise ValueError
    return Answers("classification", names, keys, groups, actual, predicted, confidence)


def _names(cells: np.ndarray) -> np.ndarray:
    plain = {cell: _unguarded(cell) for cell in set(cells.flat)}
    return np.frompyfunc(plain.__getitem__, 1, 1)(cells)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and for_spreadsheet(cell[1:]) == cell else cell


def _yes(answers: Iterable[str], first: Sequence[str]) -> str | None:
    ordered = in_order(Counter(answers), first, yes_last=True)
    return ordered[-1] if len(ordered) > 1 else None
