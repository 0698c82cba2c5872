"""Embeddings that this user has computed before: one SQLite file for each encoder."""

import hashlib
import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

DAYS_KEPT = 30  # since an encoder was last used

Compute = Callable[[list[list[int]]], np.ndarray]
"""The token ids of texts to their embeddings."""


def recall(identity: str, ids: list[list[int]], compute: Compute) -> np.ndarray:
    """What `compute(ids)` gives. Of a text, only a hash is stored."""
    keys = [hashlib.blake2b(np.array(each, np.int32).data, digest_size=16).digest() for each in ids]
    known = _ask(identity, "SELECT key, vector FROM texts WHERE key = ?", zip(keys))
    if new := {key: each for key, each in zip(keys, ids, strict=True) if key not in known}:
        computed = dict(zip(new, map(bytes, compute(list(new.values()))), strict=True))
        _ask(identity, "INSERT OR IGNORE INTO texts VALUES (?, ?)", computed.items())
        known |= computed
    return np.stack([np.frombuffer(known[key], np.float32) for key in keys])


def memory_folder() -> Path:
    """Never NEWSDESK_CACHE: people share that folder, and an embedding tells of its text."""
    if chosen := os.environ.get("NEWSDESK_EMBEDDINGS"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("newsdesk") / "embeddings"


def _ask(identity: str, statement: str, values: Iterable[tuple[bytes, ...]]) -> dict[bytes, bytes]:
    """Run a statement for each of `values`. A cache that fails only costs time."""
    path = memory_folder() / f"embeddings-{identity}.sqlite"
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        for other in path.parent.glob("embeddings-*.sqlite"):
            if time.time() - other.stat().st_mtime > DAYS_KEPT * 24 * 3600:
                other.unlink(missing_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS texts (key BLOB PRIMARY KEY, vector BLOB)")
            return dict(row for each in values for row in database.execute(statement, each))
    except (OSError, sqlite3.Error) as error:
        logging.getLogger("newsdesk").warning("Embeddings are not cached in %s: %s", path, error)
        return {}
