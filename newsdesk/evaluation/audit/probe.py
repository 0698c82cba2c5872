"""The audit's own model. It is quick, and reads embeddings if the project has an encoder."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from newsdesk.cells import Columns, Table
from newsdesk.corpus.parts import Part
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import Embedded
from newsdesk.features.featurizer import Featurizer, fit_featurizer
from newsdesk.model.model import Model
from newsdesk.settings.recommended import (
    column_training,
    encoder_training,
    feature_set,
    ngram_training,
)
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Predicted, Task
from newsdesk.training.data import Data
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit

THREADS = 2
MIXED_COST = 4


@dataclass(frozen=True)
class Probe:
    task: Task
    featurizer: Featurizer
    data: Labelled
    settings: Training

    def train(self, rows: np.ndarray | None = None) -> Model:
        data = Data(self.task, self.featurizer, replace(self.data, rows=rows))
        return fit(data, self.settings).model

    def answers(self, rows: np.ndarray | None, valid: Labelled, asked: Labelled) -> Predicted:
        """By a model of those `rows`, with any thresholds from `valid`, which may be `asked`."""
        model, task = self.train(rows), self.task

        def scored(held: Labelled) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            used = held.used
            return model.scores(held.inputs, used), held.inputs.known[used], held.targets[used]

        scores, known, targets = scored(valid)
        decision = model.decision.tuned(task, scores, known, targets)
        if asked is not valid:
            return decision.apply(task, *scored(asked)[:2])
        return decision.apply(task, scores, known, decision.crossed(task, scores, known, targets))

    def repeats(self, budget: int, most: int) -> int:
        """How often a job can be done for the price of training n-grams on `budget` rows."""
        cost = len(self.data.targets) * (MIXED_COST if self.is_mixed else 1)
        return int(np.clip(budget // cost, 1, most))

    @property
    def is_mixed(self) -> bool:
        return self.settings.head == "mixed"

    def out_of_fold(self, deals: list[np.ndarray]) -> np.ndarray:
        """Each row's mean scores from models trained on the other folds of each deal."""
        folds = [np.flatnonzero(deal == fold) for deal in deals for fold in np.unique(deal)]

        def held_out(rows: np.ndarray) -> np.ndarray:
            others = np.delete(np.arange(len(self.data.targets)), rows)
            return self.train(others).scores(self.data.inputs, rows)

        if self.is_mixed:  # one set of weights serves all folds
            from newsdesk.training.head.mixed import MixedLearner

            learner = MixedLearner(self.task, self.data, self.featurizer, self.settings)
            found = learner.out_of_fold(folds)
        else:
            with ThreadPoolExecutor(THREADS) as pool:
                found = list(pool.map(held_out, folds))
        scores = np.zeros((len(self.data.targets), found[0].shape[1]), np.float32)
        for rows, each in zip(folds, found, strict=True):
            scores[rows] += each
        return np.divide(scores, len(deals), out=scores)


def new_probe(
    table: Table, rows: Part, task: Task, columns: Columns, embedded: Embedded | None = None
) -> Probe:
    """`table` and `rows` are the train part."""
    measured = len(columns.numeric + columns.categorical)
    features = feature_set(columns, bool(embedded))
    documents, context = Documents(table, columns), Context(len(task.outputs))
    settings = ngram_training(type(task)) if columns.text else column_training(type(task), measured)
    if embedded:
        documents = replace(documents, embeddings=embedded.parts["train"])
        context = replace(context, encoder=embedded.encoder, names=embedded.names)
        settings = encoder_training(type(task))
    featurizer, inputs = fit_featurizer(documents, features.blocks, context)
    # That loss takes bounded steps, so no outlier can make the audit diverge.
    loss = task.text_recipe["loss"]
    settings = replace(settings, loss=loss, epochs=4 if columns.text else 20, calibrate=False)
    return Probe(task, featurizer, Labelled(inputs, rows.targets, groups=rows.groups), settings)
