"""The rows of a JSON file, one after another, without holding the whole file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt
from newsdesk.tables.decoding import TextFile, longest_record
from newsdesk.tables.grid import check_names
from newsdesk.tables.layout import BLOCK_CHARACTERS, BLOCK_ROWS

_GAP = re.compile(r"[\s,\ufeff]*")
REMEDY = 'Write one object for each row, such as {"text": "...", "label": "..."}.'


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        check_names([key for key, _ in pairs], "this object")
    return record


def _constant(word: str) -> bytes | None:
    return None if word == "NaN" else word.encode()


def scan(text: TextFile, checked: bool = True) -> Iterator[list[Any]]:
    """The objects or lists, in at least one block, whether they stand on lines or in an array.

    Numbers arrive as bytes, which keeps their spelling and tells them from strings. `checked`
    refuses a key that an object has twice, which takes time.
    """
    decode = json.JSONDecoder(
        object_pairs_hook=_record if checked else None,
        parse_int=str.encode,
        parse_float=str.encode,
        parse_constant=_constant,
    ).raw_decode
    pieces = text.pieces()
    buffer, at, lines = "", 0, 1
    records: list[Any] = []
    size, opened, closed = 0, False, False
    opener = "[" if re.match(r"\s*\[(?!\s*[]{])", text.head) else "{"
    in_array = bool(re.match(r"\s*\[\s*[][{]", text.head))

    def mistake(problem: str) -> NewsdeskError:
        return NewsdeskError(f"{text.name}, line {lines + buffer.count(chr(10), 0, at)}: {problem}")

    while True:
        at = _GAP.match(buffer, at).end()  # type: ignore[union-attr]
        mark = buffer[at : at + 1]
        if mark == opener and opened == in_array and not closed:
            try:
                record, end = decode(buffer, at)
            except json.JSONDecodeError as error:
                problem = f"this is not valid JSON ({error.msg.removesuffix(' at')}). {REMEDY}"
            except NewsdeskError as error:
                raise mistake(str(error)) from None
            except RecursionError:
                raise mistake(f"this object is nested too deeply. {REMEDY}") from None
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
            raise mistake(f"{found} is not a row of the table. {REMEDY}")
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
