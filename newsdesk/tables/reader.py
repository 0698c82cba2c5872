"""The one reader of users' tables, for the pipeline, `init` and `predict`.

`archives` unpacks a file and `decoding` decodes it. One module for each format turns it into
blocks; those whose header is just another row leave the naming to `header` and `grid`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from newsdesk import limits
from newsdesk.cells import Table, concatenate, folded
from newsdesk.errors import NewsdeskError
from newsdesk.tables import delimited, directories, fasttext, jsonl, parquet, sheets
from newsdesk.tables.archives import open_raw
from newsdesk.tables.decoding import as_text, detect_encoding
from newsdesk.tables.layout import Layout
from newsdesk.tables.members import MemberError, as_parts
from newsdesk.tables.raw import RawFile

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
    with open_raw(path, layout) as raw:
        for block in _blocks(raw, wanted):
            _check_lengths(block)
            yield block if keep_empty else _without_empty_rows(block)


def stream_parts(
    path: Path, wanted: Sequence[str], layout: Layout = _UNSTATED
) -> tuple[dict[str, Iterator[Table]], list[str]]:
    """The blocks of `train`, `valid` and `test`, or of `all`; and the members that are no part."""
    blocks = stream_table(path, wanted, layout)
    try:
        return {"all": chain([next(blocks)], blocks)}, []
    except MemberError as error:
        if layout.member or not (parts := as_parts(error.members)):
            raise
        others = [member for member in error.members if member not in parts.values()]
    layouts = {part: replace(layout, member=member) for part, member in parts.items()}
    return {part: stream_table(path, wanted, each) for part, each in layouts.items()}, others


def stream_lines(path: Path, column: str, layout: Layout = _UNSTATED) -> Iterator[Table] | None:
    """Each line of a plain list of texts as a row of `column`. None for any other file."""
    with open_raw(path, layout) as raw:
        if raw.kind != "text" or replace(layout, encoding=None, member=None) != _UNSTATED:
            return None
        text = as_text(raw)
    first = text.head.partition("\n")[0]
    has_header = folded(column) in (
        folded(cell).strip("\"'") for cell in re.split(r"[,;|@^~]", first)
    )
    if has_header or "\t" in first or jsonl.recognizes(text) or fasttext.recognizes(text):
        return None

    def blocks() -> Iterator[Table]:
        with open_raw(path, layout) as raw:
            for lines in replace(text, raw=raw).lines():
                yield Table({column: [line.removesuffix("\n") for line in lines]}, raw.name)

    return blocks()


def encoding_of(path: Path, layout: Layout = _UNSTATED) -> str | None:
    """The encoding that a file, or its training part, is read in. None for a binary format."""
    try:
        with open_raw(path, layout) as raw:
            return detect_encoding(raw) if raw.kind in ("text", "classes") else None
    except MemberError as error:
        if layout.member or not (parts := as_parts(error.members)):
            raise
        return encoding_of(path, replace(layout, member=parts["train"]))


def _blocks(raw: RawFile, wanted: Sequence[str]) -> Iterator[Table]:
    if raw.kind == "classes":
        return directories.read(raw)
    if raw.kind == "workbook":
        return sheets.read(raw, wanted)
    if raw.kind == "parquet":
        return parquet.read(raw, wanted)
    text, layout = as_text(raw), raw.layout
    if layout.separator is None and jsonl.recognizes(text):
        return jsonl.read(text, wanted)
    if layout.separator is None and layout.columns is None and fasttext.recognizes(text, wanted):
        return fasttext.read(text)
    return delimited.read(text, wanted)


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
