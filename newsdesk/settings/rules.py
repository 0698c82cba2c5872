"""Mistakes that lie between settings. A section that failed its own check is None here."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from newsdesk.cells import folded
from newsdesk.errors import did_you_mean
from newsdesk.features.featurizer import BLOCKS
from newsdesk.settings.training import training_conflicts

if TYPE_CHECKING:
    from newsdesk.settings.params import Params

from newsdesk.settings.corpus import Corpus
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.training import Training, Variant

# A name becomes a file name and part of a DVC stage's name.
_NAME = re.compile(r"[^\x00-\x1f/\\:@*?<>|. ][^\x00-\x1f/\\:@*?<>|.]{0,99}(?<! )")
_RESERVED = ("audit", "coverage", "benchmark")


def conflicts(params: "Params") -> Iterator[str]:
    if params.corpus:
        yield from _corpus_conflicts(params.corpus)
        metrics = [metric.key for metric in params.corpus.task_type.compared]
        if params.review and params.review.metric not in (None, *metrics):
            yield f"review.metric is {params.review.metric}, but should be {' or '.join(metrics)}."
        if params.decision:
            yield from params.decision.conflicts(params.corpus.task_type, "decision.")
    if params.split and params.split.valid + params.split.test >= 1:
        yield "split.valid and split.test leave no rows to train on. Their sum must be below 1."
    yield from _bad_names("features", list(params.features), ())
    yield from _bad_names("models", list(params.models), _RESERVED)
    for name, features in params.features.items():
        if features:
            yield from _feature_conflicts(params, f"features.{name}", features)

    shared = set(training_conflicts(params.train)) if params.train else set()
    yield from (f"train.{mistake}" for mistake in sorted(shared))
    for name, variant in params.models.items():
        if variant:
            own = (each for each in training_conflicts(variant) if each not in shared)
            yield from (f"models.{name}.{mistake}" for mistake in own)
            yield from _missing(f"models.{name}.features", variant.features, params, "features")
            if read := params.features.get(variant.features):
                yield from _head_conflicts(f"models.{name}", variant, read)
            if params.corpus:
                yield from _task_conflicts(params.corpus, f"models.{name}", variant)

    if params.benchmark:
        yield from _missing("benchmark.features", params.benchmark.features, params, "features")
        for name in params.benchmark.models:
            yield from _missing("benchmark.models", name, params, "models")
    for name in params.sweep:
        yield from _missing("sweep", name, params, "models")


def _corpus_conflicts(corpus: Corpus) -> Iterator[str]:
    if not corpus.inputs:
        yield "corpus names no input. Set corpus.text, corpus.numeric or corpus.categorical."
    names = [name.strip().casefold() for name in corpus.inputs + corpus.label]
    for name in dict.fromkeys(name for name in names if names.count(name) > 1):
        yield f'corpus names the column "{name}" twice. A column is one input, or a label.'
    for name in {folded(name) for name in corpus.id} & set(map(folded, corpus.label)):
        yield f'corpus.id names the label "{name}", so a correction would make a new row.'
    yield from corpus.task_type.conflicts(corpus.labelling)


def _feature_conflicts(params: "Params", name: str, features: FeatureSet) -> Iterator[str]:
    if not features.kinds:
        kinds = ", ".join(each.kind for each in BLOCKS)
        yield f"{name} is empty. Add one of {kinds}, as in `ngrams: {{}}`."
    needs, *others = [each.needs for each in features.kinds if each.needs != "split"] or ["split"]
    if others:
        yield f"{name} has both {needs} and {others[0]}. A feature set can take one of them."
    elif features.needs == "teacher" and needs == "split":
        if params.encoder and not params.encoder.source:
            yield f"{name} needs a teacher, but encoder.source is not set."
    elif features.needs != needs:
        yield f"{name}.needs is {features.needs}, but should be {needs}."
    if features.vectors and params.vectors and not params.vectors.source:
        yield f"{name} uses vectors, but vectors.source is not set."
    if features.embeddings and params.encoder and not params.encoder.source:
        yield f"{name} uses embeddings, but encoder.source is not set."
    if corpus := params.corpus:
        if features.reads_text and not corpus.text:
            yield f"{name} reads text, but corpus.text is not set."
        if features.reads_columns and not corpus.numeric + corpus.categorical:
            yield f"{name} reads columns, but corpus.numeric and corpus.categorical are not set."


def _head_conflicts(name: str, variant: Variant, features: FeatureSet) -> Iterator[str]:
    needed = {"plain": (), "cascade": ("ngrams", "embeddings")}.get(variant.head, ("embeddings",))
    if missing := [kind for kind in needed if kind not in features.blocks]:
        yield (
            f"{name}.head is {variant.head}, but features.{variant.features} has no "
            f"{' and no '.join(missing)}. Choose another feature set, or another head."
        )


def _task_conflicts(corpus: Corpus, name: str, training: Training) -> Iterator[str]:
    losses = corpus.task_type.losses
    if training.loss and training.loss not in losses:
        yield f"{name}.loss is {training.loss}, but {corpus.task} takes {' or '.join(losses)}."
    if training.head == "cascade" and not corpus.task_type.has_confidence:
        yield f"{name}.head is cascade, but {corpus.task} has no confidence to go by. Use mixed."
    for key in corpus.task_type.refused():
        if getattr(training, key) != getattr(Training, key):
            yield f"{name}.{key} does nothing for {corpus.task}. Leave it out."


def _bad_names(section: str, names: list[str], reserved: tuple[str, ...]) -> Iterator[str]:
    if not names:
        yield f"{section} is empty. It needs at least one entry."
    folded = [name.casefold() for name in names]
    for name in names:
        if not _NAME.fullmatch(name):
            yield (
                f"{section}: {name!r} cannot be a name. Use up to 100 characters, with none of "
                r". / \ : @ * ? < > | and no space at either end."
            )
        elif name.casefold() in reserved:
            yield f"{section}.{name} has the name of a stage's own files. Choose another."
        elif folded.count(name.casefold()) > 1:
            yield f"{section}.{name} differs from another name only in case. Choose another."


def _missing(setting: str, name: str, params: "Params", section: str) -> Iterator[str]:
    known = getattr(params, section)
    if name not in known:
        hint = did_you_mean(name, known) or f" It has: {', '.join(known)}."
        yield f"{setting} names {name}, which is not under {section}.{hint}"
