"""What a variant gains in precision by answering fewer rows."""

from pathlib import Path

import numpy as np

from newsdesk.evaluation.charts.style import BLUE, GREY, ORANGE, chart
from newsdesk.model.abstention import Abstention, Cuts, HeldOut

FEWEST_ROWS = 20  # the precision of fewer is noise


def draw_coverage(
    path: Path, title: str, parts: dict[str, HeldOut], abstention: Abstention | None
) -> None:
    """A line for each part, with a dot where the model's threshold falls."""
    with chart(path, title, (5.6, 3.8)) as [axes]:
        for (name, held), color in zip(reversed(parts.items()), (BLUE, ORANGE), strict=False):
            cuts = Cuts.of(held)
            points = np.array([cuts.rows / len(held.right), cuts.right / cuts.rows])
            shown = cuts.rows >= min(FEWEST_ROWS, len(held.right) / 2)
            axes.plot(*points[:, shown], color=color, linewidth=2, label=name)
            if abstention and (answered := abstention.answers(held.predicted)).any():
                axes.plot(answered.mean(), held.right[answered].mean(), "o", color=color, ms=8)
        if abstention:
            rule = axes.axhline if abstention.precision else axes.axvline
            wanted = abstention.precision or abstention.coverage
            rule(wanted, color=GREY, linestyle=":", linewidth=1, label="asked for")
        axes.set(xlabel="coverage: the share of rows answered", xlim=(0, 1.02))
        axes.set_title("precision: the share of answers that are right")
        axes.locator_params(nbins=5)
        axes.grid(axis="y")
        axes.legend(loc="lower left")
