"""How like the training texts a text is, by the Mahalanobis distance of its embedding."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsdesk.features.embeddings import Embeddings
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import dense_inputs
from newsdesk.model.network import Network, Shape, new_network

# On a scale with `typical` at 0 and `far` at 1: where familiarity is a half, and how fast it falls.
HALFWAY, STEEPNESS = 1.9, 5.0


@dataclass(frozen=True)
class Familiarity:
    center: np.ndarray  # (width,)
    whitening: np.ndarray  # (width, width)
    typical: float  # the log distances that a half and a tenth of held-out rows exceed
    far: float

    def of(self, embeddings: np.ndarray) -> np.ndarray:
        """`(rows,)`: near 1 for most texts of the training rows' kind, and near 0 for others."""
        whitened = self._layer.scores(dense_inputs(embeddings - self.center))
        distances = np.log(np.square(whitened).sum(axis=1, dtype=np.float64) + 1e-12)
        beyond = (distances - self.typical) / (self.far - self.typical) - HALFWAY
        return np.exp(-np.logaddexp(0, STEEPNESS * beyond))

    def is_sound(self, featurizer: Featurizer) -> bool:
        width = (block := featurizer.find(Embeddings)) and block.dense_width
        fits = (self.center.shape, self.whitening.shape) == ((width,), (width, width))
        is_finite = np.isfinite(self.center).all() and np.isfinite(self.whitening).all()
        return fits and bool(is_finite) and -math.inf < self.typical < self.far < math.inf

    @cached_property
    def _layer(self) -> Network:
        """With BLAS, a row's distance would depend on the rows around it."""
        layer = new_network(Shape(0, self.whitening.shape, "none"))
        layer.tensors()["weight0"][...] = self.whitening
        return layer
