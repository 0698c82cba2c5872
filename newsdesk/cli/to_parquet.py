"""Predictions as Parquet, with a row group for each block."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, BinaryIO

import pyarrow
from pyarrow.parquet import ParquetWriter

from newsdesk.model.replies import Replies
from newsdesk.tables.nested import as_cells


def write_parquet(blocks: Iterable[Replies], specimen: dict[str, Any], file: BinaryIO) -> None:
    """`specimen` gives the outputs' types, which a block with no answer in it would not show."""
    tables = (_table(block, specimen) for block in blocks)
    first = next(tables)
    with ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _table(block: Replies, specimen: dict[str, Any]) -> pyarrow.Table:
    inputs = {each.name: pyarrow.array(as_cells(each.values), "string") for each in block.inputs}
    outputs = {
        each.name: pyarrow.array(each.values, pyarrow.scalar(specimen[each.name]).type)
        for each in block.outputs
    }
    return pyarrow.table(inputs | outputs)
