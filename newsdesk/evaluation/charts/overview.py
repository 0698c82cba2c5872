"""The charts that span variants or amounts of data."""

from collections.abc import Sequence
from pathlib import Path

from newsdesk.evaluation.charts.style import BLUE, ORANGE, chart, short
from newsdesk.tasks.metrics import Scores


def draw_comparison(
    path: Path, title: str, variants: dict[str, Scores], metrics: Sequence[str]
) -> None:
    """Dots rather than bars, since the axis does not start at zero."""
    names, room = short(list(variants))
    size = (room + 0.6 + 3.8 * len(metrics), 1.3 + 0.4 * len(names))
    with chart(path, title, size, len(metrics), room + 0.2, 0.4, gap=0.08) as panels:
        for axes, metric, color in zip(panels, metrics, (BLUE, ORANGE), strict=True):
            values = [scores[metric] for scores in variants.values()]
            axes.plot(values, range(len(values)), "o", color=color, ms=8)
            for row, value in enumerate(values):
                text = f"{value:.3f}" if abs(value) < 10 else f"{value:,.1f}"
                axes.annotate(text, (value, row), (9, 0), textcoords="offset points", va="center")
            span = max(values) - min(values) or abs(values[0]) / 10 or 1
            axes.set_xlim(min(values) - 0.1 * span, max(values) + 0.3 * span)
            axes.set_yticks(range(len(names)), names if axes is panels[0] else [""] * len(names))
            axes.set(title=metric.replace("_f1", "-F1"), ylim=(len(names) - 0.5, -0.5))
            axes.locator_params(axis="x", nbins=5)
            axes.grid(axis="x")


def draw_learning_curve(
    path: Path, title: str, metric: str, points: dict[int, float], forecast: float
) -> None:
    sizes, scores = list(points), list(points.values())
    with chart(path, title, (7.6, 4)) as [axes]:
        axes.semilogx(sizes, scores, "o-", color=BLUE, zorder=3)
        if len(points) > 1:
            sizes.append(2 * sizes[-1])
            ends = scores[-1], scores[-1] + forecast
            axes.plot(sizes[-2:], ends, "o--", color=BLUE, mfc="white", markevery=[1])
        axes.set_xticks(sizes, [f"{rows:,}" for rows in sizes])
        axes.minorticks_off()
        axes.set(title=f"{metric} on held-out rows".replace("_f1", "-F1"), xlabel="training rows")
        axes.grid(axis="y")
