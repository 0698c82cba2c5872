"""Finding the rows that two revisions have in common."""

from dataclasses import dataclass

import numpy as np

from newsdesk.corpus.stratify import join_groups
from newsdesk.review.comparison.answers import Answers

FEWEST_SHARED = 30


@dataclass(frozen=True)
class Overlap:
    """Counts of rows."""

    before: int
    after: int
    shared: int  # with the same key and the same true label
    relabelled: int  # with the same key and another

    @property
    def is_whole(self) -> bool:
        return self.before == self.shared == self.after

    @property
    def is_enough(self) -> bool:
        """Whether the shared rows can stand for the part, rather than being chance leftovers."""
        least = max(FEWEST_SHARED, min(self.before, self.after) / 2)
        return self.is_whole or self.shared >= least


@dataclass(frozen=True)
class Pair:
    """Two revisions' answers for the same rows, in the order of their keys."""

    before: Answers
    after: Answers
    overlap: Overlap

    def gains(self) -> np.ndarray:
        """`(rows,)`: how much each row's loss fell."""
        return self.before.losses() - self.after.losses()

    def groups(self) -> np.ndarray:
        """`(rows,)` from 0 up. Rows are together if either revision kept them together."""
        left, right = (_first_of_group(each.groups) for each in (self.before, self.after))
        joined = left if np.array_equal(left, right) else join_groups(left, right)
        return np.unique(joined, return_inverse=True)[1]

    @property
    def same_answers(self) -> bool:
        return np.array_equal(self.before.predicted, self.after.predicted)

    @property
    def is_identical(self) -> bool:
        same_confidence = np.array_equal(self.before.confidence, self.after.confidence)
        return self.overlap.is_whole and self.same_answers and same_confidence


def same_task(before: Answers, after: Answers) -> bool:
    return (before.kind, before.targets) == (after.kind, after.targets)


def pair(before: Answers, after: Answers) -> Pair:
    """Both are of the same part, so neither revision can have trained on a row of valid or test."""
    old = {key: at for at, key in enumerate(before.keys)} if same_task(before, after) else {}
    new = {key: at for at, key in enumerate(after.keys)}
    places = [(old[key], new[key]) for key in sorted(old.keys() & new.keys())]
    left, right = np.array(places, int).reshape(-1, 2).T
    if places:
        agree = (before.actual[left] == after.actual[right]).all(axis=1)
        left, right = left[agree], right[agree]
    overlap = Overlap(len(before), len(after), len(left), len(places) - len(left))
    return Pair(before.take(left), after.take(right), overlap)


def _first_of_group(groups: np.ndarray) -> np.ndarray:
    _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    return first[inverse]
