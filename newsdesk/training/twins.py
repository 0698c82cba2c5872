"""A model from rows that come with no split. Its Decision is that of twins which hold some out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from newsdesk.corpus.stratify import TRAIN, VALID, grouped_split, stratified_folds
from newsdesk.features.inputs import Inputs
from newsdesk.features.ngrams import Ngrams
from newsdesk.model.decision import Decision
from newsdesk.model.model import Model
from newsdesk.model.summary import Summary, summarize
from newsdesk.settings.training import Training
from newsdesk.training.data import Data
from newsdesk.training.fit import fit

HELD_SHARE, ENOUGH_ROWS, FOLDS = 0.1, 5000, 5
MOST_TUNED_ROWS = 2000  # a tuned twin takes as long for each row as the model, so it gets a sample


def fit_unsplit(data: Data, groups: np.ndarray, training: Training) -> Model:
    needs_decision = (training.calibrate or data.task.has_thresholds) and groups.any()
    if not needs_decision or training.head in ("mixed", "cascade"):  # which has folds of its own
        return fit(data, training).model
    share = min(HELD_SHARE, ENOUGH_ROWS / len(groups))
    if training.head == "tuned":
        sample = min(1, MOST_TUNED_ROWS / len(groups))
        if sample < 1 and data.task.has_thresholds:  # a smaller twin's would not suit the model
            return _holding_out(data, groups, share, 0, training)
        twin = _holding_out(data, groups, sample / FOLDS, 1 - sample, training)
        return _deciding(fit(data, training).model, twin.decision, twin.summary)

    def by_twins() -> tuple[Decision, Summary | None]:
        if data.task.has_thresholds:
            return _out_of_fold(data, groups, training)
        twin = _holding_out(data, groups, share, 0, training)
        return twin.decision, twin.summary

    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(by_twins)
        return _deciding(fit(data, training).model, *found.result())


def _deciding(model: Model, decision: Decision, summary: Summary | None) -> Model:
    return replace(model, decision=replace(decision, lifts=model.decision.lifts), summary=summary)


def _holding_out(
    data: Data, groups: np.ndarray, share: float, unused: float, training: Training
) -> Model:
    rows = data.train
    parts = grouped_split(rows.targets[:, 0].astype(int), groups, share, unused, training.seed)
    kept, held = (replace(rows, rows=np.flatnonzero(parts == at)) for at in (TRAIN, VALID))
    held = replace(held, inputs=_as_new(data, kept.used))
    return fit(replace(data, train=kept, holdout=held), training).model


def _as_new(data: Data, kept: np.ndarray) -> Inputs:
    """Words that only the held rows have would dilute their scores, and so skew their answers."""
    inputs, ngrams = data.train.inputs, data.featurizer.find(Ngrams)
    return inputs._replace(sparse=ngrams.as_if_fitted_on(inputs.sparse, kept)) if ngrams else inputs


def _out_of_fold(data: Data, groups: np.ndarray, training: Training) -> tuple[Decision, Summary]:
    """Thresholds need more rows than a temperature, so small data gets a twin for each fold."""
    task, rows = data.task, data.train

    def answered(held: np.ndarray) -> np.ndarray:
        kept = np.setdiff1d(rows.used, held)
        twin = fit(replace(data, train=replace(rows, rows=kept)), training).model
        return twin.scores(_as_new(data, kept), held)

    count, keys = max(FOLDS, len(groups) // ENOUGH_ROWS), rows.used.astype(np.uint64)
    dealt = stratified_folds(rows.targets[:, 0].astype(int), groups, count, training.seed, keys)
    needed = np.unique(dealt)[: -(-ENOUGH_ROWS * count // len(groups))]
    folds = [np.flatnonzero(dealt == fold) for fold in needed]
    scores, held = np.concatenate(list(map(answered, folds))), np.concatenate(folds)
    answers = scores, rows.inputs.known[held], rows.targets[held]
    decision = Decision().tuned(task, *answers)
    decision = decision.calibrated(task, *answers) if training.calibrate else decision
    predicted = decision.apply(task, *answers[:2])
    return decision, summarize(task, predicted, answers[2], groups[held], data.lexicon)
