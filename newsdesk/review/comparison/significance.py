"""The paired test, its interval, and the correction for testing several variants.

If two models are equally good, swapping their answers for a group of rows changes nothing but the
sign of that group's gain. So the test asks how often random signs give a total as far from zero.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

ALPHA = 0.05
RESAMPLES = 9_999
_EXHAUSTIVE = 13  # up to here there are fewer ways to choose the signs than RESAMPLES
_BLOCKS = 512
Interval = tuple[float, float]


@dataclass(frozen=True)
class Evidence:
    method: str
    units: int  # the rows, or the groups, that count as independent
    p: float  # two-sided, for this variant alone
    interval: Interval | None  # 95%, of the mean gain; None for a single unit


def weigh(gains: np.ndarray, groups: np.ndarray, right_or_wrong: bool) -> Evidence:
    """`gains` and `groups` are `(rows,)`. `right_or_wrong` says that each gain is -1, 0 or 1."""
    sums, sizes = np.bincount(groups, gains), np.bincount(groups)
    if right_or_wrong and len(sums) == len(gains):
        fixed, broken = int((gains > 0).sum()), int((gains < 0).sum())
        interval = _bonett_price(fixed, broken, len(gains))
        return Evidence("exact McNemar", len(gains), _sign_test(fixed, broken), interval)
    sums[np.abs(sums) < 1e-12 * np.abs(gains).max()] = 0  # what gains that cancel leave behind
    method = "sign flips by row" if len(sums) == len(gains) else "sign flips by group"
    return Evidence(method, len(sums), _sign_flips(sums), _student(sums, sizes))


def holm(p_values: Mapping[str, float]) -> dict[str, float]:
    """Holm's adjustment: the chance of any false verdict among them stays below ALPHA."""
    adjusted, floor = {}, 0.0
    for rank, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[name] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[name]))
    return adjusted


def _sign_test(up: int, down: int) -> float:
    from scipy.stats import binomtest

    return float(binomtest(up, up + down).pvalue) if up + down else 1.0


def _sign_flips(sums: np.ndarray) -> float:
    from scipy.stats import monte_carlo_test, permutation_test

    sums = sums[sums != 0]
    if not len(sums) or np.allclose(np.abs(sums), abs(sums[0]), atol=0):
        return _sign_test(int((sums > 0).sum()), int((sums < 0).sum()))
    if len(sums) <= _EXHAUSTIVE:
        every = permutation_test((sums,), np.sum, permutation_type="samples", n_resamples=np.inf)
        return float(every.pvalue)
    # Flipping blocks of groups is as valid, and costs the same for any number of rows.
    blocks = np.bincount(np.arange(len(sums)) % _BLOCKS, sums)
    random = np.random.default_rng(0)

    def flipped(size: tuple[int, ...]) -> np.ndarray:
        return blocks * (2 * random.integers(2, size=size, dtype=np.int8) - 1)

    return float(monte_carlo_test(blocks, flipped, np.sum, n_resamples=RESAMPLES, batch=500).pvalue)


def _bonett_price(fixed: int, broken: int, rows: int) -> Interval:
    """Wald's interval for paired shares, after adding one fixed row and one broken row."""
    from scipy.stats import norm

    up, down = (fixed + 1) / (rows + 2), (broken + 1) / (rows + 2)
    reach = norm.isf(ALPHA / 2) * np.sqrt((up + down - (up - down) ** 2) / (rows + 2))
    return float(up - down - reach), float(up - down + reach)


def _student(sums: np.ndarray, sizes: np.ndarray) -> Interval | None:
    """The t interval of the mean over rows, with a standard error that is taken over groups."""
    from scipy.stats import t

    if (count := len(sums)) < 2:
        return None
    mean = sums.sum() / sizes.sum()
    error = np.sqrt(((sums - mean * sizes) ** 2).sum() * count / (count - 1)) / sizes.sum()
    reach = t.isf(ALPHA / 2, count - 1) * error
    return float(mean - reach), float(mean + reach)
