"""Which row this is, whatever else about the table changes."""

from collections import Counter
from hashlib import blake2b

import numpy as np

from newsdesk.cells import Names, Table, folded
from newsdesk.settings.corpus import Corpus, Naming

KEY_BITS = 48
CHANCE_TWINS = 10


def id_columns(table: Table, corpus: Corpus | Naming) -> Names:
    """Those of `corpus.id`, or else all but the labels."""
    if corpus.id:
        return tuple(table.find(name, "corpus.id") for name in corpus.id)
    labels = set(map(table.find, corpus.label))
    return tuple(name for name in table.columns if name not in labels)


def digests(table: Table, columns: Names) -> np.ndarray:
    """`(rows,)` 64-bit hashes of these columns' cells."""
    rows = map(
        "\x1f".join, zip(*(table[name] for name in sorted(columns, key=folded)), strict=True)
    )
    return np.frombuffer(
        b"".join([blake2b(row.encode(), digest_size=8).digest() for row in rows]), "<u8"
    )


def identities(table: Table, corpus: Corpus | Naming) -> np.ndarray:
    """`(rows,)` `digests`. A row whose ID was left empty is known by its inputs."""
    columns = id_columns(table, corpus)
    found = digests(table, columns).copy()
    empty = digests(Table({name: [""] for name in columns}), columns)
    if len(rows := np.flatnonzero(found == empty)):
        found[rows] = digests(table.take(rows.tolist()), corpus.inputs)
    return found


def row_keys(identity: np.ndarray, precedence: np.ndarray) -> np.ndarray:
    """`(rows,)` distinct keys. Rows of one identity take turns, by `precedence` and then place."""
    keys = identity & np.uint64(2**KEY_BITS - 1)
    order = np.lexsort((precedence, keys))
    ranked = keys[order]
    keys[order] += (np.arange(len(keys)) - np.searchsorted(ranked, ranked)).astype(np.uint64)
    return keys


def spelled_key(key: int) -> str:
    return f"{key % 2**KEY_BITS:012x}"


def repeats_by_chance(table: Table, columns: Names) -> bool:
    """Whether these columns have so few values that rows which agree in them are no copies."""
    twins = float(len(table))
    for name in columns:
        counts = np.fromiter(Counter(table[name]).values(), float)
        twins *= ((counts / len(table)) ** 2).sum()
        if twins < CHANCE_TWINS:
            return False
    return True


def handles(table: Table, naming: Naming) -> list[str]:
    """What a sheet calls each row. The letter keeps a spreadsheet from reading it as a number."""
    return [f"r{spelled_key(key)}" for key in identities(table, naming).tolist()]
