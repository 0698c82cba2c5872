"""Which classes and which rows a change moved."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from newsdesk.review.comparison.answers import Answers
from newsdesk.review.comparison.pairing import Pair

Move = Literal["broken", "fixed", "wrong"]


@dataclass(frozen=True)
class ClassMove:
    """Of F1, or of a regression target's RMSE. None where a class is neither true nor predicted."""

    name: str
    rows: int
    before: float | None
    after: float | None

    @property
    def change(self) -> float:
        return (self.after or 0.0) - (self.before or 0.0)


@dataclass(frozen=True)
class Example:
    """One row's answer for one target."""

    row: str
    target: str
    actual: str | float | None  # None where it is private, and the answers are errors
    before: str | float | None
    after: str | float
    confidence: float | None
    text: str | None = None


def class_moves(pair: Pair) -> list[ClassMove]:
    """The largest first. A lone target has none, since it would repeat the overall score."""
    task, key = pair.after.task, pair.after.task.detail.key
    before, after = (
        task.breakdown(each.predicted, each.actual) for each in (pair.before, pair.after)
    )
    moves = [
        ClassMove(
            name,
            int(score["rows"]),
            before[name][key] if name in before else None,
            after[name][key] if name in after else None,
        )
        for name, score in (before | after).items()
        if name
    ]
    return sorted(moves, key=lambda move: (-abs(move.change), move.name))


def examples(after: Answers, before: Answers | None = None) -> dict[Move, list[Example]]:
    """The surest or the largest first. `before`, if any, has the same rows.

    A number is broken or fixed as its error grew or shrank. `wrong` holds the other mistakes.
    """
    new = after.errors()
    old = new if before is None else before.errors()
    actual, predicted = after.spelled()
    said = None if before is None else before.spelled()[1]
    outcomes: dict[Move, tuple[np.ndarray, np.ndarray]] = {
        "broken": (new > old, new - old),
        "fixed": (new < old, old - new),
        "wrong": ((new == old) & (new > 0), new),
    }

    def example(cell: tuple[int, int]) -> Example:
        return Example(
            after.keys[cell[0]],
            after.task.columns[cell[1]],
            None if after.relative else actual.item(cell),
            None if said is None else said.item(cell),
            predicted.item(cell),
            None if np.isnan(after.confidence[cell]) else after.confidence.item(cell),
        )

    found = {}
    for outcome, (chosen, size) in outcomes.items():
        order = np.lexsort((-after.confidence[chosen], -size[chosen]))
        found[outcome] = [example((row, at)) for row, at in np.argwhere(chosen)[order].tolist()]
    return found
