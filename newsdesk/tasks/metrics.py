"""The metrics' names, and how their values are written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

DIGITS = 5
Scores = dict[str, float]


@dataclass(frozen=True)
class Metric:
    key: str  # in metrics/<variant>.json
    title: str
    sign: int = 1  # -1 where less is better
    low: float = 0.0
    high: float = 1.0


ACCURACY = Metric("accuracy", "accuracy")
F1 = Metric("f1", "F1")
MICRO_F1 = Metric("micro_f1", "micro-F1")
MACRO_F1 = Metric("macro_f1", "macro-F1")
COVERAGE = Metric("coverage", "coverage")  # the share of rows that are answered
PRECISION = Metric("precision", "precision")  # the share of those that are right
LOG_LOSS = Metric("loss", "loss", -1, high=math.inf)
RMSE = Metric("rmse", "RMSE", -1, high=math.inf)
MAE = Metric("mae", "MAE", -1, high=math.inf)
R2 = Metric("r2", "R²", low=-math.inf)


def rounded(scores: Mapping[str, Any]) -> Scores:
    """To five decimals, or to five digits where a value is small. Counts stay whole."""
    return {
        key: value if isinstance(value, int) else _round(float(value))
        for key, value in scores.items()
    }


def with_intervals(scores: Scores) -> dict[str, str]:
    """Each score as text, with its interval if it has one."""

    def spelled(key: str) -> str:
        low, high = scores.get(f"{key}_low"), scores.get(f"{key}_high")
        return f"{scores[key]:.4g}" + ("" if low is None else f" ({low:.3g} to {high:.3g})")

    return {key: spelled(key) for key in scores if not key.endswith(("_low", "_high"))}


def spelled_out(scores: Scores) -> str:
    return ", ".join(f"{key} {text}" for key, text in with_intervals(scores).items())


def _round(value: float) -> float:
    return (round(value, DIGITS) if abs(value) >= 0.01 else float(f"{value:.{DIGITS - 1}g}")) + 0.0


def sums_by_block(statistics: Sequence[np.ndarray], blocks: np.ndarray) -> np.ndarray:
    """`(blocks, statistics, columns)`, from `(rows, columns)` values of each statistic."""
    sums = np.zeros((blocks.max(initial=0) + 1, len(statistics), statistics[0].shape[1]))
    for at, values in enumerate(statistics):
        np.add.at(sums[:, at], blocks, values)
    return sums
