"""What Python callers pass to a model, as a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from newsdesk import limits
from newsdesk.cells import Columns, Table, concatenate, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing


def as_table(rows: Any, reads: Columns) -> Table:
    """The columns that the model reads, under the names that it knows them by."""
    if isinstance(rows, str | bytes):
        raise NewsdeskError("Pass a list of texts, not one text: predict([text]).")
    if not isinstance(rows, Table):
        rows = _named(rows, reads)
    return Table({name: rows[name] for name in reads.inputs}, rows.name)


def cells(values: Any, numeric: bool = False) -> list[str]:
    """A column as text. None and NaN are empty."""
    listed = values.tolist() if hasattr(values, "tolist") else list(values)
    if set(map(type, listed)) - {str}:
        listed = [_cell(value, numeric) for value in listed]
    if max(map(len, listed), default=0) > limits.TEXT_CHARACTERS:
        raise NewsdeskError(f"A text is past the limit of {limits.TEXT_CHARACTERS:,} characters.")
    return listed


def _named(rows: Any, reads: Columns) -> Table:
    if isinstance(rows, Mapping) or hasattr(rows, "columns"):
        return _of_columns(rows, reads)
    if getattr(rows, "ndim", 1) == 1:
        rows = rows.tolist() if hasattr(rows, "tolist") else list(rows)
        if rows and isinstance(rows[0], Mapping):
            return concatenate(_of_columns({key: [row[key]] for key in row}, reads) for row in rows)
        if not rows or not isinstance(rows[0], list | tuple):
            return _by_position([rows] * (1 if rows else len(reads.inputs)), reads)
    return _by_position(list(np.array(rows, object).T), reads)


def _of_columns(columns: Any, reads: Columns) -> Table:
    if len(set(columns)) < len(list(columns)):
        raise NewsdeskError("Two columns of the input have the same name.")
    numeric = set(map(folded, reads.numeric))
    if any(isinstance(columns[name], str) or np.isscalar(columns[name]) for name in columns):
        raise NewsdeskError("Pass a list of rows, not one row: predict([row]).")
    table = Table(
        {str(name): cells(columns[name], folded(str(name)) in numeric) for name in columns},
        "The input",
    )
    if len(set(map(len, table.columns.values()))) > 1:
        raise NewsdeskError("The columns of the input differ in length.")
    return table


def _by_position(columns: list[Any], reads: Columns) -> Table:
    if len(columns) != len(reads.inputs):
        raise NewsdeskError(
            f"This model reads the columns {listing(reads.inputs)}, but got {len(columns)}. "
            "Pass a DataFrame or a dict of columns."
        )
    named = zip(reads.inputs, columns, strict=True)
    return Table(
        {name: cells(values, name in reads.numeric) for name, values in named}, "The input"
    )


def _cell(value: Any, numeric: bool) -> str:
    if isinstance(value, bytes):
        raise NewsdeskError("A text is bytes. Decode it first.")
    if isinstance(value, float | np.floating):
        if numeric and np.isfinite(value):  # three decimals alone could be taken for thousands
            return np.format_float_positional(value, min_digits=4)
        # A DataFrame column of codes turns to floats once it has a gap.
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
