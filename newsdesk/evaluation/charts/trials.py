"""The chart of a sweep: each trial's score in order, and against each setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk.evaluation.charts.style import BLUE, GREY, INK, ORANGE, chart, short

_PANEL_INCHES = 2.5


@dataclass(frozen=True)
class Axis:
    """One setting. With `names`, each trial's value is an index into them."""

    title: str
    values: Sequence[float | None]
    names: Sequence[str] = ()
    log: bool = False


def draw_sweep(
    path: Path, title: str, metric: str, scores: Sequence[float | None], settings: Sequence[Axis]
) -> None:
    """Lower is better. A trial that was stopped has no score. The first is the starting point."""
    found = np.array(scores, float)
    best = np.nanmin(found)
    # A few wild trials would squeeze all the others into one line.
    span = 1.3 * (np.fmax(np.nanquantile(found, 0.8), found[0]) - best) or abs(best) / 10 or 1
    ceiling = best + span
    order = Axis("trial", range(1, len(found) + 1))
    size = (max(1.2 + _PANEL_INCHES * (1 + len(settings)), 8.5), 4.4)
    with chart(path, title, size, 1 + len(settings), left=0.95, bottom=1.2, gap=0.1) as panels:
        for axes, axis in zip(panels, (order, *settings), strict=True):
            _draw_trials(axes, axis, found, ceiling)
            axes.set(title=axis.title, ylim=(best - 0.06 * span, ceiling + 0.06 * span))
            axes.tick_params(axis="y", labelleft=axes is panels[0])
            axes.ticklabel_format(axis="y", useOffset=False)
            axes.grid(axis="y")
        first = panels[0]
        so_far = np.minimum(np.fmin.accumulate(found), ceiling)
        first.step(order.values, so_far, where="post", color=ORANGE, lw=1.2, zorder=1)
        first.locator_params(axis="x", integer=True, nbins=5)
        first.set_ylabel(metric)
        first.figure.legend(*first.get_legend_handles_labels(), loc="lower center", ncols=5)


def _draw_trials(axes: Any, axis: Axis, found: np.ndarray, ceiling: float) -> None:
    x, numbers = np.array(axis.values, float), np.arange(len(found))
    if axis.names:
        x += (numbers * 0.618 % 1 - 0.5) * 0.4  # spread out, so that equal trials stay apart
        names = short(list(axis.names))[0]
        slant = {"rotation": 40, "ha": "right"} if len(names) * max(map(len, names)) > 26 else {}
        axes.set_xticks(range(len(names)), names, **slant)
        axes.set_xlim(-0.6, len(names) - 0.4)
    elif axis.log:
        axes.set_xscale("log", nonpositive="mask")
        if np.nanmax(x) > 10 * np.nanmin(x):
            axes.xaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()

    y = np.fmin(found, ceiling)
    for label, chosen, marker, style in (
        ("trial", found <= ceiling, "o", {"color": BLUE, "ms": 4.5, "alpha": 0.7, "mew": 0}),
        ("off the scale", found > ceiling, "^", {"color": BLUE, "ms": 5, "alpha": 0.7, "mew": 0}),
        ("stopped early", np.isnan(found), "x", {"color": GREY, "ms": 5}),
        ("as it stands", numbers == 0, "s", {"color": INK, "ms": 9, "mfc": "none"}),
        ("best", numbers == np.nanargmin(found), "o", {"color": ORANGE, "ms": 8}),
    ):
        if chosen.any():
            axes.plot(x[chosen], y[chosen], marker, label=label, **style)
