from dataclasses import replace

import numpy as np
import pytest

from newsdesk.corpus.parts import Part, Pool, Targets
from newsdesk.features.block import Context
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.settings.recommended import feature_set, ngram_training
from newsdesk.training.data import featurized
from newsdesk.training.fit import fit
from newsdesk.training.teaching import teach
from tests.topics import task_of, topic_rows

LABELLED, POOL, UNSEEN = 40, 1500, 1000


def lessons_of(kind, change=lambda targets: targets):
    rows, labels = topic_rows(LABELLED + POOL + UNSEEN, words=0.35, meaning=1)
    own = np.arange(LABELLED)
    task, answers = task_of(kind, labels, own)
    part = Part(change(answers[own]), own, own)
    targets = Targets(task, {"train": part, "valid": part}, own // 8)
    train, pool = rows.take(own), rows.take(LABELLED + np.arange(POOL))
    context = Context(len(task.outputs), encoder=Encoder())
    in_first_fold = (np.arange(POOL) < 100).astype(int)
    lessons = teach(train, targets, Pool(pool.table, in_first_fold), pool.embeddings, context)
    return {"train": train, "pool": pool}, targets, context, lessons, (rows.table, answers)


@pytest.mark.parametrize("kind", ["classification", "multilabel", "regression"])
def test_a_student_beats_n_grams(kind):
    rows, targets, context, lessons, (table, answers) = lessons_of(kind)
    rows = {name: replace(each, embeddings=None) for name, each in rows.items()}
    task, blocks = targets.task, feature_set(rows["train"].reads, False).blocks
    plain, student = (
        fit(
            featurized(rows, targets, blocks, context, lessons=each), ngram_training(type(task))
        ).model
        for each in ((), lessons)
    )
    errors = [
        task.errors(each.decisions(table.columns), answers)[-UNSEEN:].mean()
        for each in (student, plain)
    ]
    assert errors[0] < 0.9 * errors[1]


def test_a_folds_lesson_owes_nothing_to_its_labels_or_its_groups():
    def wrong_in_first_fold(targets):
        return np.vstack([(targets[:8] + 1) % 4, targets[8:]])

    (whole, first, second, *_), (other_whole, other_first, *_) = (
        lessons_of("classification", *change)[3] for change in ((), (wrong_in_first_fold,))
    )
    assert np.array_equal(first.weights, other_first.weights)
    assert not np.array_equal(whole.weights, other_whole.weights)
    assert (first.rows.min(), second.rows.min()) == (100, 0)
