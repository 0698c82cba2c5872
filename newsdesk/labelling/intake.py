"""From a filled sheet to a batch of labels."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from newsdesk.cells import Names, Table
from newsdesk.corpus.batches import Batch, Entry, all_labels, is_same, places, with_batches
from newsdesk.corpus.identity import handles, id_columns
from newsdesk.corpus.rows import UsableRows
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import from_spreadsheet
from newsdesk.labelling.sheet import HANDLE
from newsdesk.messages import excerpt, listing, plural
from newsdesk.settings.corpus import Corpus, Naming
from newsdesk.tasks.speller import Speller

MOST_MISTAKES = 10


class Intake(NamedTuple):
    batch: Batch
    new: Names  # labels that the corpus did not have
    unchanged: int  # rows


def take_in(
    sheet: Table, rows: UsableRows, corpus: Corpus, earlier: Sequence[Batch], meant: Names = ()
) -> Intake:
    """Any mistake refuses the whole sheet. `meant` are new labels that resemble old ones."""
    rows = with_batches(rows, corpus, earlier)
    table, labels = all_labels(rows, corpus)
    naming = Naming(id_columns(table, corpus), corpus.inputs, tuple(map(table.find, corpus.label)))
    read = corpus.task_type.read(rows.table, corpus.labelling)
    task, _ = corpus.task_type.fit(read, np.arange(len(rows.table)), corpus.labelling)
    speller = Speller(task.outputs, corpus.classes.items(), meant)

    sheet = _answered(sheet, naming)
    found, typed = (
        _find(sheet, table, naming),
        list(zip(*map(sheet.__getitem__, naming.label), strict=True)),
    )
    own = handles(table, naming)
    entries: dict[tuple[str, Names], Entry] = {}
    mistakes, counts = [], Counter(typed)
    # Of two spellings of a new label, the commoner is taken as meant.
    for line in sorted(range(len(sheet)), key=lambda line: -counts[typed[line]]):
        try:
            _check_row(table, found[line], naming)
            for row in [row for row in found[line] if labels[row]] or found[line][:1]:
                was = labels[row]
                now = tuple(
                    was[at]
                    if was and not cell
                    else task.entered(cell, at, corpus.labelling, speller)
                    for at, cell in enumerate(typed[line])
                )
                entry = Entry(own[row], was, now)
                if entries.setdefault((entry.row, was), entry) != entry:
                    raise NewsdeskError("It stands twice, with different labels.")
        except NewsdeskError as error:
            mistakes.append(f"  {_describe(sheet, line, naming)}: {error}")
    if mistakes:
        heading = f"{sheet.name} has {plural(len(mistakes), 'mistake')}, so nothing was taken in."
        raise NewsdeskError("\n".join([heading, *mistakes[:MOST_MISTAKES]]))

    said = sorted({(entry.row, entry.now) for entry in entries.values()})
    answers = hashlib.sha256(json.dumps(said).encode()).hexdigest()[:12]
    changes = [entry for _, entry in sorted(entries.items()) if not is_same(entry.was, entry.now)]
    if any(batch.answers == answers for batch in earlier):  # it must not undo later corrections
        changes = []
    batch = Batch(answers, naming, tuple(changes))
    return Intake(batch, tuple(speller.new), len(entries) - len(changes))


def _answered(sheet: Table, naming: Naming) -> Table:
    cells = {name: list(map(from_spreadsheet, each)) for name, each in sheet.columns.items()}
    cells |= {
        sheet.find(name): [cell.strip() for cell in cells[sheet.find(name)]]
        for name in naming.label
    }
    sheet = Table(cells, sheet.name).take(
        np.flatnonzero(~sheet.blank(naming.label).all(axis=0)).tolist()
    )
    if not len(sheet):
        raise NewsdeskError(f"{sheet.name} has no answers. They go under {listing(naming.label)}.")
    return sheet


def _find(sheet: Table, table: Table, naming: Naming) -> list[list[int]]:
    """For each line, its rows of the table: by its handle, or else its ID, or else its inputs."""
    if sheet.has(HANDLE):
        wanted = [cell.strip().lower() for cell in sheet[HANDLE]]
    else:
        columns = naming.id if all(map(sheet.has, naming.id)) else naming.inputs
        if not all(map(sheet.has, columns)):
            raise NewsdeskError(
                f"{sheet.name} does not say which rows it is about. It needs the column {HANDLE}, "
                f"or {listing(naming.id)}."
            )
        naming = replace(naming, id=columns, inputs=columns)
        wanted = handles(sheet, naming)
    known = places(table, naming)
    return [known.get(handle, []) for handle in wanted]


def _check_row(table: Table, rows: list[int], naming: Naming) -> None:
    if not rows:
        raise NewsdeskError("The corpus has no such row. Add it to the table, or drop it here.")
    if len({tuple(table[name][row] for name in naming.inputs) for row in rows}) > 1:
        raise NewsdeskError("Rows with different inputs have this ID. Give each its own.")


def _describe(sheet: Table, line: int, naming: Naming) -> str:
    name = next(filter(sheet.has, (*naming.inputs, *naming.id, HANDLE)))
    return f'The row "{excerpt(sheet[name][line], 40)}"'
