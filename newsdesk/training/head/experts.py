"""The experts of one set of rows. Two learn epoch by epoch, and the others have a closed form."""

from dataclasses import replace

import numpy as np

from newsdesk.features.embeddings import Embeddings
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import dense_inputs
from newsdesk.features.products import sum_by_class
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.bayes import log_likelihoods
from newsdesk.training.examples import Examples, Labelled
from newsdesk.training.head.discriminant import discriminants
from newsdesk.training.head.linear import Linear
from newsdesk.training.learner import Learner

BAYES_SCALE = 0.1  # n-grams are far from independent, so naive Bayes is too sure
CONSTANTS = 2  # the last experts: the prior's scores, and ones


class Experts:
    def __init__(
        self, task: Task, rows: Labelled, featurizer: Featurizer, settings: Training
    ) -> None:
        inputs, span = rows.inputs, featurizer.span(Embeddings)
        self.others = others = np.delete(np.arange(featurizer.dense_width), span)
        unembedded = inputs._replace(dense=np.ascontiguousarray(inputs.dense[:, others]))
        self.sparse = Learner(
            task, replace(rows, inputs=unembedded), featurizer.sparse_width, settings
        )
        self.dense = Learner(task, replace(rows, inputs=dense_inputs(inputs.dense)), 0, settings)

        solved = _solved(task, self.dense.examples._replace(inputs=inputs), featurizer)
        if not settings.bias:
            solved = [each._replace(bias=0 * each.bias) for each in solved]
        if task.width(self.dense.loss) < len(task.outputs):
            solved = [each.as_one_logit() for each in solved]
        self.solved = solved

    def step(self) -> None:
        self.sparse.step()
        self.dense.step()

    def finish(self) -> None:
        self.sparse.finish()
        self.dense.finish()

    def layers(self) -> list[Linear]:
        sparse, dense = self.sparse.network.tensors(), self.dense.network.tensors()
        table = sparse["sparse"] if len(sparse["sparse"]) else None
        return [
            Linear(sparse["bias0"], sparse["weight0"], self.others, table),
            Linear(dense["bias0"], dense["weight0"]),
            *self.solved,
        ]


def _solved(task: Task, examples: Examples, featurizer: Featurizer) -> list[Linear]:
    inputs, targets, _, rows = examples
    span, indicators = featurizer.span(Embeddings), task.indicators(targets[rows])
    values, zeros = inputs.dense[rows, span], np.zeros(len(task.outputs), np.float32)
    center = values.mean(axis=0)
    values -= center
    block = featurizer.find(Embeddings)
    directions = discriminants(values, indicators, block.names if block else None)
    found = [Linear(-each @ center, each, span) for each in directions]
    if "bayes" in task.opinions and featurizer.sparse_width:
        shape = featurizer.sparse_width, len(zeros)
        counts = sum_by_class(inputs.sparse, rows, targets[:, 0].astype(np.int64), shape)
        found.append(Linear(zeros, sparse=BAYES_SCALE * log_likelihoods(counts)))
    return [*found, Linear(task.prior_scores(indicators)), Linear(zeros + 1)]
