"""JSON Lines, a JSON array of rows, and a JSON object of such arrays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any

from newsdesk.cells import Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.tables import label_studio
from newsdesk.tables.decoding import TextFile
from newsdesk.tables.grid import Grid, check_names, to_tables
from newsdesk.tables.label_studio import Record
from newsdesk.tables.layout import BLOCK_ROWS
from newsdesk.tables.members import MemberError
from newsdesk.tables.nested import as_cells, flatten, too_wide, whole
from newsdesk.tables.scanner import REMEDY, scan

_START = re.compile(r'\s*((\[\s*)?\{\s*("(?:[^"\\\n]|\\.)*+"\s*:|\})|\[\s*\[\s*")')


def recognizes(text: TextFile) -> bool:
    return bool(_START.match(text.head)) or text.raw.suffix in (".json", ".jsonl", ".ndjson")


def read(text: TextFile, wanted: Sequence[str]) -> Iterator[Table]:
    opening = list(islice(scan(text), 2))
    if not opening[0]:
        raise NewsdeskError(f"{text.name} is empty.")
    is_short = len(opening) == 1
    if is_short and len(opening[0]) == 1 and text.head.lstrip()[0] == "{":
        opening = _rows_of_object(opening[0][0], text, wanted)
    first = opening[0][0]

    def blocks(checked: bool = True) -> Iterable[list[Any]]:
        return opening if is_short else scan(text, checked)

    if isinstance(first, list):
        return to_tables(_grids(blocks()), text.raw, wanted, unit="row")
    # Any row may bring a new key, so a file of several blocks is read twice.
    survey, rows = blocks(checked=False), blocks()
    if label_studio.is_task(first) and not _names_keys(first, wanted):
        names = label_studio.name_questions(blocks(checked=False), wanted)
        survey, rows = (label_studio.as_rows(each, names) for each in (survey, rows))
    else:
        wanted = (*wanted, *too_wide(opening[0]))
    columns = _columns((flatten(records, wanted) for records in survey), text.name)
    if any("." in name for name in columns):
        rows = (flatten(records, wanted) for records in rows)
    return (_table(records, columns, text.name) for records in rows)


def _rows_of_object(only: Record, text: TextFile, wanted: Sequence[str]) -> list[list[Any]]:
    """A file's only object is a row, or else holds the rows under one of its keys."""
    member = text.raw.layout.member
    plain = {folded(key) for key, value in only.items() if not isinstance(value, list | dict)}
    if not member and (plain.intersection(map(folded, wanted)) or label_studio.is_task(only)):
        return [[only]]
    keys = [key for key, value in only.items() if _is_rows(value)]
    if not keys and plain:
        return [[only]]
    if not keys:
        raise NewsdeskError(f"{text.name} is one JSON object, not a list of rows. {REMEDY}")
    if member not in keys and (member or len(keys) > 1):
        problem = f'has no member "{member}"' if member else "holds several lists of rows"
        raise MemberError(f"{text.name} {problem}", "keys", keys, text.raw.layout)
    rows = only[member or keys[0]]
    return [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) in ({list}, {dict})


def _names_keys(task: Record, wanted: Sequence[str]) -> bool:
    """Whether the user finds their own way through the export, by dotted names."""
    return any("." in name and name.partition(".")[0] in task for name in wanted)


def _grids(blocks: Iterable[list[Any]]) -> Iterator[Grid]:
    start = 1
    for rows in blocks:
        yield Grid([tuple(as_cells(row)) for row in rows], range(start, start + len(rows)))
        start += len(rows)


def _table(records: list[Record], columns: dict[str, list[str]], name: str) -> Table:
    return Table({column: _cells(records, keys) for column, keys in columns.items()}, name)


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
    if not keys:
        raise NewsdeskError(f"{name} is empty.")
    groups: dict[tuple[bool, str], list[str]] = {}
    for key in keys:
        groups.setdefault((True, key) if key in distinct else (False, folded(key)), []).append(key)
    check_names([whole(group[0]) for group in groups.values()], name)
    return {whole(group[0]): group for group in groups.values()}


def _cells(records: list[Record], keys: list[str]) -> list[str]:
    values = list(map(dict.get, records, repeat(keys[0])))
    for key in keys[1:]:
        values = [record.get(key, value) for record, value in zip(records, values, strict=True)]
    return as_cells(values)
