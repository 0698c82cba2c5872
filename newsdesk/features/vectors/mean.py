"""A text as the mean of its words' vectors."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np

from newsdesk import files
from newsdesk.bounds import Positive
from newsdesk.cells import Columns
from newsdesk.errors import NewsdeskError
from newsdesk.features import tokens
from newsdesk.features.block import Block, Context, Documents, are_rows, is_vector
from newsdesk.features.inputs import Csr, Inputs, Sparse, dense_inputs, empty_csr
from newsdesk.features.products import multiply
from newsdesk.features.scaling import Scaling, fit_scaling, unit_rows
from newsdesk.features.vectors.lookup import look_up
from newsdesk.features.vectors.store import WordVectors, open_store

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
class MeanVectors(Block):
    tokenizer: str
    vectors: WordVectors
    seen: np.ndarray  # the rows of `vectors` that training texts use, commonest first
    scaling: Scaling | None = None

    kind = needs = "vectors"

    @classmethod
    def fit(
        cls, settings: VectorSettings, rows: Documents, context: Context
    ) -> tuple["MeanVectors", Inputs]:
        assert context.vectors
        mean = fit_mean(rows.texts, settings, context.vectors)
        return mean, mean.transform(rows)

    @property
    def dense_width(self) -> int:
        return self.vectors.values.shape[1]

    def word_vectors(self, rows: np.ndarray) -> np.ndarray:
        """What is averaged. Scaling each word, not the mean, lets `export` fold it away."""
        values = self.vectors.take(rows)
        return self.scaling.apply(unit_rows(values)) if self.scaling else values

    def means(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The `(texts, width)` means, and which texts have a known word. The others are zeros."""
        shares, rows, known = self._shares(tokens.chunks(texts))
        return multiply(shares, self.word_vectors(rows)), known

    def transform(self, rows: Documents) -> Inputs:
        return dense_inputs(*self.means(rows.texts))

    def explain(self, row: Documents) -> tuple[list[str], Inputs]:
        cut = tokens.chunks(row.texts)
        (words, spelling, _), rows, _ = self._shares(cut)
        count = len(cut.keys)
        alone = Sparse(Csr(np.arange(count + 1), *words[1:]), spelling, empty_csr(count))
        names = [chunk.strip(string.punctuation).casefold() or chunk for chunk in cut.strings()]
        return names, dense_inputs(multiply(alone, self.word_vectors(rows)))

    def is_sound(self, reads: Columns) -> bool:
        vectors = self.vectors
        return (
            self.tokenizer in ("recipe", "vocabulary")
            and vectors.values.ndim == 2
            and len(vectors.values) > 0
            and vectors.values.dtype in (np.float32, np.uint16)
            and is_vector(vectors.keys, np.uint64, len(vectors.values))
            and is_vector(vectors.rows, np.int32, len(vectors.values))
            and (not self.scaling or self.scaling.is_sound(self.dense_width))
            and (bool(vectors.folder) or are_rows(vectors.rows, len(vectors.rows)))
        )

    def stored(self, home: Path) -> Self:
        if not (folder := self.vectors.folder):
            return self
        return replace(
            self, vectors=replace(self.vectors.detached(), folder=files.relative(folder, home))
        )

    def opened(self, home: Path) -> Self:
        if not (folder := self.vectors.folder):
            return self
        vectors = open_store(files.absolute(folder, home))
        if vectors.checksum != self.vectors.checksum:
            raise NewsdeskError(f"{home} was made with other word vectors. Run dvc repro.")
        return replace(self, vectors=vectors)

    def bare(self) -> Self:
        return replace(self, vectors=self.vectors.detached())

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
