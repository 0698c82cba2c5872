"""The learner of `head: tuned`.

It fits a mixed head on the frozen embeddings, and fine-tunes the encoder under a copy of it. The
model's own head is that mix of the same experts, trained again on the new embeddings. The mix
itself is not fitted again: the tuned encoder has seen every row, so no fold would be held out.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from newsdesk.features.embeddings import TUNING, Embeddings
from newsdesk.features.encoder.weights import Transformer
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.names import embed_names
from newsdesk.features.scaling import fit_even_scaling
from newsdesk.model.network import Tensors
from newsdesk.settings.recommended import encoder_training
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.data import inputs_under
from newsdesk.training.embedding import embed_rows
from newsdesk.training.examples import Engine, Labelled
from newsdesk.training.head.mixed import MixedLearner
from newsdesk.training.learner import Learner
from newsdesk.training.tuning.adapting import AdaptingEngine

RANK = 16
# The head is already sure of its training rows, which would leave the encoder nothing to learn.
# So the copy's scores are shrunk toward the prior, to this share.
SOFTNESS = 0.3
_OF_THE_HEAD = ("bias", "bias_rate", "init", "loss", "class_weights", "seed")


class TunedLearner(Learner):
    def __init__(
        self, task: Task, rows: Labelled, featurizer: Featurizer, settings: Training
    ) -> None:
        super().__init__(task, rows, featurizer.sparse_width, settings)
        frozen, self.span = featurizer.find(Embeddings), featurizer.span(Embeddings)
        assert frozen
        self.featurizer, self.frozen, self.block = featurizer, frozen, frozen
        self.adapters = new_adapters(frozen.encoder.transformer(), settings.seed)
        self.embedded: Labelled | None = None  # the rows under the present adapters, once needed

        shared = {key: getattr(settings, key) for key in _OF_THE_HEAD}
        of_head = replace(encoder_training(type(task)), device="cpu", **shared)
        # Beside embeddings that are tuned to these very rows, n-grams would have nothing to learn.
        self.head = MixedLearner(task, rows, featurizer, of_head, joint=False)
        self.head.refit(rows, featurizer)
        self.network, self.loss = self.head.network, self.head.loss

        inputs, targets, _, used = self.examples
        self.length = float(np.sqrt(np.square(inputs.dense[used, self.span]).sum(axis=1).mean()))
        prior = task.prior_scores(task.indicators(targets[used])).astype(np.float32)
        prior = prior if len(prior) == self.network.shape.sizes[-1] else np.diff(prior)
        tensors = self.network.tensors()
        weight = SOFTNESS * self.length * tensors["weight0"][:, self.span]
        self.softened = weight, prior + SOFTNESS * (tensors["bias0"] - prior)

    @cached_property
    def engine(self) -> Engine:
        training = self.rows, self.examples, self.settings, self.loss
        return AdaptingEngine(self.frozen, self.softened, *training, self.adapters)

    def step(self) -> float:
        """Returns the mean loss under the softened head."""
        self.embedded = None
        return super().step()

    def current(self, labelled: Labelled) -> Labelled:
        if not len(labelled.used):
            return labelled
        own = self._settled()
        if labelled is self.rows:
            return own
        return replace(labelled, inputs=inputs_under(self.trained(self.featurizer), labelled))

    def weights(self) -> Tensors:
        self._settled()
        return self.network.tensors() | self.block.tuning()

    def assign(self, weights: Tensors) -> None:
        """The head follows from the adapters, so only they are read."""
        self.adapters.update({name: weights[TUNING + name] for name in self.adapters})
        self.embedded = None

    def trained(self, featurizer: Featurizer) -> Featurizer:
        self._settled()
        return featurizer.having(self.block)

    def finish(self) -> None:
        self._settled()
        self.head.finish()

    def _settled(self) -> Labelled:
        """Bring the block and the head up to the adapters. Returns the rows under them."""
        if self.embedded is None:
            encoder = replace(self.frozen.encoder, adapters=dict(self.adapters))
            values, _ = embed_rows(encoder, self.rows.texts(), self.settings.device, cached=False)
            scaling = fit_even_scaling(values, self.length)
            names = embed_names(encoder, self.task.meanings, cached=False)
            self.block = Embeddings(
                encoder, scaling, None if names is None else names * scaling.factor
            )
            dense = self.rows.inputs.dense.copy()
            dense[self.rows.used, self.span] = scaling.apply(values)
            self.embedded = replace(self.rows, inputs=self.rows.inputs._replace(dense=dense))
            self.head.refit(self.embedded, self.featurizer.having(self.block))
        return self.embedded


def new_adapters(transformer: Transformer, seed: int) -> Tensors:
    """For every matrix of every layer. They start by changing nothing."""
    random, adapters = np.random.default_rng([seed, 2]), {}
    for name, values in sorted(transformer.tensors.items()):
        if name.endswith(".weight") and values.ndim == 2:
            part, (outputs, inputs) = name.removesuffix(".weight"), values.shape
            adapters[f"{part}.in"] = (
                random.standard_normal((inputs, RANK), np.float32) / inputs**0.5
            )
            adapters[f"{part}.out"] = np.zeros((RANK, outputs), np.float32)
    return adapters
