"""Scores from answers. They equal those that `newsdesk.evaluation.scores` gets from outputs."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from newsdesk.review.comparison.answers import Answers


@dataclass(frozen=True)
class ClassScore:
    rows: int
    value: float  # F1, or a regression target's RMSE


def measure(answers: Answers) -> dict[str, float]:
    """The metric that verdicts rest on, and then a second opinion."""
    loss = float(answers.losses().mean())
    if answers.kind == "regression":
        return {"rmse": loss**0.5, "mae": float(np.abs(answers.predicted - answers.actual).mean())}
    each = [score.value for score in by_class(answers).values()]
    return {"accuracy": 1 - loss, "macro_f1": float(np.mean(each or 0))}


def by_class(answers: Answers) -> dict[str, ClassScore]:
    """For each target, or each class that occurs or is predicted."""
    actual, predicted = answers.actual, answers.predicted
    if answers.kind == "regression":
        errors = np.sqrt(((predicted - actual) ** 2).mean(axis=0)).tolist()
        return {
            name: ClassScore(len(answers), error)
            for name, error in zip(answers.targets, errors, strict=True)
        }

    right = actual == predicted
    if answers.kind == "multilabel":
        names = np.broadcast_to(np.array(answers.targets, object), actual.shape)
        true, said = (each == np.array(answers.yes, object) for each in (actual, predicted))
        rows, claimed, hits = (Counter(names[each]) for each in (true, said, true & right))
    else:
        rows, claimed, hits = (Counter(each.flat) for each in (actual, predicted, actual[right]))
    return {
        name: ClassScore(rows[name], 2 * hits[name] / total)
        for name, total in (rows + claimed).items()
    }
