"""CSV, TSV and their relatives."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain

from newsdesk import limits
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import TextFile
from newsdesk.tables.dialect import Dialect, find_dialect
from newsdesk.tables.grid import Grid, to_tables
from newsdesk.tables.layout import BLOCK_ROWS, Layout
from newsdesk.tables.quoting import refuse_merged_rows, settle_quoting
from newsdesk.tables.titles import Cells


def read(text: TextFile, wanted: Sequence[str]) -> Iterator[Table]:
    dialect = settle_quoting(text, find_dialect(text, wanted))
    blocks = _rows(text, dialect)
    if text.raw.layout.quoting is None:
        blocks = refuse_merged_rows(blocks, dialect.separator, text)
    return to_tables(blocks, text.raw, wanted)


def _rows(text: TextFile, dialect: Dialect) -> Iterator[Grid]:
    fetched = 0

    def counted() -> Iterator[list[str]]:
        nonlocal fetched
        for lines in text.lines():
            fetched += len(lines)
            yield lines

    reader = dialect.reader(chain.from_iterable(counted()))
    cells: list[Cells] = []
    starts, stop = [1], 0
    try:
        if dialect.hinted:
            next(filter(None, reader), None)
            starts = [reader.line_num + 1]
        for row in reader:
            line = reader.line_num
            cells.append(tuple(row))
            starts.append(line + 1)
            # A block ends with the piece of text in which it began, which bounds its size.
            stop = stop or min(fetched + 1, line + BLOCK_ROWS - 1)
            if line >= stop:
                yield Grid(cells, starts[:-1])
                cells, starts, stop = [], starts[-1:], 0
    except csv.Error as error:
        raise NewsdeskError(
            f"{text.name}, line {starts[-1]}: {_explain(error, text.raw.layout)}"
        ) from None
    if cells:
        yield Grid(cells, starts[:-1])


def _explain(error: csv.Error, layout: Layout) -> str:
    if "field limit" in str(error):
        return (
            f"a cell is longer than the limit of {limits.TEXT_CHARACTERS:,} characters. Shorten "
            "it, or close the quote that opens it."
        )
    return (
        "a quote opens a cell in this row, and no quote closes it at the cell's end. Close it, "
        'and write a quote inside a quoted cell twice (""). If this file does not quote its '
        f"cells, {layout.switch('quoting', False)}."
    )
