"""From JSON values to cells, and from nested objects to columns with dotted names."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from newsdesk.cells import folded

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_DEEPEST = 100
_MOST_FIELDS = 200


def flatten(records: list[dict[str, Any]], wanted: Sequence[str]) -> list[dict[str, Any]]:
    """Objects are opened unless they are wanted whole; lists only where a name leads into one."""
    names = set(map(folded, wanted))
    parents = {name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)}
    if not parents and dict not in set(map(type, chain.from_iterable(map(dict.values, records)))):
        return records

    def opened(name: str, value: Any) -> list[tuple[str, Any]]:
        if type(value) not in (dict, list) or name.count(".") > _DEEPEST:
            return [(name, value)]
        key = folded(name)
        if key not in parents and (
            key in names or type(value) is list or list(value) == ["choices"]
        ):
            return [(name, value)]
        items = value.items() if type(value) is dict else enumerate(value)
        pairs = [pair for inner, item in items for pair in opened(f"{name}.{inner}", item)]
        return [(name, value), *pairs] if key in names else pairs

    return [dict(pair for item in record.items() for pair in opened(*item)) for record in records]


def too_wide(records: list[dict[str, Any]]) -> list[str]:
    """The keys whose objects hold data in their own keys, as counts of words do."""
    names = {name for row in flatten(records, ()) for name in row}
    sizes = Counter(name.partition(".")[0] for name in names)
    return [key for key, size in sizes.items() if size > _MOST_FIELDS]


def as_cells(values: list[Any]) -> list[str]:
    cells = values if set(map(type, values)) == {str} else list(map(_cell, values))
    joined = "".join(cells)
    return (
        list(map(whole, cells))
        if not joined.isascii() and _HALF_CHARACTER.search(joined)
        else cells
    )


def _cell(value: Any) -> str:
    if type(value) is bytes:
        return value.decode()
    return value if type(value) is str else "" if value is None else _typed(value)


def whole(text: str) -> str:
    """Text cut in the middle of an emoji leaves an escape that no file can hold."""
    return _HALF_CHARACTER.sub("\ufffd", text)


def _typed(value: Any, depth: int = 0) -> str:
    """A value as JSON, with its numbers as they were typed."""
    if isinstance(value, bytes):
        return value.decode()
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, list):
        return "[" + ", ".join([_typed(item, depth + 1) for item in value]) + "]"
    if isinstance(value, dict):
        pairs = [f"{_typed(key)}: {_typed(item, depth + 1)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False)
