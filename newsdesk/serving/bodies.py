"""From a request's body to rows. A refusal names places in the body, and quotes none of it."""

import asyncio
import json
from typing import Any

import numpy as np
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from newsdesk import limits
from newsdesk.cells import Columns, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.features.columns import ColumnFeatures, Numeric
from newsdesk.features.featurizer import Featurizer
from newsdesk.messages import listing
from newsdesk.tables.nested import as_cells

# Numbers stay as they were typed, in the form that `as_cells` takes.
_decode = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode).decode


async def read_body(request: Request) -> bytes:
    """One that is too large is refused unread, if it declares its length."""
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async with asyncio.timeout(limits.REQUEST_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(
            408, f"The body did not arrive whole within {limits.REQUEST_SECONDS} seconds."
        ) from None
    return bytes(body)


def rows_in(body: bytes, featurizer: Featurizer) -> Table:
    reads = featurizer.reads
    key, items = _items(body, reads)
    if len(items) > limits.REQUEST_ROWS:
        raise HTTPException(
            413, f"There are {len(items):,} {key}, and the limit is {limits.REQUEST_ROWS:,}."
        )
    kind, noun = (str, "a string") if key == "texts" else (dict, "an object")
    for at, item in enumerate(items):
        if type(item) is not kind:
            raise HTTPException(422, f"{key}[{at}] is not {noun}.")
    if key == "texts":
        return Table({reads.text[0]: as_cells(items)})

    values = {
        name: [_value(row, name, at) for at, row in enumerate(items)] for name in reads.inputs
    }
    columns = {name: as_cells(each) for name, each in values.items()}
    if block := featurizer.find(ColumnFeatures):
        columns |= {each.name: _numbers(each, values[each.name]) for each in block.numeric}
    return Table(columns)


def _check_size(size: int) -> None:
    if size > limits.REQUEST_BYTES:
        raise HTTPException(413, f"The body is past the limit of {limits.REQUEST_BYTES:,} bytes.")


def _items(body: bytes, reads: Columns) -> tuple[str, list[Any]]:
    try:
        data = _decode(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8.") from None
    except json.JSONDecodeError as error:
        raise HTTPException(400, f"The body is not JSON. {error}") from None
    except RecursionError:
        raise HTTPException(400, "The body is nested too deeply.") from None
    keys = ("texts", "rows") if reads.is_one_text else ("rows",)
    if isinstance(data, dict) and len(data) == 1:
        [(key, items)] = data.items()
        if key in keys and isinstance(items, list):
            return key, items
    raise HTTPException(
        422,
        "The body must be an object with one key: "
        + ('"texts", a list of strings, or ' if reads.is_one_text else "")
        + f'"rows", a list of objects that each have {listing(reads.inputs)}.',
    )


def _value(row: dict[str, Any], name: str, at: int) -> Any:
    keys = [name] if name in row else [key for key in row if folded(key) == folded(name)]
    if len(keys) != 1:
        raise HTTPException(422, f'rows[{at}] needs one "{name}". If it is unknown, send null.')
    if isinstance(value := row[keys[0]], list | dict):
        raise HTTPException(422, f'"{name}" of rows[{at}] is not a string, a number or null.')
    return value


def _numbers(column: Numeric, values: list[Any]) -> list[str]:
    if column.point_groups:  # the model would take JSON's decimal point for one between thousands
        values = [each.replace(b".", b",") if type(each) is bytes else each for each in values]
    cells = as_cells(values)
    try:
        column.encode(cells, np.empty((len(cells), column.width)))
    except NewsdeskError:
        raise HTTPException(
            422, f'A value of "{column.name}" is not a finite number with a clear decimal mark.'
        ) from None
    return cells
