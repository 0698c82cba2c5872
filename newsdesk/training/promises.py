"""A model with a threshold, from rows that come with no split."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from newsdesk.corpus.parts import Part, Targets
from newsdesk.corpus.stratify import TRAIN, VALID, grouped_split, stratified_folds, text_groups
from newsdesk.errors import NewsdeskError
from newsdesk.features.block import Context, Documents
from newsdesk.model.abstention import HeldOut, choose
from newsdesk.model.model import Model
from newsdesk.settings.decision import DecisionSettings
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.data import featurized
from newsdesk.training.fit import fit

FOLDS, HELD_OUT_ROWS = 5, 5000


def fit_abstaining(
    task: Task,
    rows: Documents,
    targets: np.ndarray,
    blocks: Mapping[str, Any],
    context: Context,
    training: Training,
    wanted: DecisionSettings,
    weights: np.ndarray | None = None,
) -> Model:
    """On out-of-fold answers for all rows, unless a tenth of them is plenty to hold out."""
    groups, everything = text_groups(rows.texts), np.arange(len(targets))
    if not groups.any():
        raise NewsdeskError("A threshold is chosen on held-out texts, and all of these are equal.")
    strata, keys = targets[:, 0].astype(int), everything.astype(np.uint64)
    places, folds = dict.fromkeys(("train", "valid"), everything), None
    if (share := HELD_OUT_ROWS / len(targets)) < 0.1:
        dealt = grouped_split(strata, groups, share, 0, training.seed)
        places = {"train": everything[dealt == TRAIN], "valid": everything[dealt == VALID]}
    else:
        folds = stratified_folds(strata, groups, FOLDS, training.seed, keys)
    parts = {name: Part(targets[at], keys[at], groups[at]) for name, at in places.items()}
    documents = {name: rows.take(at) for name, at in places.items()}
    weights = None if weights is None else weights[places["train"]]
    data = featurized(documents, Targets(task, parts, folds), blocks, context, weights)
    fitted = fit(data, training)
    held = HeldOut.of(
        task, fitted.valid, parts["valid"].targets, parts["valid"].groups, fitted.run.rows
    )
    return fitted.model.abstaining(choose(held, wanted.precision, wanted.coverage))
