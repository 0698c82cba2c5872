"""Would more labels help? The score as the training rows double."""

from dataclasses import dataclass, replace

import numpy as np

from newsdesk.evaluation.audit.probe import Probe
from newsdesk.training.examples import Labelled

DOUBLINGS, FEWEST_ROWS, ROW_BUDGET, MOST_DRAWS = 5, 8, 40_000, 5
WORTHWHILE_GAIN = 0.005
FORECAST_POINTS = 3


@dataclass(frozen=True)
class LearningCurve:
    metric: str
    points: dict[int, float]  # by the number of training rows

    @property
    def gain(self) -> float:
        """What the last doubling brought."""
        values = list(self.points.values())
        return values[-1] - values[-2] if len(values) > 1 else 0.0

    @property
    def forecast(self) -> float:
        """What the next doubling should bring. Errors fall as a power of the rows."""
        if len(self.points) < 2:
            return 0.0
        rows, scores = np.array(list(self.points.items())[-FORECAST_POINTS:]).T
        errors = np.maximum(1 - scores, 1e-6)
        slope = min(np.polyfit(np.log2(rows), np.log2(errors), 1)[0], 0)
        return float(errors[-1] * (1 - 2**slope))

    def answer(self) -> str:
        if len(self.points) < 2:
            return "Too few rows to tell whether more labels would help"
        verdict = "should help" if self.forecast >= WORTHWHILE_GAIN else "may not help"
        metric = self.metric.replace("_f1", "-F1")
        return (
            f"More labels {verdict}: twice as many would give about {self.forecast:+.3f} {metric}"
        )


def learning_curve(
    probe: Probe, valid: Labelled, groups: np.ndarray, fair: np.ndarray
) -> LearningCurve:
    """Judged on valid; or, with no valid rows to use, on a fifth of the training groups.

    Of those, only the `fair` rows are scored, which no model chose.
    """
    random, rows = np.random.default_rng(0), np.arange(len(groups))
    names, groups = np.unique(groups, return_inverse=True)
    held = valid.used
    if not len(held):
        aside = random.permutation(len(names))[groups] < max(len(names) // 5, len(names) > 1)
        scored = aside & fair
        valid, held, rows = probe.data, rows[scored] if scored.any() else rows, rows[~aside]

    # Rows are added group by group, as they would be when more were labelled.
    draws = probe.repeats(ROW_BUDGET, MOST_DRAWS)
    orders = [
        rows[np.argsort(random.permutation(len(names))[groups[rows]], kind="stable")]
        for _ in range(draws)
    ]
    metric, valid = probe.task.ranking.key, replace(valid, rows=held)

    def judged(chosen: np.ndarray) -> float:
        return probe.task.score(probe.answers(chosen, valid, valid), valid.targets[held])[metric]

    sizes = [len(rows) >> halvings for halvings in range(DOUBLINGS, -1, -1)]
    return LearningCurve(
        metric,
        {
            size: round(float(np.mean([judged(order[:size]) for order in orders])), 5)
            for size in sizes
            if size >= min(FEWEST_ROWS, len(rows))
        },
    )
