"""Words and n-grams as 64-bit hashes, and the table that numbers them.

Saved models hold these hashes, so changing one of the constants changes the model format.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from newsdesk.kernels import kernel, simd

START = np.uint64(0xCBF29CE484222325)
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_AHEAD = 12  # how many keys early a slot is prefetched


@kernel
def extend(key: Any, item: Any) -> Any:
    """The hash of a sequence, from the hash of all but its last item. Kernels only."""
    return (((key << _HALF) | (key >> _HALF)) ^ np.uint64(item)) * _PRIME


@kernel
def hash_span(items: np.ndarray, start: int, end: int) -> Any:
    """Kernels only."""
    key = START
    for at in range(start, end):
        key = extend(key, items[at])
    return key


def hash_strings(strings: Sequence[str]) -> np.ndarray:
    """`(strings,)` hashes of their UTF-8 bytes."""
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    ends = np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    keys = np.empty(len(encoded), np.uint64)
    _hash_spans(np.frombuffer(b"".join(encoded), np.uint8), ends, keys)
    return keys


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order of appearance, and each key's index among them."""
    unique, ids = np.empty_like(keys), np.empty(len(keys), np.int32)
    state = np.zeros(2, np.int64)  # keys done, distinct keys found
    capacity = min(len(keys), 2**15)
    while state[0] < len(keys):
        _number(_slots(unique[: state[1]], capacity), unique, keys, ids, state)
        capacity = min(len(keys), 4 * capacity)
    return unique[: state[1]].copy(), ids


class Index:
    """Finds keys in a fixed array of distinct keys."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys, self.slots = keys, _slots(keys, len(keys))

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's position, or -1."""
        ids = np.empty(len(keys), np.int32)
        _find(self.slots, self.keys, keys, ids, np.empty(len(keys), np.int64))
        return ids


def _slots(keys: np.ndarray, capacity: int) -> np.ndarray:
    """An open-addressing table of positions in `keys`, half full at `capacity` or later."""
    slots = np.full(2 ** (2 * capacity + 1).bit_length(), -1, np.int32)
    if len(keys):
        _fill(slots, keys)
    return slots


@kernel
def _home(slots: np.ndarray, key: Any) -> Any:
    return np.int64(((key >> _HALF) * np.uint64(len(slots))) >> _HALF)


@kernel
def _probe(slots: np.ndarray, known: np.ndarray, key: Any) -> int:
    """The slot that holds `key`, or the empty one where it belongs."""
    slot = _home(slots, key)
    while slots[slot] >= 0 and known[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def _prefetch(slots: np.ndarray, known: np.ndarray, keys: np.ndarray, at: int) -> None:
    if at + 2 * _AHEAD < len(keys):
        simd.prefetch(slots, _home(slots, keys[at + 2 * _AHEAD]))
        simd.prefetch(known, slots[_home(slots, keys[at + _AHEAD])])


@kernel
def _fill(slots: np.ndarray, keys: np.ndarray) -> int:
    for at in range(len(keys)):
        slots[_probe(slots, keys, keys[at])] = at
    return 0


@kernel
def _find(
    slots: np.ndarray, known: np.ndarray, keys: np.ndarray, ids: np.ndarray, collided: np.ndarray
) -> int:
    """The first two passes have no branch to mispredict, so their cache misses overlap."""
    for at in range(len(keys)):
        ids[at] = simd.item(slots, _home(slots, keys[at]))
    count = 0
    for at in range(len(keys) * (len(known) > 0)):
        collided[count] = at
        count += (ids[at] >= 0) & (simd.item(known, max(ids[at], 0)) != keys[at])
    for at in collided[:count]:
        ids[at] = slots[_probe(slots, known, keys[at])]
    return 0


@kernel
def _number(
    slots: np.ndarray, unique: np.ndarray, keys: np.ndarray, ids: np.ndarray, state: np.ndarray
) -> int:
    """Go on numbering `keys`, until they end or the table is half full."""
    at, count = state[0], state[1]
    while at < len(keys) and 2 * count < len(slots):
        _prefetch(slots, unique, keys, at)
        slot = _probe(slots, unique, keys[at])
        if slots[slot] < 0:
            slots[slot], unique[count] = count, keys[at]
            count += 1
        ids[at] = slots[slot]
        at += 1
    state[0], state[1] = at, count
    return 0


@kernel
def _hash_spans(data: np.ndarray, ends: np.ndarray, keys: np.ndarray) -> int:
    for at in range(len(ends)):
        keys[at] = hash_span(data, ends[at - 1] if at else 0, ends[at])
    return 0
