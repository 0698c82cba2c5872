"""The charts of one variant."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.ticker import MaxNLocator

from newsdesk.evaluation.charts.style import BLUE, GREY, INK, ORANGE, chart, short
from newsdesk.tasks.choices import Choices
from newsdesk.tasks.task import Predicted, Task

MOST_CLASSES, MOST_TARGETS, MOST_POINTS = 20, 6, 5000


def draw_curves(path: Path, name: str, curves: dict[str, list[float]], chosen: int) -> None:
    """`curves` has keys such as train_loss and valid_accuracy."""
    metrics = [metric for metric in ("loss", "accuracy") if f"train_{metric}" in curves]
    title = f"{name}: the model is epoch {chosen}"
    with chart(path, title, (1.2 + 4 * len(metrics), 3.8), len(metrics)) as panels:
        for axes, metric in zip(panels, metrics, strict=True):
            for part, color in ("train", BLUE), ("valid", ORANGE):
                if values := curves.get(f"{part}_{metric}"):
                    marker = "o" if len(values) <= 20 else None
                    axes.plot(curves["epoch"], values, color=color, label=part, marker=marker, ms=4)
            trained = curves[f"train_{metric}"]
            if metric == "loss" and max(trained) > 1000 * min(trained) > 0:
                axes.set_yscale("log")
                axes.yaxis.set_major_formatter("{x:g}")
                axes.minorticks_off()
            axes.axvline(chosen, color=GREY, linestyle=":", linewidth=1)
            axes.xaxis.set_major_locator(
                MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            )
            axes.set(title=metric, xlabel="epoch")
            axes.grid(axis="y")
        panels[0].legend(loc="upper right", bbox_to_anchor=(1, 1.12), ncols=2)


def draw_outcomes(
    folder: Path, title: str, task: Task, predicted: Predicted, targets: np.ndarray
) -> None:
    """The charts that the task names."""
    drawers: dict[str, Callable[..., None]] = {
        "confusion": _confusion,
        "roc": _roc_and_precision,
        "predicted": _predicted_against_actual,
    }
    for name in task.charts:
        drawers[name](folder / f"{name}.png", title, task, predicted, targets)


def _confusion(path: Path, title: str, task: Task, answers: Predicted, targets: np.ndarray) -> None:
    names, truth, predicted = task.scored, targets[:, 0].astype(int), answers.decided[:, 0]
    wrong = truth != predicted
    mistakes = np.bincount(np.append(truth[wrong], predicted[wrong]), minlength=len(names))
    shown = np.sort(np.argsort(-mistakes, kind="stable")[:MOST_CLASSES])
    counts = np.array(
        [np.bincount(predicted[truth == each], minlength=len(names)) for each in shown]
    )
    shares = counts[:, shown] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    labels, room = short([names[each] for each in shown])
    side = max(3.6, 0.36 * len(shown))
    slanted = room > side / len(shown) + 0.4
    bottom = 0.5 + (0.72 * room if slanted else 0.15)
    with chart(path, title, (side + room + 1.3, side + bottom + 0.75), 1, room + 0.5, bottom) as [
        axes
    ]:
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
        for (row, column), count in np.ndenumerate(counts[:, shown]):
            if count or len(shown) <= 8:
                color = "white" if shares[row, column] > 0.55 else INK
                size = 10 if len(shown) <= 8 else 8
                axes.text(
                    column, row, f"{count:,}", ha="center", va="center", color=color, size=size
                )
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        axes.set_xticks(range(len(shown)), labels, **slant)
        axes.set_yticks(range(len(shown)), labels)
        some = (
            f"the {len(shown)} most confused of {len(names)} classes, "
            if len(shown) < len(names)
            else ""
        )
        axes.set(
            title=f"{some}shaded by share of the actual class", xlabel="predicted", ylabel="actual"
        )
        axes.spines[:].set_visible(False)


def _roc_and_precision(
    path: Path, title: str, task: Choices, predicted: Predicted, targets: np.ndarray
) -> None:
    if not (curves := task.curves(predicted.outputs, targets)):
        return
    with chart(path, title, (9.2, 4.6), 2) as [roc, precision]:
        for name, curve in list(curves.items())[:MOST_TARGETS]:
            [label], _ = short([name])
            areas = curve.scores()
            roc.plot(
                curve.false_positive_rate,
                curve.recall,
                label=f" {label}: area {areas['roc_auc']:.3f}",
            )
            label = f" {label}: average {areas['average_precision']:.3f}"
            precision.step(curve.recall, curve.precision, where="pre", label=label)
        roc.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
        roc.set(title="ROC", xlabel="false positive rate", ylabel="true positive rate")
        precision.set(
            title="precision and recall", xlabel="recall", ylabel="precision", ylim=(-0.05, 1.05)
        )
        roc.legend(loc="lower right")
        precision.legend(loc="lower left")


def _predicted_against_actual(
    path: Path, title: str, task: Task, answers: Predicted, targets: np.ndarray
) -> None:
    outputs = answers.decided
    count, step = min(len(task.targets), 3), -(-len(targets) // MOST_POINTS)
    if count < len(task.targets):
        title += f", first {count} of {len(task.targets)} targets"
    details = task.breakdown(outputs, targets)
    with chart(path, title, (1.4 + 4 * count, 4.8), count, left=1.0, gap=0.3) as panels:
        for at, axes in enumerate(panels):
            [name], _ = short([task.targets[at]])
            actual, predicted = targets[::step, at], outputs[::step, at]
            axes.scatter(actual, predicted, s=16, color=BLUE, alpha=0.55, linewidths=0)
            ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
            axes.plot(ends, ends, color=GREY, linestyle=":", linewidth=1)
            found = details[task.targets[at]]
            caption = f"{name}: RMSE {found['rmse']:.3g}, R² {found['r2']:.2f}"
            axes.set(title=caption, xlabel="actual", ylabel="predicted")
