"""The paired test, its interval, and the correction for making several tests.

If two models are equally good, it makes no difference which of them gave which answers for a group
of rows. So the test swaps groups at random, and asks how often a metric then differs as much.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from newsdesk.evaluation.intervals import MOST_BLOCKS, Bounds, jackknife_reach
from newsdesk.review.comparison.pairing import Pair
from newsdesk.tasks.metrics import ACCURACY, Metric

ALPHA = 0.05
RESAMPLES = 4_999
_EXHAUSTIVE = 12  # up to here there are fewer ways to swap than RESAMPLES
_AT_ONCE = 500
Key = TypeVar("Key")


@dataclass(frozen=True)
class Evidence:
    method: str
    units: int  # the rows, or the groups, that count as independent
    p: float  # two-sided, for this test alone
    interval: Bounds | None  # 95%, of the difference; None for a single unit


def tallies(pair: Pair) -> tuple[np.ndarray, np.ndarray]:
    """Before and after, by blocks of groups. Those that moved are spread over the most blocks."""
    groups = pair.groups()
    is_still = np.bincount(groups, pair.moved()) == 0
    blocks = np.argsort(np.argsort(is_still, kind="stable"))[groups] % MOST_BLOCKS
    return pair.before.tally(blocks), pair.after.tally(blocks)


def weigh(
    pair: Pair, before: np.ndarray, after: np.ndarray, metrics: Sequence[Metric]
) -> dict[Metric, Evidence]:
    """`before` and `after` are the pair's `tallies`."""
    task, units, rows = pair.after.task, int(pair.groups().max()) + 1, len(pair.after)
    old, new = before.sum(axis=0), after.sum(axis=0)

    def differences(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """`(metrics, ...)`"""
        first, second = task.measure(left), task.measure(right)
        return np.array([second[metric.key] - first[metric.key] for metric in metrics])

    observed, moves = differences(old, new), after - before
    moves = moves[moves.any(axis=(1, 2))]
    shifts = (np.tensordot(swaps, moves, 1) for swaps in _swaps(len(moves)))
    by_chance = np.hstack([differences(old + shift, new - shift) for shift in shifts])
    p_values = (np.abs(by_chance) >= np.abs(observed)[:, None] * (1 - 1e-9) - 1e-14).mean(axis=1)

    found = {}
    left_out = differences(old - before, new - after) if units > 1 else None
    for at, metric in enumerate(metrics):
        interval, span = None, metric.high - metric.low
        if left_out is not None:
            reach = jackknife_reach(left_out[at])
            interval = (
                max(float(observed[at]) - reach, -span),
                min(float(observed[at]) + reach, span),
            )
        method = "swaps by row" if units == rows else "swaps by group"
        found[metric] = Evidence(method, units, float(p_values[at]), interval)
    if ACCURACY in found and units == pair.after.actual.size:
        found[ACCURACY] = _mcnemar(pair.gains())
    return found


def holm(p_values: Mapping[Key, float]) -> dict[Key, float]:
    """Holm's adjustment: the chance of any false verdict among them stays below ALPHA."""
    adjusted, floor = {}, 0.0
    for rank, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[name] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[name]))
    return adjusted


def _swaps(blocks: int) -> Iterator[np.ndarray]:
    """`(draws, blocks)` zeros and ones: all there are, or random ones and the one that was seen."""
    if blocks <= _EXHAUSTIVE:
        every = (np.arange(2**blocks)[:, None] >> np.arange(blocks)) & 1
    else:
        every = np.random.default_rng(0).integers(2, size=(RESAMPLES + 1, blocks), dtype=np.int8)
        every[0] = 0
    for start in range(0, len(every), _AT_ONCE):
        yield every[start : start + _AT_ONCE].astype(np.float64)


def _mcnemar(gains: np.ndarray) -> Evidence:
    """Exact, with Bonett and Price's interval: Wald's, after adding a fixed and a broken row."""
    fixed, broken, rows = int((gains > 0).sum()), int((gains < 0).sum()), len(gains)
    tosses = fixed + broken
    heads = np.arange(1, min(fixed, broken) + 1)
    ways = np.append(0, np.cumsum(np.log((tosses - heads + 1) / heads)))
    p = min(2 * float(np.exp(ways - tosses * np.log(2)).sum()), 1.0)
    up, down = (fixed + 1) / (rows + 2), (broken + 1) / (rows + 2)
    reach = 1.96 * math.sqrt((up + down - (up - down) ** 2) / (rows + 2))
    return Evidence(
        "exact McNemar", rows, p, (max(up - down - reach, -1), min(up - down + reach, 1))
    )
