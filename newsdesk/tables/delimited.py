"""CSV, TSV and their relatives."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from newsdesk import limits
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import Text
from newsdesk.tables.dialect import Dialect, find_dialect
from newsdesk.tables.grid import Rows, to_tables
from newsdesk.tables.layout import BLOCK_ROWS, Layout
from newsdesk.tables.quoting import is_quoted, refuse_merged_rows


def read(text: Text, wanted: Sequence[str], layout: Layout) -> Iterator[Table]:
    dialect = find_dialect(text, wanted, layout)
    if layout.quoting is None:
        blocks = _rows(text, replace(dialect, quoting=is_quoted(text, dialect)))
        blocks = refuse_merged_rows(blocks, dialect.separator, text.name)
    else:
        blocks = _rows(text, dialect)
    return to_tables(blocks, text.name, wanted, layout)


def _rows(text: Text, dialect: Dialect) -> Iterator[Rows]:
    fetched = 0

    def counted() -> Iterator[list[str]]:
        nonlocal fetched
        for lines in text.lines():
            fetched += len(lines)
            yield lines

    reader = dialect.reader(chain.from_iterable(counted()))
    cells: list[list[str]] = []
    starts, stop = [1], 0
    try:
        if dialect.hinted:
            next(filter(None, reader), None)
            starts = [reader.line_num + 1]
        for row in reader:
            line = reader.line_num
            cells.append(row)
            starts.append(line + 1)
            # A block ends with the piece of text in which it began, which bounds its size.
            stop = stop or min(fetched + 1, line + BLOCK_ROWS - 1)
            if line >= stop:
                yield Rows(cells, starts[:-1])
                cells, starts, stop = [], starts[-1:], 0
    except csv.Error as error:
        raise NewsdeskError(f"{text.name}, line {starts[-1]}: {_explain(error)}") from None
    if cells:
        yield Rows(cells, starts[:-1])


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return (
            f"a cell is longer than the limit of {limits.TEXT_CHARACTERS:,} characters. Shorten "
            "it, or close the quote that opens it."
        )
    return (
        "a quote opens a cell in this row, and no quote closes it at the cell's end. Close it, "
        'and write a quote inside a quoted cell twice (""). If this file does not quote its '
        "cells, set corpus.quoting to false."
    )
