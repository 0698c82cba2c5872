"""Cutting many texts into tokens at once. They travel as one flat array plus offsets."""

import sys
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from newsdesk.features.inputs import Csr, tally
from newsdesk.features.keys import START, distinct, extend
from newsdesk.native import kernel

UNSEEN, GAP, LETTER, ALONE = range(4)  # what a character does in a token
_ALL = slice(None)
_ONE_CHARACTER_WORDS = ("CJK", "HIRAGANA", "KATAKANA", "YI SYLLABLE")


@dataclass(frozen=True)
class Tokens:
    text: str  # all texts, end to end
    codes: np.ndarray  # its code points
    starts: np.ndarray  # (texts + 1,) where each text's tokens start in `ids`
    ids: np.ndarray  # (tokens,) each token's index among the distinct ones
    keys: np.ndarray  # (distinct,) their hashes
    spans: np.ndarray  # (distinct, 2) where each stands in `codes`

    def counts(self) -> Csr:
        """`(texts, distinct)`"""
        return tally(self.starts, self.ids, len(self.keys))

    def strings(self, chosen: np.ndarray | slice = _ALL) -> list[str]:
        """The distinct tokens."""
        starts, ends = self.spans[chosen].T.tolist()
        return [self.text[start:end] for start, end in zip(starts, ends, strict=True)]


def words(texts: Sequence[str]) -> Tokens:
    """Runs of letters and digits, without case. A symbol or an ideograph is a word by itself."""
    folded = [
        text.lower() if text.isascii() else _normal(_normal(text).casefold()) for text in texts
    ]
    return _cut(folded, _role_in_words)


def chunks(texts: Sequence[str]) -> Tokens:
    """What stands between spaces, as it was written."""
    return _cut([text if text.isascii() else _normal(text) for text in texts], _role_in_chunks)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def _role_in_words(character: str) -> int:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category[0] == "Z" or category in ("Cc", "Cf") or name.startswith("VARIATION SELECTOR"):
        return GAP
    return LETTER if category[0] in "LNM" and not name.startswith(_ONE_CHARACTER_WORDS) else ALONE


def _role_in_chunks(character: str) -> int:
    return GAP if character.isspace() else LETTER


@cache
def _roles(role_of: Callable[[str], int]) -> np.ndarray:
    """Every code point's role. Those past ASCII are filled in as texts bring them."""
    roles = np.zeros(sys.maxunicode + 1, np.uint8)
    roles[:128] = [role_of(chr(code)) for code in range(128)]
    return roles


def _cut(texts: list[str], role_of: Callable[[str], int]) -> Tokens:
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
    text = "".join(texts)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    roles = _roles(role_of)
    rare = codes[codes > 127]
    for code in set(rare[roles[rare] == UNSEEN].tolist()):
        roles[code] = role_of(chr(code))

    # There is room for a token per character, but pages that stay untouched cost nothing.
    keys, spans = np.empty(len(codes) + 1, np.uint64), np.empty((len(codes) + 1, 2), np.int64)
    starts = np.zeros(len(texts) + 1, np.int64)
    count = _scan(codes, ends, roles, keys, spans, starts)
    unique, ids = distinct(keys[:count])
    example = np.empty(len(unique), np.int64)
    example[ids] = np.arange(count)
    return Tokens(text, codes, starts, ids, unique, spans[example])


@kernel
def _scan(
    codes: np.ndarray,
    ends: np.ndarray,
    roles: np.ndarray,
    keys: np.ndarray,
    spans: np.ndarray,
    starts: np.ndarray,
) -> int:
    at = count = 0
    for row in range(len(ends)):
        end = ends[row]
        while at < end:
            first, role = at, roles[codes[at]]
            at += 1
            if role == GAP:
                continue
            key = extend(START, codes[first])
            while role == LETTER and at < end and roles[codes[at]] == LETTER:
                key = extend(key, codes[at])
                at += 1
            keys[count], spans[count, 0], spans[count, 1] = key, first, at
            count += 1
        starts[row + 1] = count
    return count
