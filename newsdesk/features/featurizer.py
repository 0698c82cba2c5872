"""One feature set, fitted on the training rows: a table in, a network's inputs out."""

from dataclasses import dataclass

import numpy as np

from newsdesk.cells import Columns, Table
from newsdesk.features import tokens
from newsdesk.features.columns import ColumnFeatures, fit_columns
from newsdesk.features.embeddings import Encoder
from newsdesk.features.inputs import Inputs, Sparse, mark_spelled, no_sparse
from newsdesk.features.ngrams import Ngrams, fit_ngrams
from newsdesk.features.scaling import Scaling, fit_scaling
from newsdesk.features.vectors.mean import MeanVectors, fit_mean
from newsdesk.features.vectors.store import WordVectors
from newsdesk.settings.features import FeatureSet

MOST_WORDS = 10_000


@dataclass(frozen=True)
class Sentences:
    encoder: Encoder
    scaling: Scaling


@dataclass(frozen=True)
class Featurizer:
    """The dense inputs are `mean`, `sentences` and `columns`, side by side in that order."""

    reads: Columns
    words: np.ndarray  # common training words for `explain`, as lines of UTF-8
    ngrams: Ngrams | None = None
    mean: MeanVectors | None = None
    sentences: Sentences | None = None
    columns: ColumnFeatures | None = None

    @property
    def dense_width(self) -> int:
        sentences = len(self.sentences.scaling.center) if self.sentences else 0
        return sentences + sum(block.width for block in (self.mean, self.columns) if block)

    @property
    def sparse_width(self) -> int:
        return len(self.ngrams.keys) if self.ngrams else 0

    def common_words(self) -> list[str]:
        return self.words.tobytes().decode(errors="replace").split()

    def transform(
        self, table: Table, embeddings: np.ndarray | None = None, sparse: Sparse | None = None
    ) -> Inputs:
        """`embeddings` and `sparse` are the rows' own, where the caller already has them."""
        texts = self.reads.texts(table)
        blocks, known = [np.zeros((len(table), 0), np.float32)], np.zeros(len(table), bool)
        if self.ngrams:
            sparse = sparse or self.ngrams.transform(texts)
            mark_spelled(sparse, known)
        if self.mean:
            means, has_words = self.mean.transform(texts)
            blocks.append(means)
            known |= has_words
        if self.sentences:
            embeddings = self.sentences.encoder.embed(texts) if embeddings is None else embeddings
            blocks.append(self.sentences.scaling.apply(embeddings))
            known |= np.array([any(map(str.isalnum, text)) for text in texts], bool)
        if self.columns:
            values, has_values = self.columns.transform(table)
            blocks.append(values)
            known |= has_values
        return Inputs(np.concatenate(blocks, axis=1), sparse or no_sparse(len(table)), known)


def fit_featurizer(
    table: Table,
    columns: Columns,
    settings: FeatureSet,
    outputs: int,
    vectors: WordVectors | None = None,
    embedded: tuple[Encoder, np.ndarray] | None = None,
) -> tuple[Featurizer, Inputs]:
    """The featurizer of these training rows, and their inputs."""
    reads = settings.reads(columns)
    texts = reads.texts(table)
    cut = tokens.words(texts)
    ngrams = sparse = mean = sentences = embeddings = measures = None
    if settings.ngrams:
        ngrams, sparse = fit_ngrams(cut, settings.ngrams, outputs)
    if settings.vectors and vectors:
        mean = fit_mean(texts, settings.vectors, vectors)
    if settings.embeddings and embedded:
        encoder, embeddings = embedded
        sentences = Sentences(encoder, fit_scaling(embeddings, settings.embeddings.length))
    if settings.columns:
        measures = fit_columns(table, columns, settings.columns, ngrams is not None)
    featurizer = Featurizer(reads, _common_words(cut), ngrams, mean, sentences, measures)
    return featurizer, featurizer.transform(table, embeddings, sparse)


def _common_words(cut: tokens.Tokens) -> np.ndarray:
    """Words used once are left out: they say little, and may be a name or a secret."""
    uses = np.bincount(cut.ids, minlength=len(cut.keys))
    chosen = np.argsort(-uses, kind="stable")[:MOST_WORDS]
    chosen = chosen[(uses[chosen] > 1) & (np.diff(cut.spans[chosen])[:, 0] <= 40)]
    lines = "\n".join(cut.strings(chosen))
    return np.frombuffer(lines.encode(errors="replace"), np.uint8)
