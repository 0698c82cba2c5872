"""The labels that came from sheets. They are laid over the table, which stays as it was saved."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.cells import Names, Table, concatenate
from newsdesk.corpus.identity import handles
from newsdesk.corpus.rows import UsableRows
from newsdesk.errors import NewsdeskError
from newsdesk.messages import plural
from newsdesk.records import build
from newsdesk.settings.corpus import Corpus, Naming
from newsdesk.tasks.labels import label_key

CHOSEN = b"sheet"  # the origin of a row that got its first label from one


@dataclass(frozen=True)
class Entry:
    """It holds while the row's label is `was`, so one typed into the table later wins."""

    row: str  # see `handles`
    was: Names  # a cell for each label column; none for a row of the pool
    now: Names


@dataclass(frozen=True)
class Batch:
    answers: str  # a hash of the sheet's
    naming: Naming  # as it was then, so that a new corpus.id loses no label
    entries: tuple[Entry, ...]


def read_batches(folder: Path) -> list[Batch]:
    """Those that DVC has a pointer to, the oldest first."""
    paths = [pointer.with_suffix("") for pointer in sorted(folder.glob("*.json.dvc"))]
    for path in paths:
        if not path.exists():
            raise NewsdeskError(f"{path} is not here. Run dvc checkout, or else dvc pull.")
    return [build(Batch, files.read_json(path), {}) for path in paths]


def all_labels(rows: UsableRows, corpus: Corpus) -> tuple[Table, list[Names]]:
    """The labelled rows and then the others, and the label cells of each, spelled one way."""
    task = corpus.task_type
    cells = task.canonical(task.read(rows.table, corpus.labelling), corpus.labelling)
    labels = [*zip(*cells.values(), strict=True), *[()] * len(rows.unlabelled)]
    return concatenate([rows.table, rows.unlabelled]), labels


def places(table: Table, naming: Naming) -> dict[str, list[int]]:
    """The rows of each handle."""
    for name in naming.id:
        if not table.has(name):
            raise NewsdeskError(
                f'{table.name} has no column "{name}", by which the labels from sheets find their '
                "rows. Put it back."
            )
    found = defaultdict(list)
    for row, handle in enumerate(handles(table, naming)):
        found[handle].append(row)
    return dict(found)


def with_batches(rows: UsableRows, corpus: Corpus, batches: Sequence[Batch]) -> UsableRows:
    if not batches:
        return rows
    table, labels = all_labels(rows, corpus)
    origin = np.concatenate([rows.origin, np.full(len(rows.unlabelled), b"all")])
    rows_of, is_free = cache(partial(places, table)), ~np.isin(origin, [b"valid", b"test"])
    columns, taken, lost = tuple(map(table.find, corpus.label)), 0, 0
    for batch in batches:
        if not is_same(batch.naming.label, columns):
            lost += len(batch.entries)
            continue
        for entry in batch.entries:
            found = rows_of(batch.naming).get(entry.row, [])
            found = [row for row in found if is_free[row]] or found
            found = [row for row in found if labels[row]] or found[:1]
            for row in found:
                if is_same(labels[row], entry.was):
                    labels[row] = entry.now
                if not entry.was and is_free[row]:
                    origin[row] = CHOSEN
            holds = any(is_same(labels[row], entry.now) for row in found)
            taken, lost = taken + holds, lost + (not holds)

    notes = [f"Took {plural(taken, 'label')} from {plural(len(batches), 'sheet')}."]
    if lost:
        notes.append(f"Left out {lost:,} more, whose rows are gone or have other labels now.")
    labelled = [row for row, cells in enumerate(labels) if cells]
    cells = {name: [labels[row][at] for row in labelled] for at, name in enumerate(columns)}
    return replace(
        rows,
        table=Table(table.take(labelled).columns | cells, table.name),
        origin=origin[labelled],
        unlabelled=table.take(row for row, cells in enumerate(labels) if not cells),
        notes=(*rows.notes, *notes),
    )


def is_same(left: Names, right: Names) -> bool:
    return list(map(label_key, left)) == list(map(label_key, right))
