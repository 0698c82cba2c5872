"""The experts of one set of rows. Some learn epoch by epoch, and the others have a closed form."""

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
JOINT_SCALE = 0.4  # of the embedding, where it would otherwise drown the n-grams beside it
CONSTANTS = 2  # the last experts: the prior's scores, and ones


class Experts:
    def __init__(
        self, task: Task, rows: Labelled, featurizer: Featurizer, settings: Training, joint: bool
    ) -> None:
        """One learner sees no embedding, one no n-grams, and a `joint` one both."""
        inputs, span = rows.inputs, featurizer.span(Embeddings)
        ones = np.ones(featurizer.dense_width, np.float32)
        others, shortened = np.delete(np.arange(len(ones)), span), ones.copy()
        shortened[span] = JOINT_SCALE
        # For each learner: its n-grams, its dense inputs, and the factor on each of those.
        self.views: list[tuple[int, np.ndarray | slice, np.ndarray]] = [
            (featurizer.sparse_width, others, ones[others]),
            (0, slice(None), ones),
        ]
        if joint and featurizer.sparse_width:
            self.views.append((featurizer.sparse_width, slice(None), shortened))
        self.learners = []
        for sparse, columns, factors in self.views:
            seen = dense_inputs(inputs.dense[:, columns] * factors, inputs.known)
            seen = seen._replace(sparse=inputs.sparse) if sparse else seen
            self.learners.append(Learner(task, replace(rows, inputs=seen), sparse, settings))

        solved = _solved(
            task, self.learners[0].examples._replace(inputs=inputs), featurizer, rows.weights
        )
        if not settings.bias:
            solved = [each._replace(bias=0 * each.bias) for each in solved]
        if task.width(self.learners[0].loss) < len(task.outputs):
            solved = [each.as_one_logit() for each in solved]
        self.solved = solved

    def step(self) -> None:
        for learner in self.learners:
            learner.step()

    def finish(self) -> None:
        for learner in self.learners:
            learner.finish()

    def layers(self) -> list[Linear]:
        found = []
        for learner, (sparse, columns, factors) in zip(self.learners, self.views, strict=True):
            tensors = learner.network.tensors()
            table = tensors["sparse"] if sparse else None
            found.append(Linear(tensors["bias0"], tensors["weight0"] * factors, columns, table))
        return found + self.solved


def _solved(
    task: Task, examples: Examples, featurizer: Featurizer, weights: np.ndarray | None
) -> list[Linear]:
    inputs, targets, _, rows = examples
    span, indicators = featurizer.span(Embeddings), task.indicators(targets[rows])
    values, zeros = inputs.dense[rows, span], np.zeros(len(task.outputs), np.float32)
    center = values.mean(axis=0)
    values -= center
    block = featurizer.find(Embeddings)
    if weights is not None:
        indicators = indicators * weights[rows, None]
    directions = discriminants(values, indicators, block.names if block else None)
    found = [Linear(-each @ center, each, span) for each in directions]
    if "bayes" in task.opinions and featurizer.sparse_width:
        shape = featurizer.sparse_width, len(zeros)
        counts = sum_by_class(inputs.sparse, rows, targets[:, 0].astype(np.int64), shape)
        found.append(Linear(zeros, sparse=BAYES_SCALE * log_likelihoods(counts)))
    return [*found, Linear(task.prior_scores(indicators)), Linear(zeros + 1)]
