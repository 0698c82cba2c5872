"""Keeping users' text from being taken as a command by whatever shows it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from newsdesk.files import write_text

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def for_terminal(text: str) -> str:
    """On one line, with control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def for_spreadsheet(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    is_formula = cell.lstrip(" \n").startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def from_spreadsheet(cell: str) -> str:
    """The inverse of `for_spreadsheet`."""
    return cell[1:] if cell.startswith("'") and for_spreadsheet(cell[1:]) == cell else cell


def sheet(rows: Iterable[Sequence[object]]) -> str:
    """CSV that is safe to open in a spreadsheet. None and NaN are empty cells."""
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return lines.getvalue()


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, sheet([header]) + sheet(rows))


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """A table for the terminal. The columns after the first `left` are aligned to the right."""
    cells = [[for_terminal(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if at < left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )


def _cell(value: object) -> object:
    if isinstance(value, str):  # the csv module would leave a lone carriage return unquoted
        return for_spreadsheet(value).replace("\r\n", "\n").replace("\r", "\n")
    return None if value != value else value
