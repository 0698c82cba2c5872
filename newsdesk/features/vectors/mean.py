"""A text as the mean of its words' vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from newsdesk.bounds import Positive
from newsdesk.features import tokens
from newsdesk.features.inputs import Csr, Sparse, empty_csr
from newsdesk.features.products import multiply
from newsdesk.features.scaling import Scaling, fit_scaling, unit_rows
from newsdesk.features.vectors.lookup import look_up
from newsdesk.features.vectors.store import WordVectors

MOST_UNKNOWN_WORDS = 200


@dataclass(frozen=True)
class VectorSettings:
    tokenizer: Literal["recipe", "vocabulary"] = "vocabulary"
    length: Positive | None = None


@dataclass(frozen=True)
class Coverage:
    tokens: int
    known_tokens: int
    texts_with_no_known_word: int
    unknown_words: dict[str, int]  # the most frequent, with their counts


@dataclass(frozen=True)
class MeanVectors:
    tokenizer: str
    vectors: WordVectors
    seen: np.ndarray  # the rows of `vectors` that training texts use, commonest first
    scaling: Scaling | None = None

    @property
    def width(self) -> int:
        return self.vectors.values.shape[1]

    def word_vectors(self, rows: np.ndarray) -> np.ndarray:
        """What is averaged. Scaling each word, not the mean, lets `export` fold it away."""
        values = self.vectors.take(rows)
        return self.scaling.apply(unit_rows(values)) if self.scaling else values

    def transform(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The `(texts, width)` means, and which texts have a known word. The others are zeros."""
        shares, rows, known = self._shares(tokens.chunks(texts))
        return multiply(shares, self.word_vectors(rows)), known

    def by_word(self, text: str) -> tuple[list[str], np.ndarray]:
        """The text's distinct words, and a row for each. The rows add up to the text's own."""
        cut = tokens.chunks([text])
        (words, spelling, _), rows, _ = self._shares(cut)
        count = len(cut.keys)
        alone = Sparse(Csr(np.arange(count + 1), *words[1:]), spelling, empty_csr(count))
        return cut.strings(), multiply(alone, self.word_vectors(rows))

    def coverage(self, texts: Sequence[str]) -> Coverage:
        cut = tokens.chunks(texts)
        found = look_up(cut.strings(), self.tokenizer, self.vectors)
        uses, known = np.bincount(cut.ids, minlength=len(cut.keys)), np.diff(found.rows.starts)
        unknown: Counter[str] = Counter()
        for chunk, word in found.unknown:
            unknown[word] += int(uses[chunk])
        counts = cut.counts()
        covered = np.unique(counts.row_of_each()[known[counts.columns] > 0])
        hits, common = int(uses @ known), dict(unknown.most_common(MOST_UNKNOWN_WORDS))
        return Coverage(hits + unknown.total(), hits, len(texts) - len(covered), common)

    def _shares(self, cut: tokens.Tokens) -> tuple[Sparse, np.ndarray, np.ndarray]:
        """Each used vector's share of each text; those vectors' rows; and which texts have any."""
        found = look_up(cut.strings(), self.tokenizer, self.vectors).rows
        rows, columns = np.unique(found.columns, return_inverse=True)
        words, texts = cut.counts(), len(cut.starts) - 1
        text = words.row_of_each()
        known = np.bincount(text, words.values * np.diff(found.starts)[words.columns], texts)
        np.divide(words.values, np.maximum(known, 1)[text], out=words.values)
        spelling = found._replace(columns=columns.astype(np.int32))
        return Sparse(words, spelling, empty_csr(texts)), rows, known > 0


def fit_mean(texts: Sequence[str], settings: VectorSettings, vectors: WordVectors) -> MeanVectors:
    mean = MeanVectors(settings.tokenizer, vectors, np.zeros(0, np.int32))
    shares, rows, known = mean._shares(tokens.chunks(texts))
    words, spelling, _ = shares
    chunk_uses = np.bincount(words.columns, minlength=len(spelling.starts) - 1)
    uses = np.bincount(spelling.columns, chunk_uses[spelling.row_of_each()], len(rows))
    mean = replace(mean, seen=rows[np.argsort(-uses, kind="stable")])
    if settings.length is None or not known.any():
        return mean
    means = multiply(shares, unit_rows(vectors.take(rows)))[known]
    return replace(mean, scaling=fit_scaling(means, settings.length))
