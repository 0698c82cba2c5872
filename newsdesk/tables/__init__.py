"""The one reader of users' tables, for the pipeline, `init` and `predict`.

`sources` unpacks a file. `text` decodes it. One module for each format turns it into blocks; those
whose header is just another row (`delimited`, `sheets`) leave the naming to `header` and `grid`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from newsdesk import limits
from newsdesk.cells import Table, concatenate, folded
from newsdesk.errors import NewsdeskError
from newsdesk.tables import delimited, fasttext, jsonl, parquet, sheets
from newsdesk.tables.archives import Source, open_source
from newsdesk.tables.decoding import as_text
from newsdesk.tables.layout import Layout

__all__ = ["Layout", "read_table", "stream_lines", "stream_table"]

_UNSTATED = Layout()


def read_table(path: Path, wanted: Sequence[str] = (), layout: Layout = _UNSTATED) -> Table:
    """The whole table, without its empty rows. See `stream_table`."""
    return concatenate(stream_table(path, wanted, layout))


def stream_table(
    path: Path, wanted: Sequence[str] = (), layout: Layout = _UNSTATED, *, keep_empty: bool = False
) -> Iterator[Table]:
    """The table in one or more blocks of bounded size, which all have the same columns.

    `wanted` names the columns that the caller will ask for, which shows where the header is and
    what separates the cells. Rows of empty cells are skipped unless `keep_empty` is set.
    """
    with open_source(path, layout.member) as source:
        for block in _blocks(source, wanted, layout):
            _check_lengths(block)
            yield block if keep_empty else _without_empty_rows(block)


def stream_lines(path: Path, column: str, layout: Layout = _UNSTATED) -> Iterator[Table] | None:
    """Each line of a plain list of texts as a row of `column`. None for any other file."""
    with open_source(path, layout.member) as source:
        if source.kind != "text" or replace(layout, encoding=None, member=None) != _UNSTATED:
            return None
        text = as_text(source, layout.encoding)
        first = text.head.partition("\n")[0]
        has_header = folded(column) in (
            folded(cell).strip('"') for cell in re.split("[,;|]", first)
        )
        if has_header or "\t" in first or jsonl.recognizes(text) or fasttext.recognizes(text):
            return None

    def blocks() -> Iterator[Table]:
        with open_source(path, layout.member) as source:
            for lines in replace(text, source=source).lines():
                yield Table({column: [line.removesuffix("\n") for line in lines]}, source.name)

    return blocks()


def _blocks(source: Source, wanted: Sequence[str], layout: Layout) -> Iterator[Table]:
    if source.kind == "workbook":
        return sheets.read(source, wanted, layout)
    if source.kind == "parquet":
        return parquet.read(source)
    text = as_text(source, layout.encoding)
    if layout.separator is None and jsonl.recognizes(text):
        return jsonl.read(text)
    if layout.separator is None and layout.columns is None and fasttext.recognizes(text):
        return fasttext.read(text)
    return delimited.read(text, wanted, layout)


def _check_lengths(block: Table) -> None:
    for name, cells in block.columns.items():
        if max(map(len, cells), default=0) > limits.TEXT_CHARACTERS:
            raise NewsdeskError(
                f'{block.name}: a cell of column "{name}" is longer than the limit of '
                f"{limits.TEXT_CHARACTERS:,} characters. Shorten or split that text."
            )


def _without_empty_rows(block: Table) -> Table:
    empty: Sequence[int] = range(len(block))
    for cells in block.columns.values():
        if all(map(str.strip, cells)):
            return block
        empty = [row for row in empty if not cells[row].strip()]
        if not empty:
            return block
    return block.take(sorted(set(range(len(block))).difference(empty)))
