"""The charts of one variant."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np

from newsdesk.evaluation.charts.panels import (
    Confusion,
    TagScores,
    curve_metrics,
    draw_confusion,
    draw_epochs,
    draw_predicted,
    draw_tags,
)
from newsdesk.evaluation.charts.style import GREY, chart, short
from newsdesk.messages import excerpt
from newsdesk.tasks.choices import Choices
from newsdesk.tasks.task import Predicted, Task

MOST_TARGETS, MOST_POINTS = 6, 5000


def draw_curves(path: Path, name: str, curves: dict[str, list[float]], chosen: int) -> None:
    metrics = curve_metrics(curves)
    title = f"{name}: the model is epoch {chosen}"
    with chart(path, title, (1.2 + 4 * len(metrics), 3.8), len(metrics)) as panels:
        for axes, metric in zip(panels, metrics, strict=True):
            lines = {part: curves.get(f"{part}_{metric}") for part in ("train", "valid")}
            draw_epochs(axes, metric, {part: values for part, values in lines.items() if values})
            axes.axvline(chosen, color=GREY, linestyle=":", linewidth=1)
            axes.set_title(metric)


def draw_outcomes(
    folder: Path, title: str, task: Task, predicted: Predicted, targets: np.ndarray
) -> None:
    """The charts that the task names."""
    drawers: dict[str, Callable[..., None]] = {
        "confusion": _confusion,
        "tags": _tags,
        "roc": _roc_and_precision,
        "predicted": _predicted_against_actual,
    }
    for name in task.charts:
        drawers[name](folder / f"{name}.png", title, task, predicted, targets)


def _confusion(path: Path, title: str, task: Task, answers: Predicted, targets: np.ndarray) -> None:
    pairs = np.column_stack([targets[:, 0], answers.decided[:, 0]]).astype(int)
    matrix = Confusion.of(task.scored, pairs, pairs)
    side = max(3.6, 0.36 * len(matrix.names))
    left, bottom, slanted = matrix.margins(side + 0.6)
    with chart(path, title, (left + side + 0.8, bottom + side + 0.75), 1, left, bottom) as [axes]:
        draw_confusion(axes, matrix, slanted)
        axes.set_title(matrix.caption)


def _tags(path: Path, title: str, task: Task, answers: Predicted, targets: np.ndarray) -> None:
    tags = TagScores.of(task.breakdown(answers.decided, targets))
    left, height = tags.margins()
    with chart(path, title, (left + 5, height + 1.4), 1, left) as [axes]:
        draw_tags(axes, tags)
        axes.set_xlabel(tags.caption)


def _roc_and_precision(
    path: Path, title: str, task: Choices, predicted: Predicted, targets: np.ndarray
) -> None:
    if not (curves := list(islice(task.curves(predicted.outputs, targets), MOST_TARGETS))):
        return
    with chart(path, title, (9.2, 4.6), 2) as [roc, precision]:
        for name, curve in curves:
            [label], _ = short([name])
            areas = curve.scores()
            label = f" {label}: {areas['roc_auc']:.3f}, {areas['average_precision']:.3f}"
            roc.plot(curve.false_positive_rate, curve.recall, label=label)
            precision.step(curve.recall, curve.precision, where="pre")
        roc.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
        roc.set(title="ROC", xlabel="false positive rate", ylabel="true positive rate")
        precision.set(
            title="precision and recall", xlabel="recall", ylabel="precision", ylim=(-0.05, 1.05)
        )
        roc.legend(loc="lower right", title="area, average precision")


def _predicted_against_actual(
    path: Path, title: str, task: Task, answers: Predicted, targets: np.ndarray
) -> None:
    count, details = min(len(task.targets), 3), task.breakdown(answers.decided, targets)
    if count < len(task.targets):
        title += f", first {count} of {len(task.targets)} targets"
    with chart(path, title, (1.4 + 4 * count, 4.8), count, left=1.0, gap=0.3) as panels:
        for at, (axes, name) in enumerate(zip(panels, task.targets, strict=False)):
            pairs = np.column_stack([targets[:, at], answers.decided[:, at]])
            draw_predicted(axes, {"now": pairs}, MOST_POINTS)
            found = details[name]
            axes.set_title(f"{excerpt(name, 34)}: RMSE {found['rmse']:.3g}, R² {found['r2']:.2f}")
