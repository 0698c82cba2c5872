"""From rows of cells, as CSV and spreadsheets hold them, to named columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import itemgetter

from newsdesk import limits
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, plural
from newsdesk.tables.header import Header, find_header
from newsdesk.tables.layout import Layout
from newsdesk.tables.raw import RawFile
from newsdesk.tables.titles import Cells, filled, first_data_row


@dataclass(frozen=True)
class Grid:
    """Consecutive rows. A blank line is a row with no cells."""

    cells: list[Cells]  # tuples, which the garbage collector soon stops visiting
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
    blocks: Iterator[Grid], raw: RawFile, wanted: Sequence[str], unit: str = "line"
) -> Iterator[Table]:
    """One table for each block. A row that does not fit the header is an error."""
    first, name = next(blocks, Grid([], [])), raw.name
    check_width(max(map(len, first.cells), default=0), name)
    header = find_header(first.cells, wanted, raw.layout, name)
    first = _without_titles(first, header, name, unit)
    places = _places(header, first.cells, name)
    widths = _widths(header, first.cells, places)
    unnamed = set(range(max(widths))).difference(places.values())
    repeats = _repeats(header)
    width, blank_lines = len(header.names), 0
    for block in chain([first], blocks):
        rows = block.cells
        uneven = set(map(len, rows)) != {width}
        if uneven or unnamed:
            for row, start in zip(rows, block.starts, strict=True):
                if problem := _misfit(row, widths, unnamed, width, raw.layout):
                    raise NewsdeskError(f"{name}, {unit} {start}: {problem}")
        if any(again in rows for again in repeats):
            rows = [row for row in rows if row not in repeats]
        if width == 1 and (uneven or blank_lines):
            rows, blank_lines = _blank_lines_as_rows(rows, blank_lines)
        elif uneven:  # an empty row with no separator is only a gap
            rows = [
                row if len(row) >= width else (*row, *repeat("", width - len(row)))
                for row in rows
                if len(row) > 1 or filled(row)
            ]
        yield Table({key: list(map(itemgetter(at), rows)) for key, at in places.items()}, name)


def _without_titles(block: Grid, header: Header, name: str, unit: str) -> Grid:
    """The rows below the header, after any above it that are data, as in a sheet sorted with it."""
    cells, starts, at = block.cells, list(block.starts), max(header.body - 1, 0)
    top, is_sure = first_data_row(cells[:at], cells[header.body :], len(header.names))
    if not is_sure:
        raise NewsdeskError(
            f"{name}: the header is on {unit} {starts[at]}, but {unit} {starts[top]} looks like "
            f'data: "{excerpt(", ".join(cells[top]), 100)}". If it is, move the header to the top. '
            "If it is a title, delete it or put an empty row under it."
        )
    return Grid(cells[top:at] + cells[header.body :], starts[top:at] + starts[header.body :])


def _places(header: Header, rows: list[Cells], table: str) -> dict[str, int]:
    """Where each column stands. One with neither a name nor a value is a spreadsheet's margin."""
    named = [
        (name or f"column {place + 1}", place)
        for place, name in enumerate(header.names)
        if name or any(row[place].strip() for row in rows if len(row) > place)
    ]
    check_names([name for name, _ in named], table)
    return dict(named)


def _widths(header: Header, rows: list[Cells], places: dict[str, int]) -> set[int]:
    """A row may lack the unnamed cells at the end, or end in separators as the first row does."""
    named = max((place + 1 for place, name in enumerate(header.names) if name), default=1)
    widths = set(range(named, len(header.names) + 1))
    row = next(filter(filled, rows), header.names)
    if len(row) >= named and not filled(row[max(places.values(), default=0) + 1 :]):
        widths.add(len(row))
    return widths


def _repeats(header: Header) -> list[Cells]:
    """The header as it comes again where files were joined end to end."""
    row = header.typed
    if row is None or filled(row) < 2 or not any(map(str.isalpha, "".join(row))):
        return []
    return [row, ("\ufeff" + row[0], *row[1:])]


def _misfit(
    row: Cells, widths: set[int], unnamed: set[int], width: int, layout: Layout
) -> str | None:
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
    separator, quoting, columns = map(layout.spell, ("separator", "quoting", "columns"))
    return (
        f"this row has {plural(len(row), 'cell')}, but the table has {plural(width, 'column')}: "
        f'"{excerpt(" | ".join(row[:50]), 100)}". {advice}. If the row is right, check '
        f"{separator}, {quoting} and {columns}."
    )


def _blank_lines_as_rows(rows: list[Cells], waiting: int) -> tuple[list[Cells], int]:
    """In a single column, a blank line is an empty cell unless only blank lines follow it."""
    end = len(rows)
    while end and not rows[end - 1]:
        end -= 1
    if not end:
        return [], waiting + len(rows)
    return [*repeat(("",), waiting), *(row or ("",) for row in rows[:end])], len(rows) - end
