"""From label columns as typed to targets."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from newsdesk import limits
from newsdesk.cells import Names, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, listing
from newsdesk.numerals import parse_numbers
from newsdesk.settings.corpus import Corpus
from newsdesk.tasks.task import Task, classification

_NO = ("no", "n", "false")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


@dataclass(frozen=True)
class Labels:
    columns: Names
    values: np.ndarray  # (rows, columns): indices into `spellings`, or numbers to predict
    spellings: tuple[Names, ...]  # each column's labels in order; empty for regression
    notes: tuple[str, ...]


def read_labels(table: Table, corpus: Corpus) -> Labels:
    columns = tuple(table.find(name) for name in corpus.label)
    if corpus.task == "regression":
        numbers = [parse_numbers(table[name], name, corpus.decimal) for name in columns]
        return Labels(columns, np.stack(numbers, axis=1), (), ())

    notes: list[str] = []
    values, spellings = [], []
    for name in columns:
        labels, index = _merge(table[name], corpus, notes)
        if corpus.task == "multilabel" and len(labels) > 2:
            raise NewsdeskError(
                f'Column "{name}" has {len(labels):,} different labels ({listing(labels, 5)}). '
                "Each label column of a multilabel task needs two."
            )
        check_classes(name, labels, len(table))
        values.append(np.fromiter(map(index.__getitem__, table[name]), np.float64, len(table)))
        spellings.append(labels)
    return Labels(columns, np.stack(values, axis=1), tuple(spellings), tuple(notes))


def fit_task(labels: Labels, train: np.ndarray, corpus: Corpus) -> tuple[Task, np.ndarray]:
    """The task as the `train` rows show it, and the targets of all rows."""
    values = labels.values
    mean = tuple(values[train].mean(axis=0).tolist())
    if corpus.task == "regression":
        spread = tuple(each or 1.0 for each in values[train].std(axis=0).tolist())
        return Task("regression", labels.columns, mean, spread=spread), values
    if corpus.task == "multilabel":
        return Task("multilabel", labels.columns, mean, answers=labels.spellings), values

    indices = values[:, 0].astype(np.int64)
    unseen = np.bincount(indices[train], minlength=len(labels.spellings[0])) == 0
    order = np.argsort(unseen, kind="stable")
    indices = np.argsort(order)[indices]
    every, seen = tuple(labels.spellings[0][at] for at in order), int((~unseen).sum())
    if seen < 2:
        raise NewsdeskError(
            f'Every training row is "{excerpt(every[0])}". A model needs two classes.'
        )
    readable = {folded(label): name for label, name in corpus.classes.items()}
    names = tuple(readable.get(folded(label), label) for label in every)
    if len(set(names)) < len(names):
        raise NewsdeskError("corpus.classes gives two classes the same name.")
    task = classification(labels.columns[0], every[:seen], indices[train], names, every[seen:])
    return task, indices[:, None].astype(np.float64)


def in_order(counts: Mapping[str, int], first: Iterable[str], yes_last: bool) -> list[str]:
    """Labels as `first` lists them, and then by number or by the alphabet.

    With `yes_last`, words go by what they mean instead: a no, the commoner, then the rarer.
    """
    rank = {folded(label): at for at, label in enumerate(first)}
    numeric = all(_NUMBER.fullmatch(label) for label in counts)

    def place(label: str) -> tuple[object, ...]:
        key = folded(label)
        meaning = (key not in _NO, -counts[label]) if yes_last else ()
        return rank.get(key, len(rank)), float(key) if numeric else meaning, key

    return sorted(counts, key=place)


def _merge(cells: list[str], corpus: Corpus, notes: list[str]) -> tuple[Names, dict[str, int]]:
    """The labels in order, and each spelling's index. A label keeps its commonest spelling."""
    alike: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
    for spelling, count in Counter(cells).most_common():
        counts[folded(spelling)] += count
        alike.setdefault(folded(spelling), []).append(spelling)
    keys = in_order(counts, corpus.classes, yes_last=corpus.task == "multilabel")
    for spellings in (alike[key] for key in keys if len(alike[key]) > 1):
        quoted = listing([f'"{spelling}"' for spelling in spellings])
        notes.append(f'Merged the labels {quoted} into "{excerpt(spellings[0].strip())}".')
    index = {spelling: at for at, key in enumerate(keys) for spelling in alike[key]}
    return tuple(alike[key][0].strip() for key in keys), index


def check_classes(column: str, labels: Names, rows: int) -> None:
    found = f'Column "{column}" has {len(labels):,} different labels in {rows:,} rows'
    if len(labels) == 1:
        raise NewsdeskError(
            f'Every row of column "{column}" is "{excerpt(labels[0])}". A model needs two classes.'
        )
    if len(labels) > max(10, 0.7 * rows):
        raise NewsdeskError(
            f"{found}, so it looks like an ID or free text. Choose the column of classes as the "
            "label, or make the task regression if these are numbers to predict."
        )
    if len(labels) > limits.CLASSES:
        raise NewsdeskError(f"{found}. The limit is {limits.CLASSES:,} classes.")
