"""Bringing dense features to a size at which one learning rate suits them and n-grams alike."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scaling:
    center: np.ndarray  # (width,)
    factor: np.ndarray  # (width,)

    def apply(self, values: np.ndarray) -> np.ndarray:
        return ((values - self.center) * self.factor).astype(np.float32, copy=False)

    def is_sound(self, width: int) -> bool:
        return all(
            each.dtype == np.float32 and each.shape == (width,)
            for each in (self.center, self.factor)
        )


def fit_scaling(values: np.ndarray, length: float) -> Scaling:
    """Center the training rows, and give every column an equal part of a typical `length`."""
    center, spread = values.mean(axis=0, dtype=np.float64), values.std(axis=0, dtype=np.float64)
    varies = spread > 1e-12 * np.abs(center)
    factor = np.divide(length / values.shape[1] ** 0.5, spread, np.zeros_like(spread), where=varies)
    return Scaling(center.astype(values.dtype), factor.astype(values.dtype))


def fit_even_scaling(values: np.ndarray, length: float) -> Scaling:
    """The same with one factor for all columns, which a few rows estimate far better."""
    center = values.mean(axis=0, dtype=np.float64)
    spread = values.var(axis=0, dtype=np.float64).sum() ** 0.5
    factor = np.full_like(center, length / spread if spread > 1e-6 else 0)
    return Scaling(center.astype(values.dtype), factor.astype(values.dtype))


def unit_rows(values: np.ndarray) -> np.ndarray:
    return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-12)
