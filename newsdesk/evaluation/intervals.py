"""How far a score could be off by the luck of the rows, with groups of rows counting as one."""

import math

import numpy as np

from newsdesk.corpus.parts import Part
from newsdesk.model.abstention import Abstention, HeldOut
from newsdesk.tasks.metrics import COVERAGE, PRECISION, Scores, rounded
from newsdesk.tasks.task import Predicted, Task

MOST_BLOCKS = 512  # groups are pooled into blocks, so that the cost does not grow with the rows
Bounds = tuple[float, float]


def scores_with_intervals(
    task: Task, predicted: Predicted, part: Part, abstention: Abstention | None = None
) -> Scores:
    """The task's scores, and the ends of 95% intervals as in `accuracy_low` and `accuracy_high`."""
    scores = task.score(predicted, part.targets)
    if abstention:
        scores |= _routing(HeldOut.of(task, predicted, part.targets, part.groups), abstention)
    groups = np.unique(part.groups, return_inverse=True)[1]
    tallies = task.tally(predicted.decided, part.targets, groups % MOST_BLOCKS)
    if len(tallies) < 2:
        return scores
    left_out = task.measure(tallies.sum(axis=0) - tallies)
    for metric in (task.headline, task.ranking):
        value, reach = scores[metric.key], jackknife_reach(left_out[metric.key])
        low, high = max(value - reach, metric.low), min(value + reach, metric.high)
        if (metric.low, metric.high) == (0, 1):
            low, high = _wilson(value, reach, groups.max() + 1, len(groups))
        scores |= rounded({f"{metric.key}_low": low, f"{metric.key}_high": high})
    return scores


def _routing(held: HeldOut, abstention: Abstention) -> Scores:
    """With nothing answered there is no precision."""
    answered = abstention.answers(held.predicted)
    scores = {COVERAGE.key: answered.mean()}
    if answered.any():
        right = held.right[answered]
        groups = np.unique(held.groups[answered], return_inverse=True)[1]
        scores[PRECISION.key] = right.mean()
        if groups.max():
            hits, rows = (np.bincount(groups % MOST_BLOCKS, each) for each in (right, None))
            reach = jackknife_reach((hits.sum() - hits) / (rows.sum() - rows))
            low, high = _wilson(right.mean(), reach, groups.max() + 1, len(groups))
            scores |= {f"{PRECISION.key}_low": low, f"{PRECISION.key}_high": high}
    return rounded(scores)


def jackknife_reach(left_out: np.ndarray) -> float:
    """Half the width of a 95% interval, from a statistic's values with each block left out."""
    freedom = len(left_out) - 1
    # Student's t to within 6%, and 0.3% from ten blocks on, without the time to import SciPy.
    quantile = 1.96 + 2.372 / freedom + 2.82 / freedom**2 + 5.55 / freedom**3
    return float(quantile * np.sqrt(freedom * left_out.var()))


def _wilson(share: float, reach: float, groups: int, rows: int) -> Bounds:
    """For as many independent rows as would give that reach. A share of 1 still has doubt."""
    z = 1.96
    count = (
        min(share * (1 - share) * (z / reach) ** 2, rows)
        if reach > 1e-9 and 0 < share < 1
        else groups
    )
    middle, scale = share + z**2 / (2 * count), 1 + z**2 / count
    half = z * math.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    return max((middle - half) / scale, 0.0), min((middle + half) / scale, 1.0)
