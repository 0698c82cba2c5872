"""Word vectors by the hash of their word, in memory or in a memory-mapped folder."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.features.keys import hash_strings

VectorChunk = tuple[np.ndarray, np.ndarray]
"""Word hashes `(words,)`, and their vectors as float32 or as its upper halves in uint16."""


@dataclass(frozen=True)
class WordVectors:
    keys: np.ndarray  # (words,) uint64, sorted
    rows: np.ndarray  # (words,) int32: each key's row in `values`
    values: np.ndarray  # (words, dimensions) in the file's order, as in `VectorChunk`
    pieces: bool = False  # whether the words are subwords, those inside a word marked by ##
    folder: str | None = None  # where the arrays are mapped from
    checksum: int = 0

    def find(self, words: Sequence[str]) -> np.ndarray:
        """Each word's row, or -1."""
        keys = hash_strings(words)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.rows[at], -1)

    def take(self, rows: np.ndarray) -> np.ndarray:
        """`(rows, dimensions)` float32"""
        return widen(np.asarray(self.values[rows]))

    def detached(self) -> "WordVectors":
        """Without the arrays that `folder` holds."""
        return replace(self, keys=self.keys[:0], rows=self.rows[:0], values=self.values[:0])


def in_memory(keys: np.ndarray, values: np.ndarray, pieces: bool = False) -> WordVectors:
    order = np.argsort(keys, kind="stable")  # so a repeated word keeps its first vector
    return WordVectors(keys[order], order.astype(np.int32), values, pieces)


def widen(values: np.ndarray) -> np.ndarray:
    return (
        (values.astype(np.uint32) << 16).view(np.float32) if values.dtype == np.uint16 else values
    )


def write_store(folder: Path, blocks: Iterable[VectorChunk], pieces: bool = False) -> WordVectors:
    """Stream blocks into a new store. It stays 16 bits wide for as long as they all are."""
    from isal.isal_zlib import crc32

    with files.atomic(folder) as scratch:
        scratch.mkdir()
        path, all_keys, checksum = scratch / "values.bin", [], 0
        stored: np.dtype = np.dtype(np.uint16)
        path.touch()
        for keys, values in blocks:
            if values.dtype != stored and stored == np.uint16:
                stored = values.dtype
                _widen_file(path)
            values = np.ascontiguousarray(values if values.dtype == stored else widen(values))
            with path.open("ab") as file:
                file.write(values.data)
            checksum = crc32(values.data, checksum)
            all_keys.append(keys)
        index = in_memory(np.concatenate(all_keys), values)
        for name in ("keys", "rows"):
            (scratch / f"{name}.bin").write_bytes(getattr(index, name).data)
        about = {"words": len(index.keys), "dimensions": values.shape[1], "dtype": stored.name}
        about |= {"pieces": pieces, "checksum": zlib.crc32(index.keys.data, checksum)}
        files.write_json(scratch / "store.json", about)
    return open_store(folder)


def open_store(folder: Path) -> WordVectors:
    def mapped(name: str, dtype: str, *shape: int) -> np.ndarray:
        return np.asarray(np.memmap(folder / f"{name}.bin", dtype, "r", shape=shape))

    try:
        about = files.read_json(folder / "store.json")
        words = about["words"]
        values = mapped("values", about["dtype"], words, about["dimensions"])
        keys, rows = mapped("keys", "uint64", words), mapped("rows", "int32", words)
        return WordVectors(
            keys, rows, values, about["pieces"], str(folder.absolute()), about["checksum"]
        )
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise NewsdeskError(
            f"The word vectors in {folder} are missing or damaged. Run dvc pull or dvc repro. "
            "To use a model outside its project, run newsdesk export there."
        ) from None


def _widen_file(path: Path) -> None:
    with files.atomic(path) as scratch, path.open("rb") as old, scratch.open("wb") as new:
        while data := old.read(2**24):
            new.write(widen(np.frombuffer(data, np.uint16)).data)
