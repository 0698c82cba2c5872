"""The audit's own model. It is quick, and the same whichever variants a project has."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from newsdesk.cells import Columns, Table
from newsdesk.features.block import Context, Documents
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.featurizer import Featurizer, fit_featurizer
from newsdesk.features.ngrams import NgramSettings
from newsdesk.model.model import Model
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.recommended import column_training, ngram_training
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.data import Data
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit

THREADS = 2


@dataclass(frozen=True)
class Probe:
    task: Task
    featurizer: Featurizer
    data: Labelled
    settings: Training

    def train(self, rows: np.ndarray | None = None) -> Model:
        return fit(
            Data(self.task, self.featurizer, replace(self.data, rows=rows)), self.settings
        ).model

    def out_of_fold(self, folds: np.ndarray) -> np.ndarray:
        """Each row's scores, from a model trained on the other folds."""

        def held_out(fold: int) -> np.ndarray:
            model = self.train(np.flatnonzero(folds != fold))
            return model.network.scores(self.data.inputs, np.flatnonzero(folds == fold))

        with ThreadPoolExecutor(THREADS) as pool:
            by_fold = np.concatenate(list(pool.map(held_out, np.unique(folds))))
        scores = np.empty_like(by_fold)
        scores[np.argsort(folds, kind="stable")] = by_fold
        return scores


def new_probe(table: Table, targets: np.ndarray, task: Task, columns: Columns) -> Probe:
    measured = len(columns.numeric + columns.categorical)
    features = FeatureSet(
        "split",
        ngrams=NgramSettings() if columns.text else None,
        columns=ColumnSettings() if measured else None,
    )
    featurizer, inputs = fit_featurizer(
        Documents(table, columns), features.blocks, Context(len(task.outputs))
    )
    settings = ngram_training(type(task)) if columns.text else column_training(type(task), measured)
    # That loss takes bounded steps, so no outlier can make the audit diverge.
    loss = task.text_recipe["loss"]
    settings = replace(settings, loss=loss, epochs=4 if columns.text else 20, calibrate=False)
    return Probe(task, featurizer, Labelled(inputs, targets), settings)
