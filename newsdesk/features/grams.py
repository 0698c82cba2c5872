"""The hashes of the character and word n-grams in tokenized texts."""

from typing import NamedTuple

import numpy as np

from newsdesk.features.keys import extend
from newsdesk.features.tokens import Tokens
from newsdesk.kernels import kernel

_CHARACTERS_START, _WORDS_START = np.uint64(0x2545F4914F6CDD1D), np.uint64(0xD6E8FEB86659FD93)
_SPACE = 32


class Grams(NamedTuple):
    starts: np.ndarray  # (owners + 1,) where the keys of each word or text start
    keys: np.ndarray


def spellings(tokens: Tokens, sizes: tuple[int, ...], whole: np.ndarray | None = None) -> Grams:
    """For each distinct word: its own key, then its character n-grams, with a space at each end.

    Words that `whole` marks get only their key.
    """
    characters = int((tokens.spans[:, 1] - tokens.spans[:, 0]).sum())
    words = len(tokens.keys)
    room = words + (characters + 2 * words) * len(sizes)
    grams = Grams(np.zeros(words + 1, np.int64), np.empty(room, np.uint64))
    wanted = sum(1 << size for size in set(sizes))
    whole = np.zeros(words, bool) if whole is None else whole
    count = _spell(tokens.codes, tokens.spans, tokens.keys, whole, wanted, grams)
    return Grams(grams.starts, grams.keys[:count])


def phrases(tokens: Tokens, longest: int) -> Grams:
    """For each text: its word pairs in order, then its triples, up to `longest` words."""
    grams = Grams(
        np.zeros_like(tokens.starts), np.empty(len(tokens.ids) * (longest - 1), np.uint64)
    )
    count = _join(tokens.starts, tokens.ids, tokens.keys, longest, grams)
    return Grams(grams.starts, grams.keys[:count])


@kernel
def _spell(
    codes: np.ndarray,
    spans: np.ndarray,
    keys: np.ndarray,
    whole: np.ndarray,
    wanted: int,
    grams: Grams,
) -> int:
    count = 0
    for word in range(len(keys)):
        grams.keys[count] = keys[word]
        count += 1
        start, end = spans[word, 0], spans[word, 1]
        for first in range(start - 1, start - 1 if whole[word] else end + 1):
            key, size = _CHARACTERS_START, 1
            while wanted >> size and first + size <= end + 1:
                at = first + size - 1
                key = extend(key, codes[at] if start <= at < end else _SPACE)
                if (wanted >> size) & 1:
                    grams.keys[count] = key
                    count += 1
                size += 1
        grams.starts[word + 1] = count
    return count


@kernel
def _join(starts: np.ndarray, ids: np.ndarray, keys: np.ndarray, longest: int, grams: Grams) -> int:
    count = 0
    for row in range(len(starts) - 1):
        for size in range(2, longest + 1):
            for first in range(starts[row], starts[row + 1] - size + 1):
                key = _WORDS_START
                for at in range(first, first + size):
                    key = extend(key, keys[ids[at]])
                grams.keys[count] = key
                count += 1
        grams.starts[row + 1] = count
    return count
