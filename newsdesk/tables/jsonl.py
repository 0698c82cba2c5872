"""JSON Lines, and a JSON array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from newsdesk.cells import Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt
from newsdesk.tables.decoding import Text, longest_record
from newsdesk.tables.grid import check_names
from newsdesk.tables.layout import BLOCK_CHARACTERS, BLOCK_ROWS

Record = dict[str, Any]

_START = re.compile(r'\s*(\[\s*)?\{\s*("(?:[^"\\\n]|\\.)*+"\s*:|\})')
_GAP = re.compile(r"[\s,\ufeff]*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_REMEDY = 'Write one object for each row, such as {"text": "...", "label": "..."}.'


def recognizes(text: Text) -> bool:
    named = text.source.suffix in (".json", ".jsonl", ".ndjson")
    return bool(_START.match(text.head)) or named


def read(text: Text) -> Iterator[Table]:
    # Any row may bring a new key, so a file of several blocks is read twice.
    blocks = _blocks(text)
    opening = list(islice(blocks, 2))
    columns = _columns(chain(opening, blocks), text.name)
    records = opening[0]
    if not columns:
        raise NewsdeskError(f"{text.name} is empty.")
    if len(opening) == len(records) == 1 and all(map(_is_nested, records[0].values())):
        raise NewsdeskError(f"{text.name} is one JSON object, not a list of rows. {_REMEDY}")
    for records in opening if len(opening) == 1 else _blocks(text):
        yield Table({name: _cells(records, keys) for name, keys in columns.items()}, text.name)


def _columns(blocks: Iterable[list[Record]], name: str) -> dict[str, list[str]]:
    """Each column's keys: spellings that differ only in case are one, unless a row has both."""
    keys: dict[str, None] = {}
    distinct: set[str] = set()
    for records in blocks:
        for shape in dict.fromkeys(map(tuple, records)):
            keys.update(dict.fromkeys(shape))
            if len(set(map(folded, shape))) < len(shape):
                distinct.update(shape)
        check_names(list(keys), name)
    groups: dict[tuple[bool, str], list[str]] = {}
    for key in keys:
        groups.setdefault((True, key) if key in distinct else (False, folded(key)), []).append(key)
    check_names([_whole(group[0]) for group in groups.values()], name)
    return {_whole(group[0]): group for group in groups.values()}


def _cells(records: list[Record], keys: list[str]) -> list[str]:
    values = [record.get(keys[0]) for record in records]
    for key in keys[1:]:
        values = [record.get(key, value) for record, value in zip(records, values, strict=True)]
    cells = [
        value if type(value) is str else "" if value is None else _typed(value) for value in values
    ]
    return list(map(_whole, cells)) if _HALF_CHARACTER.search("".join(cells)) else cells


def _whole(text: str) -> str:
    """Text cut in the middle of an emoji leaves an escape that no file can hold."""
    return _HALF_CHARACTER.sub("\ufffd", text)


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | dict)


def _typed(value: Any, depth: int = 0) -> str:
    """A value as JSON, with its numbers as they were typed."""
    if isinstance(value, bytes):
        return value.decode()
    if depth > 100:
        return "..."
    if isinstance(value, list):
        return "[" + ", ".join([_typed(item, depth + 1) for item in value]) + "]"
    if isinstance(value, dict):
        pairs = [f"{_typed(key)}: {_typed(item, depth + 1)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False)


def _record(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        check_names([key for key, _ in pairs], "this object")
    return record


# Numbers arrive as bytes, which keeps their spelling and tells them from strings.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_record,
    parse_int=str.encode,
    parse_float=str.encode,
    parse_constant=lambda word: None if word == "NaN" else word.encode(),
)


def _blocks(text: Text) -> Iterator[list[Record]]:
    """The objects, in at least one block, whether they stand on lines or in an array."""
    pieces = text.pieces()
    buffer, at, lines = "", 0, 1
    records: list[Record] = []
    size, opened, closed = 0, False, False
    in_array = text.head.lstrip().startswith("[")

    def mistake(problem: str) -> NewsdeskError:
        return NewsdeskError(f"{text.name}, line {lines + buffer.count(chr(10), 0, at)}: {problem}")

    while True:
        at = _GAP.match(buffer, at).end()  # type: ignore[union-attr]
        mark = buffer[at : at + 1]
        if mark == "{" and not closed:
            try:
                record, end = _DECODER.raw_decode(buffer, at)
            except json.JSONDecodeError as error:
                problem = f"this is not valid JSON ({error.msg.removesuffix(' at')}). {_REMEDY}"
            except NewsdeskError as error:
                raise mistake(str(error)) from None
            except RecursionError:
                raise mistake(f"this object is nested too deeply. {_REMEDY}") from None
            else:
                if len(records) == BLOCK_ROWS or size > BLOCK_CHARACTERS:
                    yield records
                    records, size = [], 0
                records.append(record)
                size, at = size + end - at, end
                continue
        elif in_array and not closed and mark == ("]" if opened else "["):
            opened, closed, at = True, opened, at + 1
            continue
        elif mark:
            found = excerpt(buffer[at : at + 100].partition("\n")[0])
            raise mistake(f"{found} is not a row of the table. {_REMEDY}")
        # The piece has ended, perhaps in the middle of an object.
        if len(buffer) - at > longest_record():
            raise mistake(f"this object is too long, or {problem}")
        if (piece := next(pieces, None)) is None:
            break
        buffer, at, lines = buffer[at:] + piece, 0, lines + buffer.count("\n", 0, at)
    if mark:
        raise mistake(problem)
    if in_array and not closed:
        raise mistake("the array is never closed, so the file is cut short. Save it again.")
    yield records
