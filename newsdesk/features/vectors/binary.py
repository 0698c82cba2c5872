"""Streaming word2vec's binary format: a header line, then each word, a space and its floats."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import numpy as np

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.features.keys import hash_span
from newsdesk.features.vectors.store import VectorChunk
from newsdesk.kernels import kernel

BLOCK_BYTES = 2**22
_LONGEST_PHRASE = 64  # bytes after a word's first space
_SPACE, _NEWLINE = 32, 10
_EXPONENT = 0x7F80  # all set in the upper half of an infinity or a NaN


def read_binary(file: IO[bytes], name: str, words: int, dimensions: int) -> Iterator[VectorChunk]:
    """The vectors that follow the header. Words are hashed as bytes, so any bytes will do."""
    rest, done = b"", 0
    for chunk in _read_ahead(file):
        data = np.frombuffer(rest + chunk, np.uint8)
        room = min(words - done, len(data) // (4 * dimensions + 1))
        keys, ends = np.empty(room, np.uint64), np.empty(room, np.int64)
        spare = _LONGEST_PHRASE if chunk else 0
        count = _find_records(data, 4 * dimensions, spare, limits.WORD_BYTES, keys, ends)
        if count:
            yield keys[:count], _values(data, ends[:count], dimensions, name, done)
        rest, done = data[ends[count - 1] if count else 0 :].tobytes(), done + count
        if done == words and rest.strip():
            raise NewsdeskError(
                f"{name} holds more than the {words:,} vectors of {dimensions} numbers that its "
                "header promises, so the header or a vector's width is wrong."
            )
        if len(rest) > 4 * dimensions + limits.WORD_BYTES + spare + 2:
            raise NewsdeskError(
                f"{name} is damaged: word {done + 1:,} runs past {limits.WORD_BYTES:,} bytes."
            )
    if done < words:
        raise NewsdeskError(
            f"{name} is cut off: it ends after {done:,} of the {words:,} vectors that its header "
            "promises. Download it again."
        )


def _read_ahead(file: IO[bytes]) -> Iterator[bytes]:
    """Unpack the next block on another core while this one is parsed. The last is empty."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(file.read, BLOCK_BYTES)
        while chunk := coming.result():
            coming = pool.submit(file.read, BLOCK_BYTES)
            yield chunk
    yield b""


def _values(data: np.ndarray, ends: np.ndarray, width: int, name: str, done: int) -> np.ndarray:
    """`(records, width)`, as upper halves where the lower ones are all zero, as in GoogleNews."""
    windows = np.lib.stride_tricks.sliding_window_view(data, 4 * width)
    bits = windows[ends - 4 * width].view("<u4")
    upper = np.empty(bits.shape, np.uint16)
    lower_used = np.zeros(1, np.uint32)
    if (row := _halve(bits, upper, lower_used)) >= 0:
        raise NewsdeskError(f"{name} is damaged: vector {done + row + 1:,} holds NaN or infinity.")
    return bits.view(np.float32) if lower_used[0] else upper


@kernel
def _find_records(
    data: np.ndarray, size: int, spare: int, longest: int, keys: np.ndarray, ends: np.ndarray
) -> int:
    at = 0
    for count in range(len(keys)):
        while at < len(data) and data[at] == _NEWLINE:  # the original tool ends a vector with one
            at += 1
        start = at
        while at < len(data) and data[at] != _SPACE:
            at += 1
        if at + 1 + size + spare > len(data) or at - start > longest:
            return count
        at = _end_of_word(data, at, size)
        keys[count] = hash_span(data, start, at)
        ends[count] = at = at + 1 + size
    return len(keys)


@kernel
def _end_of_word(data: np.ndarray, space: int, size: int) -> int:
    """The first space; or a later one, where only that is followed by numbers of a sane size."""
    for at in range(space + 1, min(space + _LONGEST_PHRASE, len(data) - size)):
        if data[at] < _SPACE:
            break
        if data[at] == _SPACE:
            if _is_sane(data, space + 1, size):
                break
            if _is_sane(data, at + 1, size):
                return at
    return space


@kernel
def _is_sane(data: np.ndarray, start: int, size: int) -> bool:
    """Whether each float is 0, or between about 1e-18 and 1e9. Text and shifted floats are not."""
    for at in range(start, start + size, 4):
        exponent = data[at + 3] & 0x7F
        if exponent > 0x4E or (
            exponent < 0x22 and exponent | data[at] | data[at + 1] | data[at + 2]
        ):
            return False
    return True


@kernel
def _halve(bits: np.ndarray, upper: np.ndarray, lower_used: np.ndarray) -> int:
    """Fill `upper`, and return the first row that is not finite, or -1."""
    for row in range(len(bits)):
        source, target = bits[row], upper[row]
        lower, infinite = np.uint32(0), False
        for at in range(len(source)):
            target[at] = half = np.uint16(source[at] >> 16)
            lower = np.uint32(lower | source[at])
            infinite |= np.uint16(half & _EXPONENT) == _EXPONENT
        lower_used[0] |= lower & 0xFFFF
        if infinite:
            return row
    return -1
