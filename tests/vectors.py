"""Small word vector files."""

import re

import numpy as np


def as_binary(words, values, end=b""):
    records = (
        _bytes(word) + b" " + row.astype("<f4").tobytes() + end
        for word, row in zip(words, values, strict=True)
    )
    return b"%d %d\n" % values.shape + b"".join(records)


def as_text(words, values):
    lines = (
        b" ".join([_bytes(word), *(str(each).encode() for each in row)]) + b"\n"
        for word, row in zip(words, values, strict=True)
    )
    return b"%d %d\n" % values.shape + b"".join(lines)


def write_vectors_for(texts, path, dimensions=20):
    """Random vectors for the words of `texts`, and last for `zeppelin`, which they lack."""
    words = [*sorted(set(re.findall("[a-z]+", " ".join(texts).lower()))), "zeppelin"]
    path.write_bytes(
        as_binary(words, np.random.default_rng(0).standard_normal((len(words), dimensions)))
    )
    return path


def _bytes(word):
    return word if isinstance(word, bytes) else word.encode()
