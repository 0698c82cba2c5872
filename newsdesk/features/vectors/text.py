"""Streaming the text formats: word2vec's, fastText's .vec, and GloVe's, which has no header."""

import io
from collections.abc import Iterator
from itertools import islice

import numpy as np

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.features.keys import hash_strings
from newsdesk.features.vectors.store import VectorChunk

BLOCK_NUMBERS = 2**20


def read_text(
    lines: Iterator[bytes], name: str, words: int | None, dimensions: int
) -> Iterator[VectorChunk]:
    done = 0
    filled = (line for line in lines if not line.isspace())
    while block := list(islice(filled, BLOCK_NUMBERS // dimensions)):
        # Taking the numbers from the right lets a word hold spaces, as some of GloVe's do.
        heads = [line.rstrip().rsplit(b" ", dimensions)[0] for line in block]
        numbers = [line[len(head) + 1 :] for head, line in zip(heads, block, strict=True)]
        values = _parse(numbers, dimensions)
        for at, head in enumerate(heads):
            if b" " in head and (b"\r" in head or is_fraction(head.rsplit(b" ", 1)[1])):
                values[at] = np.nan  # numbers too many, not a word with spaces
        if (faulty := np.flatnonzero(~np.isfinite(values).all(axis=1))).size:
            word = heads[faulty[0]][:40].decode(errors="replace")
            raise NewsdeskError(
                f"{name} is damaged: vector {done + faulty[0] + 1:,} ({word!r}) is not "
                f"{dimensions} finite numbers."
            )
        done += len(block)
        if done > limits.VECTOR_WORDS:
            raise NewsdeskError(f"{name} is past the limit of {limits.VECTOR_WORDS:,} vectors.")
        yield hash_strings([head.decode(errors="replace") for head in heads]), values
    if not done or (words is not None and done != words):
        cause = "is cut off" if done < (words or 1) else "has a wrong header"
        raise NewsdeskError(f"{name} {cause}: it holds {done:,} vectors, not {words or 0:,}.")


def is_fraction(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return b"." in field


def _parse(lines: list[bytes], dimensions: int) -> np.ndarray:
    """`(lines, dimensions)`, with NaN in the first row that is not that many numbers."""
    values = np.full((len(lines), dimensions), np.nan, np.float32)
    if all(line.strip() for line in lines):
        try:
            parsed = np.loadtxt(io.BytesIO(b"\n".join(lines)), np.float32, comments=None, ndmin=2)
            if parsed.shape == values.shape:
                return parsed
        except ValueError:
            pass
    if len(lines) > 1:
        half = len(lines) // 2
        values[:half] = _parse(lines[:half], dimensions)
        if np.isfinite(values[:half]).all():
            values[half:] = _parse(lines[half:], dimensions)
    return values
