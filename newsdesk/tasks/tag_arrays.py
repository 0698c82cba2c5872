"""Tags as Python callers give them: a list for each row, or a matrix of zeros and ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.tasks.labels import check_classes
from newsdesk.tasks.tag_sets import places_of, targets_of
from newsdesk.tasks.tags import Tags

_SETS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class TagArrays:
    """How the tags were given, so that answers can come back in kind."""

    classes: np.ndarray  # the tags; of a matrix, its columns' names or numbers
    dtype: Any = None  # of a matrix
    sparse: Any = None  # the type of a SciPy matrix

    def task(self, targets: np.ndarray) -> Tags:
        return Tags.of_targets(tuple(map(str, self.classes)), targets)

    def answers(self, decided: np.ndarray) -> Any:
        if self.dtype is None:
            return [self.classes[row].tolist() for row in decided]
        return (self.sparse or np.asarray)(decided, dtype=self.dtype)

    def score(self, y: Any, said: Any, weights: Any) -> float:
        """The micro-F1 of `answers`. A tag that training lacked counts as missed."""
        true, given = map(self._sets, (y, said))
        if len(true) != len(given):
            raise NewsdeskError(f"There are {len(given):,} texts and {len(true):,} labels.")
        counts = [(2 * len(a & b), len(a) + len(b)) for a, b in zip(true, given, strict=True)]
        hits, both = np.average(counts, axis=0, weights=weights)
        return float(hits / both) if both else 0.0

    def _sets(self, y: Any) -> list[set[Any]]:
        if self.dtype is None:
            return list(map(set, _lists(list(y))))
        targets = _of_matrix(y if hasattr(y, "shape") else np.array(y))[1]
        return [set(row) - {0} for row in targets.tolist()]


def read_tags(y: Any) -> tuple[TagArrays, np.ndarray] | None:
    """With their targets. None if `y` has one label for each row."""
    if len(getattr(y, "shape", ())) == 2:
        return _of_matrix(y) if y.shape[1] > 1 else None
    rows = list(y) if hasattr(y, "__len__") else []
    if not any(isinstance(row, _SETS) for row in rows):
        return None
    places = _lists(rows)
    is_even = len(set(map(len, places))) == 1 and len(places[0]) > 1
    if is_even and not isinstance(rows[0], set | frozenset) and set().union(*places) <= {0, 1}:
        return _of_matrix(np.array(rows))
    try:
        tags = sorted(set().union(*places))
    except TypeError:
        raise NewsdeskError("The tags are of several types, or some are missing.") from None
    if len(tags) < 2 or any(tag != tag for tag in tags):
        raise NewsdeskError("The lists need at least two different tags, and no NaN.")
    check_classes("y", tuple(map(str, tags)), max(sum(map(len, places)), 2 * len(places)))
    index = {tag: at for at, tag in enumerate(tags)}
    classes = np.fromiter(tags, object, len(tags))
    return TagArrays(classes), targets_of([{index[tag] for tag in row} for row in places])


def _lists(rows: Any) -> list[list[Any]]:
    if not all(isinstance(row, _SETS) for row in rows):
        raise NewsdeskError("Some rows have a list of tags and some do not. For no tag, give [].")
    lists = [row.tolist() if isinstance(row, np.ndarray) else list(row) for row in rows]
    if any(isinstance(tag, (*_SETS, dict)) for row in lists for tag in row):
        raise NewsdeskError("A tag must be a text or a number, but one is itself a collection.")
    return lists


def _of_matrix(y: Any) -> tuple[TagArrays, np.ndarray]:
    classes = np.array(list(y.columns), object) if hasattr(y, "columns") else np.arange(y.shape[1])
    if len(set(map(str, classes))) < len(classes):
        raise NewsdeskError("Two columns of the labels have the same name.")
    check_classes("y", tuple(map(str, classes)), 2 * len(classes))
    if hasattr(y, "tocsr"):
        matrix = y.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        _check_ones(matrix.data)
        places = np.split(matrix.indices, matrix.indptr[1:-1])
        return TagArrays(classes, y.dtype, type(matrix)), targets_of(places)
    _check_ones(values := np.asarray(y))
    dtype = int if values.dtype == object else values.dtype
    return TagArrays(classes, dtype), targets_of(places_of(values))


def _check_ones(values: np.ndarray) -> None:
    try:
        is_plain = ((values == 0) | (values == 1)).all()
    except TypeError:  # a missing value of pandas
        is_plain = False
    if not is_plain:
        raise NewsdeskError(
            "A matrix of labels must hold only 0 and 1. Or give a list of tags for each row."
        )
