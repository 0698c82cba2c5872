"""Likely wrong labels: the training rows that models which never saw them dispute the most."""

from dataclasses import dataclass

import numpy as np

from newsdesk.corpus.task import Task
from newsdesk.evaluation.audit.probe import Probe
from newsdesk.model.outputs import fit_temperature, interpret

ROW_BUDGET, MOST_ROUNDS = 100_000, 4  # small corpora are dealt into folds more often


@dataclass(frozen=True)
class Suspects:
    rows: np.ndarray  # the disputed training rows, the most doubtful first
    doubt: np.ndarray  # (all rows,) how far the best other answer leads the label
    outputs: np.ndarray  # (all rows, outputs) out-of-fold probabilities or numbers


def find_suspects(probe: Probe, groups: np.ndarray, folds: int) -> Suspects:
    """Each round leaves out the rows that the last one disputed, so they teach nothing wrong."""
    task, targets, known = probe.task, probe.data.targets, probe.data.inputs.known
    names, groups = np.unique(groups, return_inverse=True)
    if len(names) < 2:
        return Suspects(
            np.zeros(0, int), np.zeros(len(targets)), np.zeros((len(targets), len(task.outputs)))
        )
    random = np.random.default_rng(0)
    trusted, total = np.ones(len(targets), bool), np.float32(0)
    for done in range(1, 1 + int(np.clip(ROW_BUDGET // len(targets), 1, MOST_ROUNDS))):
        total = total + probe.out_of_fold(random.permutation(len(names))[groups] % folds, trusted)
        scores = np.asarray(total / done)
        outputs = interpret(task, scores, fit_temperature(task, scores, targets), known)
        doubt = np.where(known, _doubt(task, outputs, targets), 0)
        trusted = doubt <= 0.25
    order = np.argsort(-doubt, kind="stable")
    return Suspects(order[doubt[order] > 0], doubt, outputs)


def _doubt(task: Task, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Above 0 where the model disputes the label. For numbers, that is a miss of 3 typical ones."""
    if task.kind == "regression":
        misses = np.abs(outputs - targets)
        typical = np.maximum(np.sqrt(np.mean(misses**2, axis=0)), 1e-12)
        return (misses / typical).max(axis=1) - 3
    if task.kind == "multilabel":
        return (2 * np.abs(outputs - targets) - 1).max(axis=1)
    given = np.take_along_axis(outputs, targets.astype(int), axis=1)[:, 0]
    return (outputs.max(axis=1) - given) / (outputs.max(axis=1) + given)
