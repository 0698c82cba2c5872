"""The panels that a variant's PNGs and the review's page share. Each draws on one set of axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import MaxNLocator

from newsdesk.evaluation.charts.style import BLUE, GREEN, GREY, ORANGE, PAPER, RED, short
from newsdesk.tasks.metrics import Scores

MOST_CLASSES, MOST_TAGS = 20, 30
_COLORS = {"train": GREY, "before": ORANGE}


def curve_metrics(curves: Mapping[str, object]) -> list[str]:
    """The loss and any headline, from keys such as train_loss and valid_accuracy."""
    return [key.removeprefix("train_") for key in curves if key.startswith("train_")]


def draw_epochs(axes: Any, metric: str, lines: Mapping[str, Sequence[float]]) -> None:
    """`lines` have a value for each epoch. Those named train and before have their own colours."""
    for name, values in lines.items():
        style = {"color": _COLORS.get(name, BLUE), "marker": "o" if len(values) <= 20 else ""}
        line = {"linestyle": "--", "linewidth": 1.2} if name == "train" else {"linewidth": 2}
        axes.plot(range(1, len(values) + 1), values, label=name, ms=4, **style, **line)
    axes.locator_params(axis="y", nbins=5)
    every = np.concatenate(list(lines.values()))
    if metric == "loss" and every.max() > 1000 * every.min() > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.set_xlabel("epoch")
    axes.grid(axis="y")
    _legend(axes)


def draw_predicted(axes: Any, points: Mapping[str, np.ndarray], most: int) -> None:
    """Each of `points` is `(rows, 2)`: the actual and the predicted value."""
    for name, each in points.items():
        style = {"color": _COLORS.get(name, BLUE), "alpha": 0.55, "ms": 4, "mew": 0}
        axes.plot(*each[:: -(-len(each) // most)].T, "o", label=name, **style)
    every = np.vstack(list(points.values()))
    ends = [every.min(), every.max()]
    axes.plot(ends, ends, color=GREY, linestyle=":", linewidth=1)
    axes.set(xlabel="actual", ylabel="predicted")
    if len(points) > 1:
        _legend(axes)


@dataclass(frozen=True)
class Confusion:
    """The classes with the most mistakes, and the inches that their matrix needs."""

    names: list[str]
    classes: int  # with those that are left out
    counts: np.ndarray  # (actual, predicted)
    changes: np.ndarray  # the same, since before
    totals: np.ndarray  # (actual,)

    @classmethod
    def of(cls, names: Sequence[str], now: np.ndarray, before: np.ndarray) -> "Confusion":
        """`now` and `before` are `(rows, 2)`: the places in `names` of actual and predicted."""
        mistakes = np.bincount(now[now[:, 0] != now[:, 1]].ravel(), minlength=len(names))
        shown = np.sort(np.argsort(-mistakes, kind="stable")[:MOST_CLASSES])
        new, old = (
            np.array([np.bincount(rows[rows[:, 0] == at, 1], minlength=len(names)) for at in shown])
            for rows in (now, before)
        )
        kept = [names[at] for at in shown]
        return cls(kept, len(names), new[:, shown], (new - old)[:, shown], new.sum(axis=1))

    @property
    def caption(self) -> str:
        some = f"the {len(self.names)} most confused of {self.classes} classes, "
        return (
            f"{some if len(self.names) < self.classes else ''}shaded by share of the actual class"
        )

    def margins(self, width: float) -> tuple[float, float, bool]:
        """Inches left of and below a matrix this wide, and whether the names below are slanted."""
        rooms = [0.9 * short([name])[1] for name in self.names]  # in a type of 9 points
        room, cell = max(rooms), width / len(rooms)
        slanted = any((one + other) / 2 > cell + 0.1 for one, other in pairwise(rooms))
        return room + 0.4, 0.5 + (0.72 * room if slanted else 0.1), slanted


def draw_confusion(axes: Any, matrix: Confusion, slanted: bool) -> None:
    count, labels = len(matrix.names), short(matrix.names)[0]
    hits = np.eye(count, dtype=bool)
    shares = matrix.counts / np.maximum(matrix.totals[:, None], 1)
    shades = to_rgba_array(np.where(hits, BLUE, np.where(shares, ORANGE, GREY)).ravel())
    shades[:, 3] = 0.07 + 0.4 * np.sqrt(shares).ravel()
    places = np.arange(count)
    axes.pcolormesh(places, places, shades.reshape(count, count, 4), edgecolor=PAPER, linewidth=1.5)

    size = 10 if count <= 8 else 8
    for (row, column), rows in np.ndenumerate(matrix.counts):
        change, centred = matrix.changes[row, column], {"ha": "center", "size": size}
        if rows or change or count <= 8:
            axes.text(column, row, f"{rows:,}", va="bottom" if change else "center", **centred)
        if change:
            color = GREEN if (change > 0) == hits[row, column] else RED
            axes.text(column, row + 0.04, f"{change:+,}", va="top", color=color, **centred)
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(places, labels, **slant)
    axes.set_yticks(places, labels)
    axes.set(xlabel="predicted", ylabel="actual", ylim=(count - 0.5, -0.5))
    axes.tick_params(labelsize=9)
    axes.spines[:].set_visible(False)


@dataclass(frozen=True)
class TagScores:
    """The commonest tags, and the inches that their lines need."""

    shown: dict[str, Scores]
    tags: int  # with those that are left out

    @classmethod
    def of(cls, breakdown: Mapping[str, Scores]) -> "TagScores":
        ranked = sorted(breakdown.items(), key=lambda item: -item[1]["rows"])
        return cls(dict(ranked[:MOST_TAGS]), len(ranked))

    @property
    def caption(self) -> str:
        some = f"the {len(self.shown)} commonest of {self.tags:,} tags, "
        return f"{some if len(self.shown) < self.tags else ''}rows in brackets"

    def labels(self) -> list[str]:
        names = zip(short(list(self.shown))[0], self.shown.values(), strict=True)
        return [f"{name} ({each['rows']:,})" for name, each in names]

    def margins(self) -> tuple[float, float]:
        """Inches left of the lines, and their height."""
        return 0.9 * short([*self.shown, ""])[1] + 0.75, max(0.2 * len(self.shown), 1.2)


def draw_tags(axes: Any, tags: TagScores) -> None:
    places, keys = np.arange(len(tags.shown)), ("precision", "recall")
    precision, recall = ([each[key] for each in tags.shown.values()] for key in keys)
    axes.hlines(places, precision, recall, color=GREY, linewidth=1)
    axes.plot(precision, places, "o", color=BLUE, ms=5, label="precision")
    axes.plot(recall, places, "D", color=ORANGE, ms=4, label="recall")
    axes.set_yticks(places, tags.labels())
    axes.set(xlim=(-0.03, 1.03), ylim=(max(len(places), 1) - 0.4, -0.6))
    axes.tick_params(labelsize=9)
    axes.grid(axis="x")
    _legend(axes)


def _legend(axes: Any) -> None:
    axes.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, handlelength=1.2
    )
