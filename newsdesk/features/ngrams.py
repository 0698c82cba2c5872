"""Word and character n-grams, as counts or as TF-IDF. Only those seen in training are kept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from newsdesk.bounds import Count
from newsdesk.cells import Columns
from newsdesk.features import tokens
from newsdesk.features.block import Block, Context, Documents, are_rows, is_vector
from newsdesk.features.grams import phrases, spellings
from newsdesk.features.inputs import (
    Csr,
    Inputs,
    Sparse,
    empty_csr,
    from_entries,
    sparse_inputs,
    tally,
)
from newsdesk.features.keys import Index, distinct
from newsdesk.kernels import kernel

# Chosen by cross-validation on the training rows of headlines, bank queries and text messages.
CHARACTER_WEIGHT = 0.42  # a word has a dozen character n-grams, which would drown it otherwise
IDF_POWER = 1.3
WEIGHT_BUDGET = 2**26  # features times outputs, where max_features is not set
MOST_FEATURES = 2**20
LONGEST_COUNTS = 8.0  # about 40 words. A step grows with a row's squared length, and would diverge
_DAMPED = 1 + np.log(np.arange(64, dtype=np.float32).clip(1))  # by count


Gram = Annotated[int, Interval(ge=1, le=8)]


@dataclass(frozen=True)
class NgramSettings:
    words: Gram = 2
    characters: tuple[Gram, ...] = (3, 4, 5)
    weighting: Literal["tfidf", "counts"] = "tfidf"
    max_features: Count | None = None


@dataclass(frozen=True)
class Ngrams(Block):
    settings: NgramSettings
    keys: np.ndarray  # (features,) uint64
    weights: np.ndarray  # (features,) float32: the IDF, or ones for counts
    whole: np.ndarray | None = None  # the features that stand for all of a word; see `merged`
    longest: float | None = None  # a longer row of counts is scaled down to this length

    kind = "ngrams"

    @classmethod
    def fit(
        cls, settings: NgramSettings, rows: Documents, context: Context
    ) -> tuple["Ngrams", Inputs]:
        ngrams, sparse = fit_ngrams(rows.words, settings, context.outputs)
        return ngrams, sparse_inputs(sparse)

    @property
    def sparse_width(self) -> int:
        return len(self.keys)

    def transform(self, rows: Documents) -> Inputs:
        return sparse_inputs(self._transform(rows.words))

    def is_sound(self, reads: Columns) -> bool:
        return (
            is_vector(self.keys, np.uint64)
            and is_vector(self.weights, np.float32, len(self.keys))
            and (self.whole is None or are_rows(self.whole, len(self.keys)))
            and all(1 <= size <= 8 for size in (self.settings.words, *self.settings.characters))
        )

    def explain(self, row: Documents) -> tuple[list[str], Inputs]:
        cut = row.words
        whole, count = self._transform(cut), len(cut.keys)
        words = Csr(np.arange(count + 1), whole.words.columns, whole.words.values)

        # A phrase's value is shared equally by its occurrences, and by the words of each.
        found = self._index.find(phrases(cut, self.settings.words).keys)
        sizes = np.arange(2, self.settings.words + 1)
        occurrences = np.maximum(len(cut.ids) - sizes + 1, 0)
        size = np.repeat(sizes, occurrences)
        first = np.arange(len(found)) - np.repeat(np.cumsum(occurrences) - occurrences, occurrences)
        found, size, first = found[found >= 0], size[found >= 0], first[found >= 0]
        value = np.zeros(len(self.keys))
        value[whole.direct.columns] = whole.direct.values
        share = value[found] / np.bincount(found, minlength=1)[found] / size
        phrase, offset = np.nonzero(np.arange(self.settings.words) < size[:, None])
        direct = from_entries(count, cut.ids[first[phrase] + offset], found[phrase], share[phrase])
        return cut.strings(), sparse_inputs(Sparse(words, whole.spelling, direct))

    def as_if_fitted_on(self, sparse: Sparse, rows: np.ndarray) -> Sparse:
        """Each row at the length that it would have if only those `rows` had given n-grams.

        A new text's unknown n-grams are dropped, and the rest grow to make up its length.
        """
        if self.settings.weighting != "tfidf":
            return sparse
        words, spelling, direct = sparse
        words, direct = (each._replace(values=each.values.copy()) for each in (words, direct))
        rescaled, is_seen = Sparse(words, spelling, direct), np.zeros(len(self.keys), bool)
        _rescale(rescaled, rows.astype(np.int64), is_seen, np.zeros(len(spelling.starts) - 1))
        return rescaled

    def merged(self, words: Sequence[str]) -> tuple["Ngrams", Sparse]:
        """A featurizer that need not spell these words, since one feature stands for each.

        Also a row for each of those features: what it stands for, in terms of the present ones.
        """
        cut = tokens.words(words)
        own, spelling = self._index.find(cut.keys), self._transform(cut).spelling
        known = np.flatnonzero(own >= 0)
        weights = self.weights.copy()
        # Each word must still add as much to a row's length.
        weights[own[known]] = np.bincount(spelling.row_of_each(), spelling.values**2)[known] ** 0.5
        shares = from_entries(len(known), np.arange(len(known)), known, 1 / weights[own[known]])
        ngrams = replace(self, weights=weights, whole=own[known])
        return ngrams, Sparse(shares, spelling, empty_csr(len(known)))

    @cached_property
    def _is_whole(self) -> np.ndarray:
        flags = np.zeros(len(self.keys) + 1, bool)
        flags[self.whole] = True
        return flags

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def _transform(self, cut: tokens.Tokens) -> Sparse:
        # Position -1, for a word that is not known, finds the False at the end.
        whole = self._is_whole[self._index.find(cut.keys)] if self.whole is not None else None
        spelling, direct = (
            tally(grams.starts, self._index.find(grams.keys))
            for grams in (
                spellings(cut, self.settings.characters, whole),
                phrases(cut, self.settings.words),
            )
        )
        return self._weigh(Sparse(cut.counts(), spelling, direct))

    def _weigh(self, counts: Sparse) -> Sparse:
        is_tfidf, room = self.settings.weighting == "tfidf", len(counts.spelling.starts) - 1
        _weigh(counts, self.weights, is_tfidf, self.longest or math.inf, np.empty(room, np.float32))
        return counts


def fit_ngrams(cut: tokens.Tokens, settings: NgramSettings, outputs: int) -> tuple[Ngrams, Sparse]:
    """The n-grams of the training texts, and those texts in terms of them."""
    words, rows = cut.counts(), len(cut.starts) - 1
    spelled, joined = spellings(cut, settings.characters), phrases(cut, settings.words)
    keys, ids = distinct(np.concatenate([spelled.keys, joined.keys]))
    spelled_ids, joined_ids = ids[: len(spelled.keys)], ids[len(spelled.keys) :]
    spelling = tally(spelled.starts, spelled_ids)
    direct = tally(joined.starts, joined_ids)

    # A character n-gram counts once for each distinct word of a text that has it.
    word_frequency = np.repeat(np.bincount(words.columns), np.diff(spelling.starts))
    frequency = np.bincount(spelling.columns, word_frequency, len(keys)).astype(np.float32)
    frequency += np.bincount(direct.columns, minlength=len(keys))
    weights = np.ones(len(keys), np.float32)
    if settings.weighting == "tfidf":
        weights[spelled_ids] = CHARACTER_WEIGHT
        weights[spelled_ids[spelled.starts[:-1]]] = 1
        weights *= (np.log((1 + rows) / (1 + np.minimum(frequency, rows))) + 1) ** IDF_POWER

    most = settings.max_features or min(MOST_FEATURES, WEIGHT_BUDGET // outputs)
    if len(keys) > most:
        kept = np.sort(np.argsort(-frequency, kind="stable")[:most])
        renumbered = np.full(len(keys), -1, np.int32)
        renumbered[kept] = np.arange(most)
        keys, weights = keys[kept], weights[kept]
        spelling = tally(spelled.starts, renumbered[spelled_ids])
        direct = tally(joined.starts, renumbered[joined_ids])
    ngrams = Ngrams(
        settings, keys, weights, None, None if settings.weighting == "tfidf" else LONGEST_COUNTS
    )
    return ngrams, ngrams._weigh(Sparse(words, spelling, direct))


@kernel
def _damped(count: np.float32, is_tfidf: bool) -> np.float32:
    if not is_tfidf:
        return count
    return _DAMPED[int(count)] if count < len(_DAMPED) else np.float32(1) + np.log(count)


@kernel
def _weigh(
    counts: Sparse, weights: np.ndarray, is_tfidf: bool, longest: float, squared_lengths: np.ndarray
) -> int:
    """Scale counts into rows of length 1, or at most `longest`, as if words shared no n-gram."""
    words, spelling, direct = counts
    for word in range(len(squared_lengths)):
        total = np.float32(0)
        for at in range(spelling.starts[word], spelling.starts[word + 1]):
            spelling.values[at] *= weights[spelling.columns[at]]
            total += spelling.values[at] * spelling.values[at]
        squared_lengths[word] = total

    for row in range(len(words.starts) - 1):
        total = np.float32(0)
        for at in range(words.starts[row], words.starts[row + 1]):
            words.values[at] = value = _damped(words.values[at], is_tfidf)
            total += value * value * squared_lengths[words.columns[at]]
        for at in range(direct.starts[row], direct.starts[row + 1]):
            direct.values[at] = value = (
                _damped(direct.values[at], is_tfidf) * weights[direct.columns[at]]
            )
            total += value * value
        factor = np.float32(1) / np.sqrt(total) if total else np.float32(0)
        if not is_tfidf:
            factor = min(np.float32(1), np.float32(longest) * factor) if total else factor
        for at in range(words.starts[row], words.starts[row + 1]):
            words.values[at] *= factor
        for at in range(direct.starts[row], direct.starts[row + 1]):
            direct.values[at] *= factor
    return 0


@kernel
def _rescale(sparse: Sparse, rows: np.ndarray, is_seen: np.ndarray, squares: np.ndarray) -> int:
    """Give length 1 to the part of each row that `rows` have too. The last two start as zeros."""
    words, spelling, direct = sparse
    for row in rows:
        for at in range(words.starts[row], words.starts[row + 1]):
            squares[words.columns[at]] = 1
        for at in range(direct.starts[row], direct.starts[row + 1]):
            is_seen[direct.columns[at]] = True
    for word in range(len(squares)):
        for at in range(spelling.starts[word], spelling.starts[word + 1]):
            is_seen[spelling.columns[at]] |= squares[word] > 0
    for word in range(len(squares)):
        squares[word] = 0
        for at in range(spelling.starts[word], spelling.starts[word + 1]):
            squares[word] += spelling.values[at] ** 2 * is_seen[spelling.columns[at]]

    for row in range(len(words.starts) - 1):
        total = 0.0
        for at in range(words.starts[row], words.starts[row + 1]):
            total += words.values[at] ** 2 * squares[words.columns[at]]
        for at in range(direct.starts[row], direct.starts[row + 1]):
            total += direct.values[at] ** 2 * is_seen[direct.columns[at]]
        length = np.float32(np.sqrt(total) if total else 1)
        for at in range(words.starts[row], words.starts[row + 1]):
            words.values[at] /= length
        for at in range(direct.starts[row], direct.starts[row + 1]):
            direct.values[at] /= length
    return 0
