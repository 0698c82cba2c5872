"""Test accuracy over five split seeds, beside the peers on the same rows."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks import corpora
from benchmarks.measure import table
from benchmarks.peers import CLASSIFIERS
from newsdesk.cells import concatenate
from newsdesk.corpus.split import SplitCorpus
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import EmbeddingSettings
from newsdesk.project.vectors import cached_store
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.recommended import EMBEDDING_LENGTH
from newsdesk.settings.training import Variant
from newsdesk.tasks.probabilities import calibration_error
from newsdesk.training.data import featurized
from newsdesk.training.fit import fit

SEEDS = range(5)
ON_VECTORS = " (44k vector sample)"


def run() -> str:
    random, grouped, errors = defaultdict(list), defaultdict(list), defaultdict(list)
    for seed in SEEDS:
        for found, group in (random, None), (grouped, "STORY"):
            for name, (features, variant) in _variants().items():
                probabilities, truth = _pipeline(corpora.news_split(seed, group), features, variant)
                found[name].append(np.mean(probabilities.argmax(axis=1) == truth))
                errors[name] += [] if group else [calibration_error(probabilities, truth)]
            for name in list(CLASSIFIERS)[1:]:
                found[name].append(_accuracy(name, corpora.news(seed, group)))

    rows = [
        [
            name,
            _spread(random[name]),
            _spread(grouped[name]),
            f"{np.mean(errors[name]):.3f}" if errors[name] else "",
        ]
        for name in random
    ]
    news = table(["News", "Published split", "Split by STORY", "Calibration error"], rows)
    sets: dict[str, Callable[[int], corpora.Texts]] = {
        "Banking77": corpora.banking,
        "SMS": corpora.sms,
    }
    others = [
        [
            title,
            *(_spread([_accuracy(name, texts(seed)) for seed in SEEDS]) for name in CLASSIFIERS),
        ]
        for title, texts in sets.items()
    ]
    others.insert(
        1,
        [
            "Banking77, its own test file",
            *(f"{_accuracy(name, corpora.banking()):.4f}" for name in CLASSIFIERS),
        ],
    )
    return news + "\n\n" + table(["`TextClassifier()`", *CLASSIFIERS], others)


def _variants() -> dict[str, tuple[FeatureSet, Variant]]:
    params, variants = corpora.news_params(), {}
    for name, variant in params.models.items():
        features = params.features[variant.features]
        variants[f"`{name}`" + (ON_VECTORS if features.vectors else "")] = features, variant
    features, variant = variants["`ngrams`"]
    variants["`encoder` (e5-small-v2)"] = (
        replace(features, embeddings=EmbeddingSettings(EMBEDDING_LENGTH)),
        replace(variant, head="mixed"),
    )
    return variants


def _pipeline(
    split: SplitCorpus, features: FeatureSet, variant: Variant
) -> tuple[np.ndarray, np.ndarray]:
    """What the featurize, train and evaluate stages do: test probabilities, and the truth."""
    columns = features.reads(corpora.news_params().corpus)

    context = Context(4, cached_store(corpora.sample_vectors()))
    if embedded := corpora.embedded(split) if features.embeddings else None:
        context = replace(context, encoder=embedded.encoder, names=embedded.names)

    def documents(*parts: str) -> Documents:
        values = np.concatenate([embedded.parts[part] for part in parts]) if embedded else None
        return Documents(concatenate(split.tables[part] for part in parts), columns, values)

    rows = {part: documents(part) for part in split.tables}
    rows["train"] = documents(*split.targets.learnt)
    model = fit(featurized(rows, split.targets.as_used(), features.blocks, context), variant).model
    test = model.featurizer.transform(rows["test"].table, rows["test"].embeddings)
    return model.apply(test).outputs, split.targets.parts["test"].targets[:, 0]


def _accuracy(name: str, texts: corpora.Texts) -> float:
    predicted = CLASSIFIERS[name]().fit(texts.train, texts.labels).predict(texts.test)
    return float(np.mean(np.array(predicted) == np.array(texts.truth)))


def _spread(values: list[float]) -> str:
    return f"{np.mean(values):.4f} ± {np.std(values, ddof=1):.4f}"
