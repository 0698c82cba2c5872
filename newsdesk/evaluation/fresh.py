"""Judging a trained model on any table. Nothing is fitted."""

from dataclasses import dataclass, field, replace

import numpy as np

from newsdesk.cells import Table
from newsdesk.corpus.parts import Part
from newsdesk.corpus.stratify import text_groups
from newsdesk.errors import NewsdeskError
from newsdesk.evaluation.drift import Drift, find_drift
from newsdesk.evaluation.intervals import scores_with_intervals
from newsdesk.features.block import Documents
from newsdesk.messages import listing, plural
from newsdesk.model.model import Model
from newsdesk.tasks.labels import Labelling
from newsdesk.tasks.metrics import DIGITS, Scores, rounded


@dataclass(frozen=True)
class Evaluation:
    rows: int
    coverage: float  # the share of them that the model answers
    drift: Drift
    labelled: int = 0
    scores: Scores | None = None
    training_scores: dict[str, Scores] = field(default_factory=dict)  # by part
    breakdown: dict[str, Scores] | None = None
    notes: tuple[str, ...] = ()


def evaluate_on(model: Model, table: Table, labelling: Labelling | None) -> Evaluation:
    """`table` has the model's columns, and those of any `labelling`."""
    reads, notes = model.featurizer.reads, []
    if (is_blank := table.blank(reads.inputs).all(axis=0)).all():
        raise NewsdeskError(f"{table.name} has no row with {listing(reads.inputs)}.")
    if is_blank.any():
        notes.append(f"Left out {plural(is_blank.sum(), 'row')} with no input.")
        table = table.take(np.flatnonzero(~is_blank).tolist())
    rows, predicted = Documents(table, reads), model.run(table)
    found = Evaluation(
        len(table),
        round(float(model.decision.answers(predicted).mean()), DIGITS),
        find_drift(model, rows, predicted),
        training_scores=_training_scores(model),
        notes=tuple(notes),
    )
    if not labelling:
        return found
    table, no_label = model.task.completed(table, labelling)
    if not len(kept := np.flatnonzero(~no_label)):
        return found

    table = table.take(kept.tolist())
    task, predicted, targets = model.task.matched(table, labelling, predicted.take(kept))
    part = Part(targets, kept, text_groups(reads.texts(table)) if reads.text else kept)
    details = task.breakdown(predicted.decided, targets)
    return replace(
        found,
        labelled=len(kept),
        scores=scores_with_intervals(task, predicted, part, model.decision.abstention),
        breakdown={name: rounded(each) for name, each in details.items()},
        notes=(*notes, *task.warnings()),
    )


def _training_scores(model: Model) -> dict[str, Scores]:
    held_out = model.summary and model.summary.scores
    return model.about.get("scores") or ({"held_out": held_out} if held_out else {})
