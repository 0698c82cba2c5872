"""Which classes and which rows a change moved."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from newsdesk.review.comparison.answers import Answers
from newsdesk.review.comparison.measures import by_class
from newsdesk.review.comparison.pairing import Pair

Outcome = Literal["broken", "fixed", "wrong"]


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
    actual: str | float
    before: str | float | None
    after: str | float
    confidence: float | None
    text: str | None = None


def class_moves(pair: Pair) -> list[ClassMove]:
    """The largest first. A lone target has none, since it would repeat the overall score."""
    before, after = by_class(pair.before), by_class(pair.after)
    moves = [
        ClassMove(
            name,
            score.rows,
            before[name].value if name in before else None,
            after[name].value if name in after else None,
        )
        for name, score in (before | after).items()
        if name
    ]
    return sorted(moves, key=lambda move: (-abs(move.change), move.name))


def examples(after: Answers, before: Answers | None = None) -> dict[Outcome, list[Example]]:
    """The surest or the largest first. `before`, if any, has the same rows.

    A number is broken or fixed as its error grew or shrank. `wrong` holds the other mistakes.
    """
    new = _errors(after)
    old = new if before is None else _errors(before)
    is_number = after.kind == "regression"
    outcomes: dict[Outcome, tuple[np.ndarray, np.ndarray]] = {
        "broken": (new > old, new - old),
        "fixed": (new < old, old - new),
        "wrong": ((new == old) & (new > 0), new),
    }

    def example(cell: tuple[int, int]) -> Example:
        return Example(
            after.keys[cell[0]],
            after.targets[cell[1]],
            after.actual.item(cell),
            None if before is None else before.predicted.item(cell),
            after.predicted.item(cell),
            None if is_number else after.confidence.item(cell),
        )

    found = {}
    for outcome, (chosen, size) in outcomes.items():
        order = np.argsort(-(size if is_number else after.confidence)[chosen], kind="stable")
        found[outcome] = [example((row, at)) for row, at in np.argwhere(chosen)[order].tolist()]
    return found


def _errors(answers: Answers) -> np.ndarray:
    """`(rows, targets)`"""
    if answers.kind == "regression":
        return np.abs(answers.predicted - answers.actual)
    return (answers.predicted != answers.actual).astype(np.float64)
