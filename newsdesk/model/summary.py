"""What a model remembers of its rows, so that later ones can be compared. It holds no text."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from newsdesk.features.block import Documents, is_vector
from newsdesk.features.inputs import Csr
from newsdesk.tasks.metrics import Scores, rounded
from newsdesk.tasks.task import Predicted, Task


class Moments(NamedTuple):
    """Of some figures that each row has."""

    mean: np.ndarray  # (figures,)
    variance: np.ndarray
    rows: int  # with a group of them counting as one

    @classmethod
    def of(cls, values: np.ndarray, rows: int) -> "Moments":
        """`values` are `(rows,)` or `(rows, figures)`."""
        values = values.reshape(len(values), -1)
        return cls(values.mean(axis=0, dtype=float), values.var(axis=0, dtype=float), rows)

    def is_sound(self, figures: int) -> bool:
        fits = self.mean.shape == self.variance.shape == (figures,)
        return fits and self.rows > 0 and bool(np.isfinite(self[:2]).all())


@dataclass(frozen=True)
class Lexicon:
    keys: np.ndarray  # (words,) uint64: the hashes of the training rows' words
    shares: np.ndarray  # (words,) float32: of the rows, those that have each
    unknown: Moments  # of a row's words, the share that no other group of rows has

    def is_sound(self) -> bool:
        fits = is_vector(self.keys, np.uint64) and is_vector(
            self.shares, np.float32, len(self.keys)
        )
        return fits and self.unknown.is_sound(1)


@dataclass(frozen=True)
class Summary:
    """All but the lexicon is of answers for rows that the weights did not see, if there are any."""

    lexicon: Lexicon | None = None
    answers: Moments | None = None  # how often each output is chosen, or its value
    sureness: Moments | None = None
    scores: Scores = field(default_factory=dict)

    def is_sound(self, task: Task) -> bool:
        return (
            (not self.lexicon or self.lexicon.is_sound())
            and (not self.answers or self.answers.is_sound(len(task.outputs)))
            and (not self.sureness or self.sureness.is_sound(1))
        )


def summarize(
    task: Task,
    predicted: Predicted,
    targets: np.ndarray,
    groups: np.ndarray | None,
    lexicon: Lexicon | None,
) -> Summary:
    if not len(targets):
        return Summary(lexicon)
    count = len(targets) if groups is None else _count(groups)
    return Summary(
        lexicon,
        Moments.of(task.indicators(predicted.decided), count),
        Moments.of(predicted.sureness, count) if task.has_confidence else None,
        rounded(task.measure(task.totals(predicted.decided, targets))),
    )


def fit_lexicon(rows: Documents, groups: np.ndarray) -> Lexicon | None:
    """A word that only one group has is as new to the others as a later row's unknown words."""
    if not rows.reads.text:
        return None
    keys, words = rows.words.keys, rows.words.counts()
    columns = words.columns.astype(np.intp)
    owners, last = np.repeat(groups, np.diff(words.starts)), np.empty(len(keys), groups.dtype)
    last[columns] = owners
    is_unknown = np.ones(len(keys), bool)
    is_unknown[columns[last[columns] != owners]] = False
    shares = np.bincount(columns, minlength=len(keys)) / len(rows)
    unknown = Moments.of(marked_share(words, is_unknown), _count(groups))
    return Lexicon(keys, shares.astype(np.float32), unknown)


def marked_share(words: Csr, marks: np.ndarray) -> np.ndarray:
    """`(rows,)`: of each row's distinct words, the share that `marks` has."""
    sums = np.cumulative_sum(marks[words.columns], include_initial=True)[words.starts]
    return np.diff(sums) / np.maximum(np.diff(words.starts), 1)


def _count(groups: np.ndarray) -> int:
    """Sorting is several times faster than `np.unique`."""
    return 1 + int(np.count_nonzero(np.diff(np.sort(groups))))
