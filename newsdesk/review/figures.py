"""The charts of the HTML page: the evaluate stage's panels, with the revision drawn in, as SVG."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup

from newsdesk.evaluation.charts import panels, style
from newsdesk.review.comparison.answers import Answers
from newsdesk.review.snapshots import Curves

WIDTH, HEIGHT = 5.2, 3.3  # inches
MOST_TARGETS, MOST_POINTS, MOST_PAIRS = 6, 600, 30
FEW_CLASSES = 6  # a matrix of more takes the page's whole width
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
# page.css gives these colours for a light and for a dark screen.
_VARIABLES = {
    style.INK: "ink",
    style.PAPER: "card",
    style.LINE: "line",
    style.BLUE: "blue",
    style.ORANGE: "orange",
    style.GREEN: "good",
    style.RED: "bad",
}


@dataclass(frozen=True)
class Drawing:
    title: str
    svg: Markup
    remark: str = ""
    is_wide: bool = False


def curve_drawings(before: Curves, after: Curves) -> Iterator[Drawing]:
    for metric in panels.curve_metrics(after):
        part = "valid" if f"valid_{metric}" in after else "train"
        lines = {
            "train": after.get(f"train_{metric}") if part == "valid" else None,
            "before": before.get(f"{part}_{metric}") if before != after else None,
            "now": after.get(f"{part}_{metric}"),
        }
        if lines["now"]:
            drawn = {name: values for name, values in lines.items() if values}
            svg = _svg(partial(panels.draw_epochs, metric=metric, lines=drawn))
            yield Drawing(f"{part.capitalize()} {metric.replace('_f1', '-F1')}", svg)


def answer_drawings(after: Answers, before: Answers | None, part: str) -> Iterator[Drawing]:
    """One for each target. Of many, those with the most error are kept."""
    if "tags" in after.task.charts:
        yield _tags(after, part)
        return
    targets, sides = after.task.columns, {"before": before, "now": after}
    remark = f"one of the {MOST_TARGETS} with most error" if len(targets) > MOST_TARGETS else ""
    for at in sorted(np.argsort(-after.errors().sum(axis=0), kind="stable")[:MOST_TARGETS]):
        pairs = {name: _pairs(each, at) for name, each in sides.items() if each}
        subject = f"{part}: {targets[at]}" if targets[at] else part
        if "predicted" not in after.task.charts:
            yield _confusion(f"Confusion on {subject}", remark, pairs)
        elif not after.relative:
            svg = _svg(partial(panels.draw_predicted, points=pairs, most=MOST_POINTS))
            yield Drawing(f"Predicted against actual on {subject}", svg, remark)


def most_confused(after: Answers, before: Answers | None) -> list[tuple[str, str, int, int]]:
    """Where the matrix cannot show all: actual, predicted, rows, and the change in rows."""
    if "confusion" not in after.task.charts or len(after.task.scored) <= panels.MOST_CLASSES:
        return []
    new, old = (Counter(map(tuple, _pairs(each, 0))) for each in (after, before or after))
    wrong = sorted((pair for pair in new if pair[0] != pair[1]), key=lambda at: (-new[at], at))
    return [(a, b, new[a, b], new[a, b] - old[a, b]) for a, b in wrong[:MOST_PAIRS]]


def _pairs(answers: Answers, target: int) -> np.ndarray:
    """`(rows, 2)`: actual and predicted."""
    return np.column_stack([each[:, target] for each in answers.spelled()])


def _tags(answers: Answers, part: str) -> Drawing:
    tags = panels.TagScores.of(answers.task.breakdown(answers.predicted, answers.actual))
    left, height = tags.margins()
    svg = _svg(partial(panels.draw_tags, tags=tags), (max(WIDTH, left + 2), height + 0.8), left)
    return Drawing(f"Precision and recall on {part}", svg, tags.caption)


def _confusion(title: str, remark: str, pairs: dict[str, np.ndarray]) -> Drawing:
    sides = np.stack([pairs["now"], pairs.get("before", pairs["now"])])
    names = sorted(set(sides.flat), key=lambda name: (name.casefold(), name))
    places = np.vectorize({name: at for at, name in enumerate(names)}.get)(sides)
    matrix = panels.Confusion.of(names, *places)
    count, left = len(matrix.names), matrix.margins(WIDTH)[0]
    is_wide = count > FEW_CLASSES or left > WIDTH / 2
    width = left + max(0.38 * count, WIDTH) if is_wide else WIDTH
    _, bottom, slanted = matrix.margins(width - left)
    size = (width, bottom + max(0.34 * count, min(0.7 * count, 2.4)))
    svg = _svg(
        partial(panels.draw_confusion, matrix=matrix, slanted=slanted), size, left, bottom, 0
    )
    return Drawing(title, svg, remark or matrix.caption, is_wide)


def _svg(
    draw: Callable[[Any], None],
    size: tuple[float, float] = (WIDTH, HEIGHT),
    left: float = 0.75,
    bottom: float = 0.5,
    top: float = 0.3,
) -> Markup:
    """Its text stays text, which matplotlib escapes, and its colours follow the page's."""
    with style.canvas(size, left, bottom, top) as figure:
        draw(figure.add_subplot())
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "newsdesk"})
        figure.savefig(file := io.StringIO(), format="svg", transparent=True, metadata=_NO_METADATA)
    svg = file.getvalue()
    # These names would recur on the page, and nothing reaches beyond its axes.
    svg = re.sub(r'(?<=<g) id="[^"]*"| clip-path="url\(#\w+\)"', "", svg[svg.index("<svg") :])
    for color, name in _VARIABLES.items():
        svg = re.sub(rf"(fill|stroke): {color}", rf"\1: var(--{name})", svg)
    return Markup(svg)
