"""Teaching a student: the encoder answers the pool, and its answers become training rows."""

import numpy as np

from newsdesk.corpus.parts import Pool, Targets
from newsdesk.features.block import Context, Documents
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.settings.recommended import encoder_training, feature_set
from newsdesk.training.data import Data, Lesson
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit


def teach(
    train: Documents, targets: Targets, pool: Pool, embeddings: np.ndarray, context: Context
) -> tuple[Lesson, ...]:
    """A lesson for train, and one for each fold from a teacher that never saw the fold.

    `targets` are as used, and `embeddings` are the pool's.
    """
    task, part = targets.task, targets.parts["train"]
    blocks = feature_set(train.reads, has_embeddings=True).blocks

    def lesson(kept: np.ndarray, usable: np.ndarray) -> Lesson:
        featurizer, inputs = fit_featurizer(train.take(kept), blocks, context)
        own = Labelled(inputs, part.targets[kept], groups=part.groups[kept])
        teacher = fit(Data(task, featurizer, own), encoder_training(type(task))).model
        said = teacher.apply(featurizer.transform(pool.table, embeddings), usable)
        usable, said = usable[said.known], said.take(said.known)
        weights = np.concatenate([np.ones(len(kept)), task.trust(said)], dtype=np.float32)
        return Lesson(usable, task.with_answers(own.targets, said.decided), weights)

    whole = lesson(np.arange(len(train)), np.arange(len(pool.table)))
    folds = targets.fold_rows().items()
    return whole, *(lesson(kept, pool.apart_from(fold)) for fold, (kept, _) in folds)
