"""Finding the rows that two revisions have in common."""

from dataclasses import dataclass, replace

import numpy as np

from newsdesk.corpus.stratify import first_rows, join_groups
from newsdesk.review.comparison.answers import Answers

FEWEST_SHARED = 30


@dataclass(frozen=True)
class Overlap:
    """Counts of rows."""

    before: int
    after: int
    shared: int  # with the same key
    relabelled: int  # those of them whose label was corrected

    @property
    def is_whole(self) -> bool:
        return self.before == self.shared == self.after

    @property
    def is_enough(self) -> bool:
        """Whether the shared rows can stand for the part, and still ask the same question."""
        least = max(FEWEST_SHARED, min(self.before, self.after) / 2)
        return (self.is_whole or self.shared >= least) and not self.is_another_question

    @property
    def is_another_question(self) -> bool:
        return self.relabelled > self.shared / 2


@dataclass(frozen=True)
class Pair:
    """Two revisions' answers for the same rows, under one task and the later revision's labels."""

    before: Answers
    after: Answers
    overlap: Overlap

    def gains(self) -> np.ndarray:
        """`(rows,)`: how much each row's loss fell."""
        return (self.before.errors() ** 2 - self.after.errors() ** 2).mean(axis=1)

    def groups(self) -> np.ndarray:
        """`(rows,)` from 0 up. Rows are together if either revision kept them together."""
        joined = join_groups(first_rows(self.before.groups), first_rows(self.after.groups))
        return np.unique(joined, return_inverse=True)[1]

    def moved(self) -> np.ndarray:
        """`(rows,)`: which answers differ."""
        return (self.before.predicted != self.after.predicted).any(axis=1)

    def rerouted(self) -> np.ndarray:
        """`(rows,)`: which are handed off by only one of the two."""
        return self.before.handed_off() != self.after.handed_off()

    @property
    def is_identical(self) -> bool:
        same = np.array_equal(self.before.confidence, self.after.confidence, equal_nan=True)
        same = same and not self.rerouted().any()
        return (
            same and self.overlap.is_whole and not (self.overlap.relabelled or self.moved().any())
        )


def pair(before: Answers, after: Answers) -> Pair:
    """Both are of the same part, so neither has an answer from weights that saw the row."""
    kind, targets = type(after.task), after.task.columns
    is_same_task = (type(before.task), before.task.columns) == (kind, targets)
    old = {key: at for at, key in enumerate(before.keys)} if is_same_task else {}
    places = [
        (old[key], at)
        for key, at in sorted((key, at) for at, key in enumerate(after.keys))
        if key in old
    ]
    left, right = np.array(places, int).reshape(-1, 2).T
    overlap = Overlap(len(before), len(after), len(places), 0)
    before, after = before.take(left), after.take(right)
    if not places:
        return Pair(before, after, overlap)
    if before.relative != after.relative:
        before, after = before.concealed(), after.concealed()

    (was, said), (actual, says) = before.spelled(), after.spelled()
    was, said = (kind.translated(each, was, actual) for each in (was, said))
    task = kind.of_answers(targets, np.vstack([actual, said, says]))
    before, after = (
        replace(answers, task=task, actual=task.numbered(actual), predicted=task.numbered(spelled))
        for answers, spelled in ((before, said), (after, says))
    )
    return Pair(before, after, replace(overlap, relabelled=int((was != actual).any(axis=1).sum())))
