"""The training words that a model may list in clear. It knows all others only by their hashes."""

import re

import numpy as np

from newsdesk.features import tokens
from newsdesk.features.block import Documents
from newsdesk.features.keys import Index

MOST_WORDS, LONGEST_WORD = 10_000, 40
_HAS_A_NUMBER = re.compile(r"(\d\D*){3}").search  # a card, a phone or an account, or part of one
_ADDRESS = re.compile(r"(?<!\S)[^\s@]*+@\S+")  # an e-mail address or a handle


def sharable_words(rows: Documents) -> np.ndarray:
    """Lines of UTF-8, the commonest first. A word used once says little, and may be a secret."""
    cut = rows.words
    uses = np.bincount(cut.ids, minlength=len(cut.keys))
    addresses = [found for text in rows.texts if "@" in text for found in _ADDRESS.findall(text)]
    if addresses:
        private = tokens.words(addresses)
        places = Index(cut.keys).find(private.keys)[private.ids]
        uses -= np.bincount(places[places >= 0], minlength=len(uses))
    chosen = np.argsort(-uses, kind="stable")[:MOST_WORDS]
    chosen = chosen[(uses[chosen] > 1) & (np.diff(cut.spans[chosen])[:, 0] <= LONGEST_WORD)]
    words = [word for word in cut.strings(chosen) if word.isalpha() or not _HAS_A_NUMBER(word)]
    return np.frombuffer("\n".join(words).encode(errors="replace"), np.uint8)
