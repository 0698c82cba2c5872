"""Likely wrong labels: the training rows that models which never saw them dispute the most."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from newsdesk import limits
from newsdesk.evaluation.audit.probe import Probe
from newsdesk.features.inputs import dense_inputs
from newsdesk.features.products import multiply, sum_by_class
from newsdesk.model.decision import Decision
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Predicted, Task
from newsdesk.training.bayes import log_likelihoods
from newsdesk.training.examples import Labelled
from newsdesk.training.learner import Learner

ROW_BUDGET, MOST_DEALS = 25_000, 4  # a small corpus is dealt into folds more often
GENTLE = 0.4  # times the usual rate, so that wrong labels are not learnt by heart
ROWS_PER_WEIGHT = 50
_RECALIBRATION = Training(init="zeros", lr=0.05, schedule="linear", epochs=10)


@dataclass(frozen=True)
class Suspects:
    rows: np.ndarray  # the disputed training rows, the most doubtful first
    predicted: Predicted  # for all rows, out of fold


def find_suspects(probe: Probe, groups: np.ndarray, folds: int) -> Suspects:
    task, targets, known = probe.task, probe.data.targets, probe.data.inputs.known
    names, groups = np.unique(groups, return_inverse=True)
    if len(names) < 2:
        return Suspects(np.zeros(0, int), probe.train().apply(probe.data.inputs))
    random = np.random.default_rng(0)
    count = probe.repeats(ROW_BUDGET, MOST_DEALS)
    deals = [random.permutation(len(names))[groups] % folds for _ in range(count)]
    gentle = replace(probe, settings=replace(probe.settings, lr=GENTLE * probe.settings.lr))
    scores = gentle.out_of_fold(deals)
    blocks = -(-scores.size // limits.TRAIN_SCORES)

    if "bayes" in task.opinions and probe.featurizer.sparse_width and not probe.is_mixed:
        # Naive Bayes weighs each row alike, and so makes other mistakes than a margin does.
        # A mixed head has it among its experts.
        opinions = scores, _naive_bayes(probe, deals[0])
        scores, decision = (
            np.mean([_recalibrated(task, each, targets) for each in opinions], axis=0),
            Decision(),
        )
    else:
        sample = scores[::blocks], known[::blocks], targets[::blocks]
        decision = Decision().tuned(task, *sample).calibrated(task, *sample)

    def judged(at: int) -> tuple[np.ndarray, ...]:
        predicted = decision.apply(task, scores[at::blocks], known[at::blocks])
        doubts = task.doubts(predicted, targets[at::blocks])
        return *doubts, *predicted._replace(outputs=predicted.outputs.astype(np.float32))

    doubt, disputed, *answers = _interleaved(judged, blocks, len(targets))
    order = np.argsort(-doubt, kind="stable")
    return Suspects(order[(disputed & known)[order]], Predicted(*answers))


def _interleaved(
    work: Callable[[int], tuple[np.ndarray, ...]], blocks: int, rows: int
) -> list[np.ndarray]:
    """`work(at)` gives arrays for the rows `at::blocks`. One block at a time bounds the memory."""
    whole: list[np.ndarray] = []
    for at in range(blocks):
        found = work(at)
        whole = whole or [np.empty((rows, *each.shape[1:]), each.dtype) for each in found]
        for array, each in zip(whole, found, strict=True):
            array[at::blocks] = each
    return whole


def _naive_bayes(probe: Probe, folds: np.ndarray) -> np.ndarray:
    """`(rows, classes)` out-of-fold log likelihoods."""
    sparse, labels = probe.data.inputs.sparse, probe.data.targets[:, 0].astype(np.int64)
    shape = probe.featurizer.sparse_width, len(probe.task.outputs)
    total = sum_by_class(sparse, np.arange(len(labels)), labels, shape)
    scores = np.empty((len(labels), shape[1]), np.float32)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        counts = np.maximum(total - sum_by_class(sparse, rows, labels, shape), 0)
        scores[rows] = multiply(sparse, log_likelihoods(counts), rows)
    return scores


def _recalibrated(task: Task, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Logits. With enough rows they allow for classes that are often confused in good faith."""
    if len(scores) < ROWS_PER_WEIGHT * scores.shape[1] ** 2:
        return scores / task.temperature(scores, targets)
    inputs = dense_inputs(scores / max(float(scores.std()), 1e-12))
    learner = Learner(task, Labelled(inputs, targets), 0, _RECALIBRATION)
    for _ in range(_RECALIBRATION.epochs):
        learner.step()
    return learner.network.scores(inputs)
