"""Fitting a Gaussian to the training rows' embeddings, and the distances of rows it did not see."""

from dataclasses import replace

import numpy as np

from newsdesk.features.embeddings import Embeddings
from newsdesk.model.familiarity import Familiarity
from newsdesk.model.model import Model
from newsdesk.training.blas import one_blas_thread
from newsdesk.training.examples import Labelled

BLOCKS, FEWEST_GROUPS = 5, 20
SHRINKAGE = 0.01  # toward a sphere, times the mean variance. Few rows get (width / rows)² more


def with_familiarity(model: Model, train: Labelled) -> Model:
    rows, span = train.used, model.featurizer.span(Embeddings)
    groups = rows if train.groups is None else train.groups[rows]
    with one_blas_thread():
        return replace(model, familiarity=fit_familiarity(train.inputs.dense[rows, span], groups))


def fit_familiarity(embeddings: np.ndarray, groups: np.ndarray) -> Familiarity | None:
    """None where the rows are too few or too alike to say what is far from them."""
    rows, width = embeddings.shape
    if len(np.unique(groups)) < FEWEST_GROUPS:
        groups = np.arange(rows)
    center = embeddings.mean(axis=0, dtype=np.float64).astype(np.float32)
    blocks = np.unique(groups, return_inverse=True)[1] % BLOCKS
    held = [embeddings[blocks == block] - center for block in np.unique(blocks)]
    scatters = [each.T @ each for each in held]
    scatter = np.sum(scatters, axis=0, dtype=np.float64)
    sphere = (SHRINKAGE + (width / rows) ** 2) * np.trace(scatter) / rows / width * np.eye(width)
    if rows < FEWEST_GROUPS or sphere[0, 0] < 1e-12:
        return None

    distances = []
    for values, own in zip(held, scatters, strict=True):
        kept = rows - len(values)
        shift = -values.sum(axis=0) / kept  # the centre of the other rows
        covariance = (scatter - own) / kept - np.outer(shift, shift) + sphere
        values -= shift
        distances.append((values * np.linalg.solve(covariance, values.T).T).sum(axis=1))
    typical, far = np.quantile(np.log(np.concatenate(distances) + 1e-12), [0.5, 0.9]).tolist()
    whitening = np.linalg.inv(np.linalg.cholesky(scatter / rows + sphere)).astype(np.float32)
    return Familiarity(center, whitening, typical, far) if typical < far else None
