"""N-grams answer where they are sure, and the encoder runs only for the other rows.

Embeddings are centred, so zeros stand for a text of which nothing is known. With those, the one
network gives the answer of its n-grams and columns.
"""

import math
from dataclasses import dataclass

import numpy as np

from newsdesk.cells import Table
from newsdesk.features.block import Documents
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import Inputs, sparse_inputs
from newsdesk.model.network import Network
from newsdesk.tasks.task import Task


@dataclass(frozen=True)
class Cascade:
    sharpness: float  # the factor that calibrates scores made with no embedding
    threshold: float  # the confidence above which they are the answer
    share: float  # of the held-out training rows, those that needed the encoder

    def first(
        self,
        task: Task,
        featurizer: Featurizer,
        network: Network,
        inputs: Inputs,
        rows: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The scores with no embedding, and `(rows,)` which rows need one."""
        scores = network.scores(unembedded(featurizer, inputs), rows) * np.float32(self.sharpness)
        has_ngrams = sparse_inputs(inputs.sparse).known[slice(None) if rows is None else rows]
        return scores, ~has_ngrams | (task.confidence(scores, scores).min(axis=1) <= self.threshold)

    def scores(
        self,
        task: Task,
        featurizer: Featurizer,
        network: Network,
        inputs: Inputs,
        rows: np.ndarray | None,
    ) -> np.ndarray:
        scores, unsure = self.first(task, featurizer, network, inputs, rows)
        scores[unsure] = network.scores(
            inputs, np.flatnonzero(unsure) if rows is None else rows[unsure]
        )
        return scores

    def transform(
        self, task: Task, featurizer: Featurizer, network: Network, table: Table
    ) -> Inputs:
        """Inputs that have an embedding only where `scores` will read it."""
        block = featurizer.find(Embeddings)
        assert block
        center = block.scaling.center
        inputs = featurizer.transform(table, np.broadcast_to(center, (len(table), len(center))))
        rows = np.flatnonzero(self.first(task, featurizer, network, inputs)[1])
        if len(rows):
            asked = Documents(table.take(rows.tolist()), featurizer.reads)
            inputs.dense[rows, featurizer.span(Embeddings)] = block.transform(asked).dense
        return inputs

    def is_sound(self, featurizer: Featurizer) -> bool:
        has_both = bool(featurizer.sparse_width and featurizer.find(Embeddings))
        return has_both and 0 < self.sharpness < math.inf and 0 <= self.threshold <= 1


def unembedded(featurizer: Featurizer, inputs: Inputs) -> Inputs:
    dense = inputs.dense.copy()
    dense[:, featurizer.span(Embeddings)] = 0
    return inputs._replace(dense=dense)
