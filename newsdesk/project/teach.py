"""The teach stage."""

import numpy as np

from newsdesk import files
from newsdesk.cells import concatenate
from newsdesk.corpus.parts import load_part, load_pool, load_targets, save_pool
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import Embedded
from newsdesk.messages import plural
from newsdesk.records import load_record, save_record
from newsdesk.settings.paths import EMBEDDED, LESSONS, SPLIT, TEACHER
from newsdesk.settings.sources import TeachPlan
from newsdesk.training.embedding import embed_rows
from newsdesk.training.teaching import teach


def teach_pool(plan: TeachPlan) -> str:
    """Returns a line that sums it up."""
    columns, targets = plan.columns, load_targets(SPLIT)
    if not (pool := load_pool(SPLIT, columns.inputs)):
        return "The pool is empty, so a student has only the labelled rows to learn from."
    embedded = load_record(EMBEDDED, Embedded)
    train = Documents(
        concatenate(load_part(SPLIT, part, columns.inputs) for part in targets.learnt),
        columns,
        np.concatenate([embedded.parts[part] for part in targets.learnt]),
    )
    embeddings, _ = embed_rows(embedded.encoder, columns.texts(pool.table), plan.device)
    context = Context(len(targets.task.outputs), encoder=embedded.encoder, names=embedded.names)
    lessons = teach(train, targets.as_used(), pool, embeddings, context)
    with files.atomic(TEACHER) as scratch:
        save_pool(scratch, pool)
        save_record(scratch / LESSONS.name, lessons)
    return f"The encoder answered {plural(len(lessons[0].rows), 'row')} of the pool."
