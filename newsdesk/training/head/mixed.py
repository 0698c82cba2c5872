"""The learner of `head: mixed` and `head: cascade`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from newsdesk.corpus.stratify import stratified_folds
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.ngrams import Ngrams
from newsdesk.model.cascade import unembedded
from newsdesk.model.folder import Checkpoint
from newsdesk.model.model import Model
from newsdesk.model.network import Tensors
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.blas import one_blas_thread
from newsdesk.training.examples import Labelled
from newsdesk.training.head.experts import CONSTANTS, Experts
from newsdesk.training.head.linear import add_up
from newsdesk.training.head.mixing import fit_cascade, fit_mix, mixing_loss
from newsdesk.training.learner import Learner
from newsdesk.training.losses import mean_loss

FOLDS, THREADS = 5, 2
ENOUGH_ROWS = 7000  # to hold out. A large corpus has that many in fewer folds
CURVE_ROWS = 2000


class MixedLearner(Learner):
    """Each step trains the experts for an epoch, and leaves their weighted sum in `network`.

    The weights of that sum are fitted first, by training the experts on folds of the rows.
    """

    def __init__(
        self,
        task: Task,
        rows: Labelled,
        featurizer: Featurizer,
        settings: Training,
        joint: bool = True,
    ) -> None:
        super().__init__(task, rows, featurizer.sparse_width, settings)
        self.rows, self.featurizer = rows, featurizer
        self.new_experts = partial(Experts, task, settings=settings, joint=joint)
        inputs, targets, weights, used = self.examples
        is_cascade = settings.head == "cascade"
        self.views = [inputs, unembedded(featurizer, inputs)] if is_cascade else [inputs]

        folds = _folds(rows, used, settings.seed)
        held = np.concatenate(folds)
        with one_blas_thread(), ThreadPoolExecutor(THREADS) as pool:
            scores = np.concatenate(list(pool.map(self._by_expert, folds)), axis=2)
            final = pool.submit(self.new_experts, rows, featurizer)
            self.mix = fit_mix(self.loss, scores[0], targets[held], weights[held], CONSTANTS)
            self.experts = final.result()
        self.loss = mixing_loss(self.loss)
        mixed, *first = self._mixed(scores)
        if is_cascade:
            self.cascade, mixed = fit_cascade(task, first[0], mixed, targets[held])
        self.held_out = held, mixed

    def out_of_fold(self, folds: list[np.ndarray]) -> list[np.ndarray]:
        """The mix's scores for each of these sets of rows, from experts that did not see it."""
        with one_blas_thread(), ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(lambda held: self._mixed(self._by_expert(held))[0], folds))

    def step(self) -> float:
        """Returns the loss of the sum after the epoch, on evenly spaced rows."""
        self.experts.step()
        self.epoch += 1
        add_up(self.experts.layers(), self.mix, self.network)
        inputs, targets, weights, rows = self.examples
        rows = rows[:: -(-len(rows) // CURVE_ROWS)].copy()
        return mean_loss(self.loss, self.network.scores(inputs, rows), targets[rows], weights[rows])

    def refit(self, rows: Labelled, featurizer: Featurizer) -> None:
        """Train the experts from the start on other inputs for the same rows. The mix stays."""
        with one_blas_thread():
            self.experts = self.new_experts(rows, featurizer)
        for _ in range(self.settings.epochs):
            self.experts.step()
        add_up(self.experts.layers(), self.mix, self.network)

    def scores(self, labelled: Labelled, rows: np.ndarray | None = None) -> np.ndarray:
        model = Model(self.task, self.featurizer, self.network, cascade=self.cascade)
        return model.scores(labelled.inputs, rows)

    def finish(self) -> None:
        self.experts.finish()

    def checkpoint(self, history: Tensors) -> Checkpoint:
        return Checkpoint(self.epoch, self.network.tensors(), {}, {}, history)

    def resume(self, checkpoint: Checkpoint) -> None:
        """Only the sum was kept. Training the experts again costs less than the folds did."""
        while self.epoch < checkpoint.epoch:
            self.step()

    def _by_expert(self, held: np.ndarray) -> np.ndarray:
        """`(views, experts, held, outputs)`, from experts that are trained on the other rows."""
        used, sparse = self.examples.rows, self.rows.inputs.sparse
        kept = np.setdiff1d(used, held) if len(held) < len(used) else used
        experts = self.new_experts(replace(self.rows, rows=kept), self.featurizer)
        for _ in range(self.settings.epochs):
            experts.step()
        if ngrams := self.featurizer.find(Ngrams):
            sparse = ngrams.as_if_fitted_on(sparse, kept)
        views = [view._replace(sparse=sparse) for view in self.views]
        return np.array([[each.scores(view, held) for each in experts.layers()] for view in views])

    def _mixed(self, scores: np.ndarray) -> np.ndarray:
        return np.einsum("e,vero->vro", self.mix.astype(np.float32), scores)


def _folds(rows: Labelled, used: np.ndarray, seed: int) -> list[np.ndarray]:
    """The rows to hold out in turn. A group stays together, unless it is the only one."""
    groups = used if rows.groups is None else rows.groups[used]
    if groups.min() == groups.max():
        groups = used
    _, strata = np.unique(rows.targets[used], axis=0, return_inverse=True)
    dealt = stratified_folds(strata, groups, FOLDS, seed, used.astype(np.uint64))
    needed = -(-ENOUGH_ROWS * FOLDS // len(used))
    return [used[dealt == fold] for fold in np.unique(dealt)[:needed]]
