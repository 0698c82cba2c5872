"""Parquet files."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from newsdesk.cells import Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.tables.grid import check_names
from newsdesk.tables.layout import BLOCK_CHARACTERS, BLOCK_ROWS
from newsdesk.tables.raw import RawFile, check_size, reporting_damage


def read(raw: RawFile, wanted: Sequence[str]) -> Iterator[Table]:
    from pyarrow import ArrowException

    with raw.seekable() as file, reporting_damage(raw.name, ArrowException):
        yield from _tables(file, raw.name, wanted)


def _tables(file: Any, name: str, wanted: Sequence[str]) -> Iterator[Table]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(file, page_checksum_verification=True)
    names = list(_columns(parquet.schema_arrow.empty_table(), wanted))
    check_names(parquet.schema_arrow.names, name)
    if not names:
        raise NewsdeskError(f"{name} is empty.")
    about = parquet.metadata
    stored = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    stored = max(stored, about.num_rows * len(names), 1)
    check_size(stored, name)
    block_rows = min(BLOCK_ROWS, max(1, about.num_rows * BLOCK_CHARACTERS // stored))
    size = rows = 0
    for batch in parquet.iter_batches(block_rows, use_threads=False):
        size, rows = size + batch.nbytes, rows + batch.num_rows
        check_size(size, name)  # a repeated value is stored once, so the file may say too little
        yield Table({key: _cells(each) for key, each in _columns(batch, wanted).items()}, name)
    if rows != about.num_rows:
        raise ValueError(f"it promises {about.num_rows:,} rows and holds {rows:,}")
    if not rows:
        yield Table({key: [] for key in names}, name)


def _columns(batch: Any, wanted: Sequence[str]) -> dict[str, Any]:
    """The fields of a struct are columns with dotted names, unless it is wanted whole."""
    from pyarrow.types import is_struct

    columns, whole = {}, set(map(folded, wanted))
    waiting = list(zip(batch.schema.names, batch.columns, strict=True))
    while waiting:
        name, column = waiting.pop(0)
        if is_struct(column.type) and folded(name) not in whole:
            names = [f"{name}.{field.name}" for field in column.type]
            waiting[:0] = zip(names, column.flatten(), strict=True)
        elif not name.startswith("__index_level_"):
            columns[name] = column
    return columns


def _cells(column: Any) -> list[str]:
    import pyarrow

    try:
        cells = column.cast(pyarrow.large_string()).fill_null("").to_pylist()
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError):  # lists, structs and bytes
        return list(map(_nested, column.to_pylist()))
    if pyarrow.types.is_floating(column.type):
        return ["" if cell == "nan" else cell for cell in cells]
    return cells


def _nested(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_nested)
    return "" if value is None else str(value)
