"""Likely wrong labels: the training rows that models which never saw them dispute the most."""

from dataclasses import dataclass, replace

import numpy as np

from newsdesk.evaluation.audit.probe import Probe
from newsdesk.features.inputs import dense_inputs
from newsdesk.features.products import multiply, sum_by_class
from newsdesk.model.outputs import decide, fit_temperature, interpret, softmax
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.examples import Labelled, prepare
from newsdesk.training.loop import train
from newsdesk.training.start import initial_network

ROW_BUDGET, MOST_DEALS = 25_000, 4  # a small corpus is dealt into folds more often
GENTLE = 0.4  # times the usual rate, so that wrong labels are not learnt by heart
SMOOTHING = 0.002
ROWS_PER_WEIGHT = 50
USUAL_MISSES = 3  # a number is disputed past this many times the typical error
_RECALIBRATION = Training(init="zeros", lr=0.05, schedule="linear", epochs=10)


@dataclass(frozen=True)
class Suspects:
    rows: np.ndarray  # the disputed training rows, the most doubtful first
    outputs: np.ndarray  # (all rows, outputs) out-of-fold probabilities or numbers


def find_suspects(probe: Probe, groups: np.ndarray, folds: int) -> Suspects:
    task, targets, known = probe.task, probe.data.targets, probe.data.inputs.known
    names, groups = np.unique(groups, return_inverse=True)
    if len(names) < 2:
        return Suspects(np.zeros(0, int), np.tile(task.prior, (len(targets), 1)))
    random = np.random.default_rng(0)
    count = int(np.clip(ROW_BUDGET // len(targets), 1, MOST_DEALS))
    deals = [random.permutation(len(names))[groups] % folds for _ in range(count)]
    gentle = replace(probe, settings=replace(probe.settings, lr=GENTLE * probe.settings.lr))
    scores = np.mean([gentle.out_of_fold(deal) for deal in deals], axis=0)

    if task.kind != "classification":
        outputs = interpret(task, scores, fit_temperature(task, scores, targets), known)
    else:
        # Naive Bayes weighs each row alike, and so makes other mistakes than a margin does.
        opinions = [scores, _naive_bayes(probe, deals[0])] if probe.featurizer.ngrams else [scores]
        outputs = softmax(
            np.mean([_recalibrated(task, each, targets) for each in opinions], axis=0)
        )

    if task.kind == "regression":
        misses = np.abs(outputs - targets)
        doubt = (misses / np.maximum(np.sqrt(np.mean(misses**2, axis=0)), 1e-12)).max(axis=1)
        disputed = doubt > USUAL_MISSES
    else:
        given = (
            np.take_along_axis(outputs, targets.astype(int), 1)
            if task.classes
            else 1 - np.abs(outputs - targets)
        )
        doubt, disputed = -given.min(axis=1), (decide(task, outputs) != targets).any(axis=1)
    order = np.argsort(-doubt, kind="stable")
    return Suspects(order[(disputed & known)[order]], outputs)


def _naive_bayes(probe: Probe, folds: np.ndarray) -> np.ndarray:
    """`(rows, classes)` out-of-fold log likelihoods."""
    sparse, labels = probe.data.inputs.sparse, probe.data.targets[:, 0].astype(np.int64)
    shape = probe.featurizer.sparse_width, len(probe.task.classes)
    total = sum_by_class(sparse, np.arange(len(labels)), labels, shape)
    scores = np.empty((len(labels), shape[1]), np.float32)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        counts = np.maximum(total - sum_by_class(sparse, rows, labels, shape), 0)
        mass = counts.sum(axis=0) + 1e-6
        scores[rows] = multiply(sparse, np.log(counts / mass + SMOOTHING / mass.mean()), rows)
    return scores - scores.mean(axis=1, keepdims=True)


def _recalibrated(task: Task, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Logits. With enough rows they allow for classes that are often confused in good faith."""
    if len(scores) < ROWS_PER_WEIGHT * scores.shape[1] ** 2:
        return scores / fit_temperature(task, scores, targets)
    inputs = dense_inputs(scores / max(float(scores.std()), 1e-12))
    examples = prepare(Labelled(inputs, targets), task, _RECALIBRATION)
    network = initial_network(task, 0, scores.shape[1], _RECALIBRATION)
    train(
        network,
        examples,
        examples._replace(rows=examples.rows[:0]),
        _RECALIBRATION,
        "cross_entropy",
    )
    return network.scores(inputs)
