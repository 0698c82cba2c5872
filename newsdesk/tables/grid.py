"""From rows of cells, as CSV and spreadsheets hold them, to named columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

from newsdesk import limits
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt
from newsdesk.tables.header import Header, Row, filled, find_header
from newsdesk.tables.layout import Layout


@dataclass(frozen=True)
class Rows:
    """Consecutive rows. A blank line is a row with no cells."""

    cells: list[Row]
    starts: Sequence[int]  # the line, or the sheet's row, on which each starts


def check_width(width: int, table: str) -> None:
    if width > limits.COLUMNS:
        raise NewsdeskError(
            f"{table} has more than the limit of {limits.COLUMNS:,} columns. Use fewer."
        )


def check_names(names: Sequence[str], table: str) -> None:
    check_width(len(names), table)
    for name, count in Counter(names).items():
        if count > 1:
            raise NewsdeskError(
                f'{table} has {count} columns named "{excerpt(name)}". Give each its own name.'
            )


def to_tables(
    blocks: Iterator[Rows], name: str, wanted: Sequence[str], layout: Layout, unit: str = "line"
) -> Iterator[Table]:
    """One table for each block. A row that does not fit the header is an error."""
    first = next(blocks, Rows([], []))
    check_width(max(map(len, first.cells), default=0), name)
    header = find_header(first.cells, wanted, layout, name)
    first = Rows(first.cells[header.body :], first.starts[header.body :])
    places = _places(header, first.cells, name)
    widths = _widths(header, first.cells, places)
    unnamed = set(range(max(widths))).difference(places.values())
    repeats = _repeats(header)
    width, blank_lines = len(header.names), 0
    for block in chain([first], blocks):
        rows = block.cells
        uneven = not widths.issuperset(map(len, rows))
        if uneven or unnamed:
            for row, start in zip(rows, block.starts, strict=True):
                if problem := _misfit(row, widths, unnamed, width):
                    raise NewsdeskError(f"{name}, {unit} {start}: {problem}")
        if width == 1 and (uneven or blank_lines):
            rows, blank_lines = _blank_lines_as_rows(rows, blank_lines)
        elif uneven:  # only empty rows are left to be uneven, and those with no separator are gaps
            rows = [
                row if len(row) in widths else [""] * width
                for row in rows
                if len(row) in widths or len(row) > 1
            ]
        if any(repeat in rows for repeat in repeats):
            rows = [row for row in rows if row not in repeats]
        yield Table({key: list(map(itemgetter(at), rows)) for key, at in places.items()}, name)


def _places(header: Header, rows: list[Row], table: str) -> dict[str, int]:
    """Where each column stands. One with neither a name nor a value is a spreadsheet's margin."""
    named = [
        (name or f"column {place + 1}", place)
        for place, name in enumerate(header.names)
        if name or any(row[place].strip() for row in rows if len(row) > place)
    ]
    check_names([name for name, _ in named], table)
    return dict(named)


def _widths(header: Header, rows: list[Row], places: dict[str, int]) -> set[int]:
    """The header's width, and the first row's if they differ only by separators at the end."""
    needed = max(places.values(), default=0) + 1
    row = next(filter(filled, rows), header.names)
    if len(row) >= needed and not filled(row[needed:]):
        return {len(header.names), len(row)}
    return {len(header.names)}


def _repeats(header: Header) -> list[Row]:
    """The header as it comes again where files were joined end to end."""
    row = header.typed
    if row is None or filled(row) < 2 or not any(map(str.isalpha, "".join(row))):
        return []
    return [row, ["\ufeff" + row[0], *row[1:]]]


def _misfit(row: Row, widths: set[int], unnamed: set[int], width: int) -> str | None:
    if len(row) in widths:
        for place in unnamed:
            if place < len(row) and row[place].strip():
                return (
                    f'"{excerpt(row[place])}" stands in column {place + 1}, which has no name. '
                    "Name that column, or correct the row."
                )
        return None
    if not filled(row):
        return None
    advice = (
        "Put quotes around a cell that holds the separator"
        if len(row) > width
        else "Add the missing cells, or put quotes around a cell that holds a line break"
    )
    return (
        f"this row has {len(row)} cell{'s' * (len(row) > 1)}, but the table has {width} "
        f'column{"s" * (width > 1)}: "{excerpt(" | ".join(row[:50]), 100)}". {advice}. '
        "If the row is right, check corpus.separator, corpus.quoting and corpus.columns."
    )


def _blank_lines_as_rows(rows: list[Row], waiting: int) -> tuple[list[Row], int]:
    """In a single column, a blank line is an empty cell unless only blank lines follow it."""
    end = len(rows)
    while end and not rows[end - 1]:
        end -= 1
    if not end:
        return [], waiting + len(rows)
    return [[""]] * waiting + [row or [""] for row in rows[:end]], len(rows) - end
