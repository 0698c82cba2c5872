"""Whether the promises of `decision` hold on Banking77, and which foreign texts are handed off."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from benchmarks import corpora
from benchmarks.measure import table
from benchmarks.projects import scratch
from newsdesk.cells import Columns, Table, concatenate
from newsdesk.corpus.split import split_corpus
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import EmbeddingSettings
from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.inputs import Inputs
from newsdesk.features.names import embed_names
from newsdesk.features.ngrams import NgramSettings
from newsdesk.model.abstention import HeldOut, choose
from newsdesk.model.model import Model
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.recommended import EMBEDDING_LENGTH, encoder_training, ngram_training
from newsdesk.settings.splitting import Split
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.task import Predicted
from newsdesk.training.data import featurized
from newsdesk.training.fit import fit

PRECISION, COVERAGE, SPLITS, DRAWS, LEFT_OUT = 0.95, 0.97, range(20), range(5), 10
ENCODER = Encoder(ENGLISH.hub, ENGLISH.revision)
CORPUS = Corpus(("text",), source="", label=("label",), task="classification")


@dataclass(frozen=True)
class Trained:
    model: Model
    held: HeldOut
    valid: list[str]
    test: Table

    def inputs(self, texts: list[str]) -> Inputs:
        rows = _documents(Table({"text": texts}))
        return self.model.featurizer.transform(rows.table, rows.embeddings)

    def ranked(self, texts: list[str], by: str) -> Predicted:
        """With one factor of sureness in its place, or both."""
        inputs = self.inputs(texts)
        model = self.model if by == "both" else replace(self.model, familiarity=None)
        predicted = model.apply(inputs)
        if by == "distance":
            return predicted._replace(sureness=self.model.familiar(inputs))
        return predicted


def run() -> str:
    return f"{_precision()}\n\n{_foreign()}"


def _precision() -> str:
    texts, rows = corpora.banking(), []
    whole = replace(texts, train=texts.train + texts.test, labels=texts.labels + texts.truth)
    for variant in "ngrams", "encoder":
        found = []
        for seed in SPLITS:
            trained = _train(variant, whole, Split(seed=seed))
            predicted = trained.model.apply(trained.inputs(trained.test["text"]))
            answered = choose(trained.held, PRECISION, None).answers(predicted)
            right = trained.model.task.labels(predicted.decided)[:, 0] == trained.test["label"]
            found.append((right.mean(), right[answered].mean(), answered.mean()))
        accuracy, precision, coverage = np.array(found).T
        kept = f"{(precision >= PRECISION).sum()} of {len(SPLITS)}"
        figures = (f"{each:.3f}" for each in (accuracy.mean(), precision.mean(), precision.min()))
        rows.append([f"`{variant}`", *figures, kept, f"{coverage.mean():.1%}"])
    header = ["Accuracy", "Test precision", "The lowest", f"Splits at {PRECISION}", "Answered"]
    return table([f"`precision: {PRECISION}`", *header], rows)


def _foreign() -> str:
    texts, shares = corpora.banking(), defaultdict(list)
    others = {"Banking77": texts.test, "News": corpora.news().test, "SMS": corpora.sms().test}
    ways = {"ngrams": ["confidence"], "encoder": ["confidence", "distance", "both"]}
    for seed in DRAWS:
        gone = set(np.random.default_rng(seed).permutation(sorted(set(texts.labels)))[:LEFT_OUT])
        kept = [at for at, label in enumerate(texts.labels) if label not in gone]
        fewer = replace(
            texts, train=[texts.train[at] for at in kept], labels=[texts.labels[at] for at in kept]
        )
        new = [text for text, label in zip(texts.test, texts.truth, strict=True) if label in gone]
        for variant in ways:
            for known, foreign in (texts, others), (fewer, {"Ten new intents": new}):
                trained = _train(variant, known, Split(0.125, 0, seed))
                for by in ways[variant]:
                    held = trained.held._replace(predicted=trained.ranked(trained.valid, by))
                    abstention = choose(held, None, COVERAGE)
                    for name, each in foreign.items():
                        answered = abstention.answers(trained.ranked(each, by))
                        shares[variant, by, name].append(1 - answered.mean())
    names = list(dict.fromkeys(name for *_, name in shares))
    rows = [
        [f"`{variant}`", by, *(f"{np.mean(shares[variant, by, name]):.1%}" for name in names)]
        for variant in ways
        for by in ways[variant]
    ]
    return table([f"Handed off at `coverage: {COVERAGE}`", "Ranked by", *names], rows)


def _train(variant: str, texts: corpora.Texts, settings: Split) -> Trained:
    """What the split, featurize and train stages do."""
    source = corpora.write_corpus(texts, scratch() / "banking.csv")
    split = split_corpus({"all": source}, CORPUS, settings)
    task, targets = split.targets.task, split.targets.as_used()
    blocks, training = {"ngrams": NgramSettings()}, ngram_training(Classes)
    if variant == "encoder":
        blocks["embeddings"] = EmbeddingSettings(EMBEDDING_LENGTH)
        training = encoder_training(Classes)
    learnt = concatenate(split.tables[part] for part in split.targets.learnt)
    rows = {"train": _documents(learnt), "valid": _documents(split.tables["valid"])}
    context = Context(len(task.outputs), None, ENCODER, names=embed_names(ENCODER, task.meanings))
    fitted = fit(featurized(rows, targets, blocks, context), training)
    held = HeldOut.of(
        task, fitted.valid, targets.parts["valid"].targets, targets.parts["valid"].groups
    )
    return Trained(fitted.model, held, split.tables["valid"]["text"], split.tables["test"])


def _documents(rows: Table) -> Documents:
    embeddings = np.array([_embeddings()[text.strip()] for text in rows["text"]])
    return Documents(rows, Columns(("text",)), embeddings)


@cache
def _embeddings() -> dict[str, np.ndarray]:
    banking = corpora.banking()
    texts = banking.train + banking.test + corpora.news().test + corpora.sms().test
    return dict(zip(map(str.strip, texts), ENCODER.embed(texts, cached=True), strict=True))
