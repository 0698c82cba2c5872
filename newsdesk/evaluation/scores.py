"""Each task's metrics. They equal scikit-learn's, without the second that it takes to import."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from newsdesk.model.outputs import decide
from newsdesk.tasks.task import Task

DIGITS = 5
_SMALLEST_PROBABILITY = 1e-15
Scores = dict[str, float]


class Curve(NamedTuple):
    """A point for each threshold, from the strictest on."""

    false_positive_rate: np.ndarray
    recall: np.ndarray
    precision: np.ndarray

    def scores(self) -> Scores:
        return {
            "roc_auc": float(np.trapezoid(self.recall, self.false_positive_rate)),
            "average_precision": float(np.diff(self.recall) @ self.precision[1:]),
        }


def headline(task: Task) -> str:
    """The metric that stands for a model where there is room for only one."""
    return "rmse" if task.kind == "regression" else "accuracy"


def score(task: Task, outputs: np.ndarray, targets: np.ndarray) -> Scores:
    """`outputs` are a model's probabilities or numbers for one or more rows."""
    details = list(breakdown(task, outputs, targets).values())
    if task.kind == "regression":
        found = {key: np.mean([each[key] for each in details]) for key in ("mae", "r2")}
        return rounded({"rmse": np.sqrt(np.mean((outputs - targets) ** 2)), **found})

    if task.kind == "multilabel":
        given = np.where(targets > 0, outputs, 1 - outputs)
    else:
        padded = np.hstack([outputs, np.zeros((len(outputs), len(task.unseen)))])
        given = np.take_along_axis(padded, targets.astype(int), axis=1)
    found = {
        "accuracy": np.mean(decide(task, outputs) == targets),
        "macro_f1": np.mean([each["f1"] for each in details] or 0),
        "loss": -np.log(np.maximum(given, _SMALLEST_PROBABILITY)).mean(),
    }
    if ranked := [curve.scores() for curve in curves(task, outputs, targets).values()]:
        found |= {key: np.mean([each[key] for each in ranked]) for key in ranked[0]}
    return rounded(found)


def breakdown(task: Task, outputs: np.ndarray, targets: np.ndarray) -> dict[str, Scores]:
    """The scores of each target, or of each class that occurs or is predicted."""
    if task.kind == "regression":
        errors, variance = outputs - targets, targets.var(axis=0)
        squared = np.mean(errors**2, axis=0)
        r2 = np.where(variance > 0, 1 - squared / np.where(variance > 0, variance, 1), squared == 0)
        columns = {"rmse": np.sqrt(squared), "mae": np.abs(errors).mean(axis=0), "r2": r2}
        return {
            name: {"rows": len(targets)} | {key: column[at] for key, column in columns.items()}
            for at, name in enumerate(task.targets)
        }

    predicted, truth = decide(task, outputs), targets.astype(int)
    if task.kind == "multilabel":
        names, counts = (
            task.targets,
            [each.sum(axis=0) for each in (predicted & truth, predicted, truth)],
        )
    else:
        names, kinds = task.names, (truth[predicted == truth], predicted[:, 0], truth[:, 0])
        counts = [np.bincount(each, minlength=len(names)) for each in kinds]
    return {
        name: {
            "rows": actual,
            "precision": hits / max(claimed, 1),
            "recall": hits / max(actual, 1),
            "f1": 2 * hits / (claimed + actual),
        }
        for name, hits, claimed, actual in zip(
            names, *(each.tolist() for each in counts), strict=True
        )
        if claimed + actual
    }


def curves(task: Task, outputs: np.ndarray, targets: np.ndarray) -> dict[str, Curve]:
    """For each yes-or-no target that has both answers. Of two classes, the rarer is yes."""
    if task.kind == "multilabel":
        questions = list(zip(task.targets, outputs.T, targets.T == 1, strict=True))
    elif len(task.classes) == 2:
        yes = int(task.prior[1] <= task.prior[0])
        questions = [(task.names[yes], outputs[:, yes], targets[:, 0] == yes)]
    else:
        return {}
    return {name: _curve(odds, yes) for name, odds, yes in questions if 0 < yes.sum() < len(yes)}


def calibration_error(probabilities: np.ndarray, truth: np.ndarray, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins of confidence."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidence - right)).sum() / len(truth))


def rounded(scores: Mapping[str, Any]) -> Scores:
    """To five decimals, or to five digits where a value is small. Counts stay whole."""
    return {
        key: value if isinstance(value, int) else _round(float(value))
        for key, value in scores.items()
    }


def spelled_out(scores: Scores) -> str:
    return ", ".join(f"{key} {value:.4g}" for key, value in scores.items())


def _round(value: float) -> float:
    return (round(value, DIGITS) if abs(value) >= 0.01 else float(f"{value:.{DIGITS - 1}g}")) + 0.0


def _curve(odds: np.ndarray, yes: np.ndarray) -> Curve:
    order = np.argsort(-odds, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(odds[order])), len(odds) - 1)
    hits = np.cumsum(yes[order])[ends]
    alarms = ends + 1 - hits
    points = alarms / alarms[-1], hits / hits[-1], hits / (ends + 1)
    return Curve(*(np.append(start, each) for start, each in zip((0, 0, 1), points, strict=True)))
