"""Linear discriminant analysis of embeddings, which learns much from two rows of a class."""

import numpy as np

# The covariance is shrunk toward a sphere by this, times the mean variance: 0.5 + 300 / rows.
SHRINKAGE, SHRINKAGE_ROWS = 0.5, 300


def discriminants(
    values: np.ndarray, indicators: np.ndarray, names: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """`(outputs, width)` twice: each output's direction, and how its name would turn that.

    `values` are `(rows, width)` and centred, and `indicators` are `(rows, outputs)`. A name counts
    as one more row. Directions have unit variance within a class, so a rare class is not drowned.
    """
    rows, width = values.shape
    indicators = indicators - indicators.mean(axis=0)
    sums = (indicators.T @ values).astype(np.float64)
    total = (values.T @ values).astype(np.float64)
    counts = (indicators.T @ indicators).astype(np.float64)
    within = (total - sums.T @ np.linalg.pinv(counts, rtol=1e-5, hermitian=True) @ sums) / rows
    sphere = (SHRINKAGE + SHRINKAGE_ROWS / rows) * (np.trace(total) / rows / width or 1)

    means = np.vstack([sums, sums if names is None else sums + names])
    directions = np.linalg.solve(within + sphere * np.eye(width), means.T).T
    directions /= np.sqrt(np.maximum((directions * means).sum(axis=1, keepdims=True), 1e-6))
    plain, named = np.split(directions.astype(np.float32), 2)
    return plain, named - plain
