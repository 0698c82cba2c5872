"""The featurize stage."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.cells import Names, concatenate
from newsdesk.corpus.parts import PARTS, load_part, load_pool, load_targets
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import Embedded
from newsdesk.features.vectors.mean import MeanVectors
from newsdesk.project.vectors import vectors_for
from newsdesk.records import load_record
from newsdesk.settings.features import FeaturePlan
from newsdesk.settings.paths import COVERAGE, EMBEDDED, LESSONS, SPLIT, TEACHER, VECTORS
from newsdesk.training.data import Lesson, featurized, labelled, save_features


def featurize(plan: FeaturePlan, folder: Path) -> str:
    """Fit on the training rows and transform all parts. Returns a line that sums it up."""
    settings, targets = plan.features, load_targets(SPLIT)
    embedded = load_record(EMBEDDED, Embedded) if settings.embeddings else None

    def documents(parts: Names) -> Documents:
        table = concatenate(load_part(SPLIT, part, plan.columns.inputs) for part in parts)
        embeddings = np.concatenate([embedded.parts[part] for part in parts]) if embedded else None
        return Documents(table, plan.columns, embeddings)

    rows = {"train": documents(targets.learnt)}
    rows |= {part: documents((part,)) for part in PARTS if part not in targets.learnt}
    vectors = (
        vectors_for(VECTORS, rows["train"].texts, settings.vectors.tokenizer)
        if settings.vectors
        else None
    )
    context = Context(len(targets.task.outputs), vectors)
    if embedded:
        context = replace(context, encoder=embedded.encoder, names=embedded.names)
    lessons: tuple[Lesson, ...] = ()
    if settings.needs == "teacher" and (pool := load_pool(TEACHER, plan.columns.inputs)):
        rows["pool"] = Documents(pool.table, plan.columns)
        lessons = load_record(LESSONS, tuple[Lesson, ...])
    data = featurized(rows, targets.as_used(), settings.blocks, context, lessons=lessons)
    featurizer = data.featurizer
    inputs = featurizer.transform(rows["test"].table, rows["test"].embeddings)
    test = labelled(rows["test"], inputs, targets.parts["test"].targets)

    summary = f"{featurizer.sparse_width + featurizer.dense_width:,} features"
    with files.atomic(folder) as scratch:
        save_features(scratch, data, test, targets.as_used())
        if mean := featurizer.find(MeanVectors):
            coverage = mean.coverage([text for each in rows.values() for text in each.texts])
            files.write_json(scratch / COVERAGE, asdict(coverage))
            summary += (
                f"; the vectors know {coverage.known_tokens / max(coverage.tokens, 1):.1%} of the "
                f"tokens, and {coverage.texts_with_no_known_word:,} texts have no known word"
            )
    return summary + "."
