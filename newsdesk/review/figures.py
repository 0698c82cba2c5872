"""The geometry of the HTML page's charts. Its templates turn that into SVG."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from newsdesk.review.comparison.answers import Answers
from newsdesk.review.snapshots import Curves

WIDTH, HEIGHT = 400, 250
LEFT, RIGHT, TOP, BOTTOM = 52, 14, 10, 40
_MOST_POINTS = 600
_MOST_CLASSES = 150
Points = list[tuple[float, float]]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    start: float  # where `low` is drawn
    end: float

    def at(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """Places and labels, at round values."""
        rough = (self.high - self.low) / 5
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
        step = max(step, 1) if self.title == "epoch" else step
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.at(each * step), f"{each * step:.5g}") for each in steps]


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: dict[str, Points]  # by "before", "now" and "train"
    is_scatter: bool = False


@dataclass(frozen=True)
class Matrix:
    """Cells are by the places of the actual and the predicted class in `names`."""

    title: str
    names: list[str]
    totals: list[int]
    cells: dict[tuple[int, int], int]
    changes: dict[tuple[int, int], int]
    left_out: int  # classes

    def confusions(self) -> list[tuple[int, int]]:
        """The cells off the diagonal, the fullest first."""
        wrong = (cell for cell in self.cells if cell[0] != cell[1])
        return sorted(wrong, key=lambda cell: (-self.cells[cell], cell))


def curve_plots(before: Curves, after: Curves) -> list[Plot]:
    plots = []
    for measure in ("loss", "accuracy"):
        part = "valid" if f"valid_{measure}" in after else "train"
        column = f"{part}_{measure}"
        lines = {
            "train": after.get(f"train_{measure}") if part == "valid" else None,
            "before": before.get(column) if before != after else None,
            "now": after.get(column),
        }
        series = {name: list(enumerate(each, 1)) for name, each in lines.items() if each}
        if "now" in series:
            plots.append(_plot(f"{part.capitalize()} {measure}", ("epoch", measure), series))
    return plots


def scatter_plots(after: Answers, before: Answers | None) -> list[Plot]:
    """One for each target of a regression."""
    sides = {"before": before, "now": after}
    return [
        _plot(
            f"Predicted against actual {target}".strip(),
            ("actual", "predicted"),
            {
                name: list(zip(each.actual[:, at], each.predicted[:, at], strict=True))
                for name, each in sides.items()
                if each
            },
            is_scatter=True,
        )
        for at, target in enumerate(after.task.targets)
    ]


def matrices(after: Answers, before: Answers | None) -> list[Matrix]:
    """One for each label column. Of very many classes, those with the most mistakes are kept."""
    found = []
    for at, target in enumerate(after.task.targets):
        new, old = (
            Counter(zip(*(said[:, at] for said in each.spelled()), strict=True))
            for each in (after, before or after)
        )
        totals = Counter(after.spelled()[0][:, at])
        every = {name for cell in new | old for name in cell}
        worst = sorted(every, key=lambda name: (new[name, name] - totals[name], name))
        names = sorted(worst[:_MOST_CLASSES], key=lambda name: (name.casefold(), name))
        place = {name: index for index, name in enumerate(names)}
        kept = {(a, b): (place[a], place[b]) for a, b in new | old if a in place and b in place}
        cells = {spot: new[cell] for cell, spot in kept.items() if new[cell]}
        changes = {spot: new[cell] - old[cell] for cell, spot in kept.items()}
        sizes = [totals[name] for name in names]
        found.append(Matrix(target, names, sizes, cells, changes, len(every) - len(names)))
    return found


def _plot(
    title: str,
    axes: tuple[str, str],
    series: Mapping[str, Sequence[tuple[float, float]]],
    is_scatter: bool = False,
) -> Plot:
    shown = {name: np.array(points, float)[_spaced(len(points))] for name, points in series.items()}
    every = np.vstack(list(shown.values()))
    across, up = (every, every) if is_scatter else every.T
    x = Axis(axes[0], *_span(across), LEFT, WIDTH - RIGHT)
    y = Axis(axes[1], *_span(up), HEIGHT - BOTTOM, TOP)
    placed = {name: [(x.at(a), y.at(b)) for a, b in each.tolist()] for name, each in shown.items()}
    return Plot(title, x, y, placed, is_scatter)


def _spaced(count: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int)


def _span(values: np.ndarray) -> tuple[float, float]:
    low, high = float(np.min(values)), float(np.max(values))
    margin = (high - low) * 0.04 or abs(high) * 0.04 or 1.0
    return low - margin, high + margin
