"""Cutting many texts into tokens at once. They travel as one flat array plus offsets."""

import sys
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from newsdesk.features.inputs import Csr, tally
from newsdesk.features.keys import START, distinct, extend
from newsdesk.kernels import kernel, simd

UNSEEN, GAP, LETTER, ALONE = range(4)  # what a character does in a token
_ALL = slice(None)
_ONE_CHARACTER_WORDS = ("CJK", "HIRAGANA", "KATAKANA", "YI SYLLABLE")


@dataclass(frozen=True)
class Tokens:
    codes: np.ndarray  # the code points of all texts, end to end
    starts: np.ndarray  # (texts + 1,) where each text's tokens start in `ids`
    ids: np.ndarray  # (tokens,) each token's index among the distinct ones
    keys: np.ndarray  # (distinct,) their hashes
    spans: np.ndarray  # (distinct, 2) where each stands in `codes`

    def counts(self) -> Csr:
        """`(texts, distinct)`"""
        return tally(self.starts, self.ids)

    def strings(self, chosen: np.ndarray | slice = _ALL) -> list[str]:
        """The distinct tokens."""
        starts, ends = self.spans[chosen].T
        bounds = np.concatenate([[0], np.cumsum(ends - starts)])
        codes = self.codes[np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)]
        text = str(codes.data, "utf-32-le", "surrogatepass")
        return [text[start:end] for start, end in pairwise(bounds.tolist())]


def words(texts: Sequence[str]) -> Tokens:
    """Runs of letters and digits, without case. A symbol or an ideograph is a word by itself."""
    folded = [text if text.isascii() else _normal(_normal(text).casefold()) for text in texts]
    return _cut(folded, _role_in_words, lowercase=True)


def chunks(texts: Sequence[str]) -> Tokens:
    """What stands between spaces, as it was written."""
    normal = [text if text.isascii() else _normal(text) for text in texts]
    return _cut(normal, _role_in_chunks, lowercase=False)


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


def _cut(texts: list[str], role_of: Callable[[str], int], lowercase: bool) -> Tokens:
    """`lowercase` is for ASCII letters, which is quicker to do here than text by text."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    codes = np.frombuffer(bytearray("".join(texts), "utf-32-le", "surrogatepass"), np.uint32)
    # There is room for a token per character, but pages that stay untouched cost nothing.
    keys, spans = np.empty(len(codes) + 1, np.uint64), np.empty((len(codes) + 1, 2), np.int64)
    starts, roles = np.empty(len(texts) + 1, np.int64), _roles(role_of)
    while (count := _scan(codes, lengths, roles, lowercase, keys, spans, starts)) < 0:
        for code in set(codes[roles[codes] == UNSEEN].tolist()):
            roles[code] = role_of(chr(code))
    unique, ids = distinct(keys[1 : count + 1])
    _keep_first_spans(ids, spans)
    return Tokens(codes, starts, ids, unique, spans[: len(unique)].copy())


@kernel
def _scan(
    codes: np.ndarray,
    lengths: np.ndarray,
    roles: np.ndarray,
    lowercase: bool,
    keys: np.ndarray,
    spans: np.ndarray,
    starts: np.ndarray,
) -> int:
    """Write the tokens from position 1 on, and count them; or -1 if a role is not known yet.

    Where a word ends cannot be predicted, so the loop has no branch on it. Every character
    rewrites the entry of its token, and a gap writes to position 0.
    """
    starts[0] = start = first = count = 0
    key, lowest = START, np.uint8(GAP)
    for row in range(len(lengths)):
        text, in_word = codes[start : start + lengths[row]], False
        for at in range(len(text)):
            text[at] = code = np.uint32(
                text[at] + 32 * ((lowercase != 0) & (np.uint32(text[at] - 65) < 26))
            )
            role = simd.item(roles, code)
            lowest = min(lowest, role)
            goes_on = in_word & (role == LETTER)
            key = extend(simd.choose(goes_on, key, START), code)
            first = simd.choose(goes_on, first, start + at)
            count += (role != GAP) & ~goes_on
            token = np.uint64(count * (role != GAP))
            keys[token], spans[token, 0], spans[token, 1] = key, first, start + at + 1
            in_word = role == LETTER
        start += len(text)
        starts[row + 1] = count
    return -1 if lowest == UNSEEN else count


@kernel
def _keep_first_spans(ids: np.ndarray, spans: np.ndarray) -> int:
    """Move the span of each distinct token's first use to the front, under its id."""
    found = 0
    for at in range(len(ids)):
        spans[found, 0], spans[found, 1] = spans[at + 1, 0], spans[at + 1, 1]
        found += ids[at] == found
    return found
