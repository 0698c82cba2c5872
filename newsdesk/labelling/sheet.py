"""A sheet: each row's handle, ID and inputs, a model's suggestion, and empty label columns."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.cells import Table
from newsdesk.corpus.identity import handles
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import sheet
from newsdesk.settings.corpus import Naming

HANDLE = "row_key"
WIDEST_COLUMN = 80


def new_sheet(rows: Table, naming: Naming, said: np.ndarray) -> Table:
    """`said` are a model's `(rows, label columns)`. Labels that the rows have are shown too."""
    labels = tuple(map(rows.find, naming.label))
    columns = {HANDLE: handles(rows, naming)}
    columns |= {rows.find(name): rows[name] for name in naming.id + naming.inputs}
    has_labels = not rows.blank(labels).any()
    for name, answers in zip(labels, said.T, strict=True):
        extras = {"current": rows[name]} if has_labels else {}
        for title, cells in (extras | {"suggested": list(map(_typed, answers))}).items():
            title = f"{title}_{name}" if labels[1:] else title
            while rows.has(title):
                title += "_"
            columns[title] = cells
    return Table(columns | {name: [""] * len(rows) for name in labels})


def check_output(path: Path, naming: Naming) -> None:
    """Only a sheet with no answers may be replaced."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise NewsdeskError(f"A sheet is CSV or xlsx. Give {path.name} one of those endings.")
    if not path.exists():
        return
    from newsdesk.tables.reader import read_table

    try:
        old = read_table(path, (HANDLE, *naming.label))
        is_empty = old.has(HANDLE) and old.blank(naming.label).all()
    except NewsdeskError:
        is_empty = False
    if not is_empty:
        raise NewsdeskError(f"{path} has answers in it, or is no sheet. Name another file.")


def save_sheet(table: Table, path: Path) -> None:
    lines = [tuple(table.columns), *zip(*table.columns.values(), strict=True)]
    if path.suffix.lower() == ".csv":
        files.write_text(path, "\ufeff" + sheet(lines))  # the mark tells Excel that it is UTF-8
        return
    from xlsxwriter import Workbook

    with files.atomic(path) as scratch, scratch.open("wb") as file, Workbook(file) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # for the same bytes each time
        page, text = book.add_worksheet(), book.add_format({"num_format": "@", "text_wrap": True})
        page.freeze_panes(1, 0)
        for column, cells in enumerate(zip(*lines, strict=True)):
            width = min(max(*map(len, cells), 20) + 2, WIDEST_COLUMN)
            page.set_column(column, column, width, text)  # so that a typed 007 stays 007
            for row, cell in enumerate(cells):
                if cell:
                    page.write_string(row, column, cell, text)


def _typed(answer: object) -> str:
    """As one would type it into the label column."""
    if isinstance(answer, list):
        is_plain = answer and not any("," in tag for tag in answer)
        return ", ".join(answer) if is_plain else json.dumps(answer, ensure_ascii=False)
    return f"{answer:.6g}" if isinstance(answer, float) else str(answer)
