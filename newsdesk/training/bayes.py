"""Naive Bayes on n-grams. It weighs each row alike, and so errs elsewhere than a margin does."""

import numpy as np

SMOOTHING = 0.002


def log_likelihoods(counts: np.ndarray) -> np.ndarray:
    """`(features, classes)` weights, from the sum of each class's rows. Each row has mean 0."""
    mass = counts.sum(axis=0) + np.float32(1e-6)
    weights = counts / mass
    weights += SMOOTHING / mass.mean()
    np.log(weights, out=weights)
    weights -= weights.mean(axis=1, keepdims=True)
    return weights
