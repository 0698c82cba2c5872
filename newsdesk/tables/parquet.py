"""Parquet files."""

import json
from collections.abc import Iterator
from typing import Any

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.tables.archives import Source, check_size
from newsdesk.tables.grid import check_names
from newsdesk.tables.layout import BLOCK_CHARACTERS, BLOCK_ROWS


def read(source: Source) -> Iterator[Table]:
    import pyarrow

    with source.seekable() as file:
        try:
            yield from _tables(file, source.name)
        except NewsdeskError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise NewsdeskError(
                f"{source.name} is damaged or cut short ({str(error).strip()}). "
                "Download or save it again."
            ) from None


def _tables(file: Any, name: str) -> Iterator[Table]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(file, page_checksum_verification=True)
    names = [key for key in parquet.schema_arrow.names if not key.startswith("__index_level_")]
    check_names(names, name)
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
        yield Table({key: _cells(batch.column(key)) for key in names}, name)
    if rows != about.num_rows:
        raise ValueError(f"it promises {about.num_rows:,} rows and holds {rows:,}")
    if not rows:
        yield Table({key: [] for key in names}, name)


def _cells(column: Any) -> list[str]:
    import pyarrow

    try:
        cells = column.cast(pyarrow.large_string()).to_pylist()
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError):  # lists, structs and bytes
        return list(map(_nested, column.to_pylist()))
    missing = (None, "nan") if pyarrow.types.is_floating(column.type) else (None,)
    return ["" if cell in missing else cell for cell in cells]


def _nested(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_nested)
    return "" if value is None else str(value)
