"""From a corpus's files to its three parts."""

from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np

from newsdesk.cells import Table, folded
from newsdesk.corpus.labels import Labels, fit_task, read_labels
from newsdesk.corpus.parts import PARTS, Part, Truth
from newsdesk.corpus.rows import Rows, read_rows
from newsdesk.corpus.stratify import (
    group_ids,
    grouped_split,
    join_groups,
    published_split,
    text_groups,
    too_small,
)
from newsdesk.messages import listing, plural
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split


@dataclass(frozen=True)
class Division:
    tables: dict[str, Table]
    truth: Truth
    notes: tuple[str, ...]


def divide(sources: dict[str, Path], corpus: Corpus, settings: Split) -> Division:
    rows = read_rows(sources, corpus)
    labels = read_labels(rows.table, corpus)
    groups = _groups(rows.table, corpus, settings)
    notes = [*rows.notes, *labels.notes]
    chosen = _choose(rows, labels, groups, corpus, settings, notes)
    task, targets = fit_task(labels, chosen["train"], corpus)
    if task.unseen:
        notes.append(f"No training row has {listing(task.unseen)}: those rows count as mistakes.")

    columns = dict(rows.table.columns)
    for at, spellings in enumerate(labels.spellings):
        indices = labels.values[:, at].astype(int).tolist()
        columns[labels.columns[at]] = [spellings[index] for index in indices]
    table = Table(columns, rows.table.name)
    tables = {part: table.take(each.tolist()) for part, each in chosen.items()}
    parts = {
        part: Part(targets[each], row_keys(tables[part], labels.columns), groups[each])
        for part, each in chosen.items()
    }
    sizes = ", ".join(f"{len(each):,} {part}" for part, each in chosen.items())
    notes.append(f"Split {plural(len(table), 'row')}: {sizes}.")
    return Division(tables, Truth(task, parts), tuple(notes))


def row_keys(table: Table, labels: tuple[str, ...]) -> np.ndarray:
    """`(rows,)` hashes of every cell but the labels. Repeated rows are told apart by their turn."""
    names = sorted((name for name in table.columns if name not in labels), key=folded)
    rows = map("\x1f".join, zip(*(table[name] for name in names), strict=True))
    digests = b"".join([blake2b(row.encode(), digest_size=8).digest() for row in rows])
    keys = np.frombuffer(digests, "<u8").copy()
    order = np.argsort(keys, kind="stable")
    ranked = keys[order]
    keys[order] += (np.arange(len(keys)) - np.searchsorted(ranked, ranked)).astype(np.uint64)
    return keys


def _groups(table: Table, corpus: Corpus, settings: Split) -> np.ndarray:
    groupings = []
    if settings.duplicates == "together" and corpus.text:
        groupings.append(text_groups(corpus.texts(table)))
    if settings.group:
        column = table.find(settings.group, "split.group")
        groupings.append(group_ids(map(str.strip, table[column])))
    if len(groupings) == 2:
        return join_groups(*groupings)
    return groupings[0] if groupings else np.arange(len(table))


def _choose(
    rows: Rows, labels: Labels, groups: np.ndarray, corpus: Corpus, shares: Split, notes: list[str]
) -> dict[str, np.ndarray]:
    """Each part's rows. A part with a file of its own is that file; the others are carved out."""
    given = {part: np.flatnonzero(rows.origin == part.encode()) for part in PARTS[1:]}
    free = np.flatnonzero(np.isin(rows.origin, [b"all", b"train"]))
    valid = 0.0 if len(given["valid"]) else shares.valid
    test = 0.0 if len(given["test"]) else shares.test
    strata, names = _strata(labels, corpus)
    strata, groups = strata[free], groups[free]

    carved = None
    if shares.duplicates == "anywhere" and not shares.group:
        carved = published_split(strata, valid, test, shares.seed)
    if carved is None:
        naming = (shares.group,) if shares.group else corpus.text or corpus.inputs
        keys = row_keys(Table({name: rows.table[name] for name in naming}), ())[free]
        carved = grouped_split(strata, groups, valid, test, shares.seed, keys)
        small = too_small(strata, groups).tolist()
        if small and names and (valid or test):
            shown = listing([names[stratum] for stratum in small], 10)
            notes.append(f"Too few rows or groups to split, so all in train: {shown}.")
    chosen = {part: free[each] for part, each in zip(PARTS, carved, strict=True)}
    for part, share in ("valid", valid), ("test", test):
        if share and not len(chosen[part]):
            notes.append(f"There are too few rows or groups to give {part} any.")
    return chosen | {part: each for part, each in given.items() if len(each)}


def _strata(labels: Labels, corpus: Corpus) -> tuple[np.ndarray, list[str]]:
    """`(rows,)` indices of what to keep in proportion, and their names where they are classes."""
    if corpus.task == "classification":
        # The published recipe's draws depend on the alphabetical order of the labels.
        names = sorted(labels.spellings[0])
        rank = np.argsort(np.argsort(np.array(labels.spellings[0], object)))
        return rank[labels.values[:, 0].astype(int)], names
    if corpus.task == "multilabel":
        rarest = min(labels.values.T, key=lambda column: min(Counter(column.tolist()).values()))
        return rarest.astype(int), []
    return np.zeros(len(labels.values), int), []
