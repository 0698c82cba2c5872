"""The two tokenizers: from what stands between spaces to rows of the vector store."""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from newsdesk.features.inputs import Csr, from_entries
from newsdesk.features.vectors.store import WordVectors

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_DIGITS, _LONG_NUMBER, _DIGIT = re.compile(r"\d+"), re.compile(r"\d{2,}"), re.compile(r"\d")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~‘-‟–—…]+(?:[-'.&,_][^\s!-/:-@\[-`{-~‘-‟–—…]+)*")
_JOINER = re.compile(r"[-'.&,_]")
_LONGEST_PIECED = 40

# What to try, in order. GoogleNews keeps case, joins hyphenated names by _, and writes 25 as ##.
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda word: word,
    str.lower,
    str.capitalize,
    str.upper,
    lambda word: f"{word}." if "." in word else word,
    lambda word: _LONG_NUMBER.sub(lambda run: "#" * len(run[0]), word).replace("-", "_"),
    lambda word: _DIGIT.sub("#", word.lower()).replace("-", "_"),
)


@dataclass(frozen=True)
class Found:
    rows: Csr  # (chunks, store rows): a one for each word that a chunk holds
    unknown: list[tuple[int, str]]  # a chunk's index, and a word of it that has no vector


def split_chunk(chunk: str, tokenizer: str) -> list[str]:
    if tokenizer == "recipe":
        word = _DIGITS.sub("0", chunk.translate(_NO_PUNCTUATION).lower())
        return [word] if word else []
    return [chunk] if chunk.isalnum() else _WORD.findall(chunk)


def look_up(chunks: Sequence[str], tokenizer: str, vectors: WordVectors) -> Found:
    waiting = [
        (at, word) for at, chunk in enumerate(chunks) for word in split_chunk(chunk, tokenizer)
    ]
    found: list[tuple[int, int]] = []
    spellings = _SPELLINGS[: 1 if tokenizer == "recipe" else 2 if vectors.pieces else None]
    waiting = _try_spellings(waiting, spellings, vectors, found)
    if tokenizer == "vocabulary":
        whole = [pair for pair in waiting if not _JOINER.search(pair[1])]
        parts = [
            (at, part)
            for at, word in waiting
            if _JOINER.search(word)
            for part in _JOINER.split(re.sub("'[sS]$", "", word))
        ]
        waiting = whole + _try_spellings(parts, spellings, vectors, found)
    if vectors.pieces:
        waiting = _try_pieces(waiting, vectors, found)
    at, rows = np.array(found, np.int64).reshape(-1, 2).T
    return Found(from_entries(len(chunks), at, rows, np.ones(len(at))), waiting)


def _try_spellings(
    waiting: list[tuple[int, str]],
    spellings: Sequence[Callable[[str], str]],
    vectors: WordVectors,
    found: list[tuple[int, int]],
) -> list[tuple[int, str]]:
    """Add the words that some spelling finds to `found`, and return the others."""
    for spell in spellings:
        rows = vectors.find([spell(word) for _, word in waiting]).tolist()
        found += [(at, row) for (at, _), row in zip(waiting, rows, strict=True) if row >= 0]
        waiting = [pair for pair, row in zip(waiting, rows, strict=True) if row < 0]
    return waiting


def _try_pieces(
    waiting: list[tuple[int, str]], vectors: WordVectors, found: list[tuple[int, int]]
) -> list[tuple[int, str]]:
    """Cut each word into the longest subwords that a hub model's table has, left to right."""
    unknown = []
    for at, word in waiting:
        rest, mark, pieces = word.lower(), "", []
        while 0 < len(rest) <= _LONGEST_PIECED:
            rows = vectors.find([mark + rest[:end] for end in range(1, len(rest) + 1)])
            if not (ends := np.flatnonzero(rows >= 0)).size:
                break
            pieces.append((at, int(rows[ends[-1]])))
            rest, mark = rest[ends[-1] + 1 :], "##"
        if rest:
            unknown.append((at, word))
        else:
            found += pieces
    return unknown
