"""Which row names the columns, if any does."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from newsdesk.cells import folded
from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.messages import excerpt, listing
from newsdesk.tables.layout import Layout
from newsdesk.tables.titles import NUMBER, Cells, filled, usual_kind

TITLE_ROWS = 50
_SAMPLE_ROWS = 1000
_USUAL_NAMES = re.compile(r"id|text|title|sentence|message|body|labels?|class|category|target")


@dataclass(frozen=True)
class Header:
    names: Cells  # "" where a column has none
    body: int  # the index of the first row of data
    typed: Cells | None = None  # the row that gave the names


def are_numbers(wanted: Sequence[str]) -> bool:
    return bool(wanted) and all(re.fullmatch("[1-9][0-9]{0,4}", name) for name in wanted)


def best_match(rows: Sequence[Cells], wanted: Sequence[str]) -> tuple[int, int]:
    """The index of the row that holds the most wanted names, and how many it holds."""
    names = set(map(folded, wanted))
    best, widest, after_gap = (0, 0), 0, False
    for index, row in enumerate(rows[:TITLE_ROWS] if names else ()):
        count = len(names.intersection(map(folded, row)))
        # One name alone may be a value in the data, unless what stands above it is a title.
        if count > best[1] and (count > 1 or after_gap or filled(row) > widest):
            best = index, count
        after_gap = not filled(row) and widest <= 2 and index <= 10
        widest = max(widest, filled(row))
    return best


def find_header(rows: Sequence[Cells], wanted: Sequence[str], layout: Layout, name: str) -> Header:
    """The header among a table's first rows."""
    first = next((index for index, row in enumerate(rows) if filled(row)), None)
    if first is None:
        raise NewsdeskError(f"{name} is empty.")
    if layout.columns:
        return _stated(rows, list(layout.columns), layout.header)
    if layout.header is False:
        return _numbered(len(rows[first]), 0)
    top = _below_titles(rows, first)
    row, below = rows[top], _same_width(rows[top + 1 : _SAMPLE_ROWS], rows[top])
    if are_numbers(wanted) and max(map(int, wanted)) <= len(row):
        return _by_number(rows, top, wanted, layout, name)
    index, count = best_match(rows, wanted)
    if count:
        return _named(rows, index)
    is_data = layout.header is None and _looks_like_data(row, below)
    if (wanted or is_data or _is_prose(row)) and (at := _sorted_in(rows, wanted)):
        return _named(rows, at)
    if wanted:
        guess = did_you_mean(wanted[0], map(excerpt, row))
        raise NewsdeskError(
            f'{name} has no column "{wanted[0]}".{guess} Its first row is: '
            f"{listing(row)}. If that is not a header, name the columns by number, from 1 to "
            f"{len(row)} (as in --text 2), or list their names in {layout.spell('columns')}."
        )
    return _numbered(len(row), 0) if is_data else _named(rows, top)


def _sorted_in(rows: Sequence[Cells], wanted: Sequence[str]) -> int | None:
    """The index of a header that stands among the data, where sorting a sheet has put it."""
    names = set(map(folded, wanted))
    for index, row in enumerate(rows):
        places = [place for place, cell in enumerate(row) if folded(cell) in names]
        if len(places) > 1 or ((places or not names) and len(row) > 1 and has_usual_names(row)):
            return index
        # One name alone may be a value, unless the rows around it, the first too, are unlike it.
        if places and not _looks_like_data(row, _same_width(rows, row)):
            kinds = {usual_kind(each, places[0]) for each in (rows[:1], rows[:_SAMPLE_ROWS])}
            if kinds in ({"phrase"}, {"number"}):
                return index
    return None


def _named(rows: Sequence[Cells], index: int) -> Header:
    return Header([cell.strip() for cell in rows[index]], index + 1, rows[index])


def _numbered(width: int, body: int) -> Header:
    return Header([str(number + 1) for number in range(width)], body)


def _stated(rows: Sequence[Cells], names: Cells, header: bool | None) -> Header:
    index, count = best_match(rows, names)
    first = next(index for index, row in enumerate(rows) if filled(row))
    if header is not False and count == len(names) and (count > 1 or index == first):
        if list(map(folded, rows[index])) != list(map(folded, names)) and header is None:
            return _named(rows, index)  # the same names in another order
        return Header(names, index + 1, rows[index])
    if header:
        return Header(names, _below_titles(rows, first) + 1)
    return Header(names, 0)


def _by_number(
    rows: Sequence[Cells], top: int, wanted: Sequence[str], layout: Layout, name: str
) -> Header:
    row, header = rows[top], layout.header
    named = set(wanted) <= {cell.strip() for cell in row}
    if named and (header or _counts_up(row)):
        return _named(rows, top)
    if header:
        return _numbered(len(row), top + 1)
    below = _same_width(rows[top + 1 : _SAMPLE_ROWS], row)
    if named and not _looks_like_data(row, below) and not any(" " in cell for cell in row):
        return _named(rows, top)
    if named or _counts_up(row, least=2) or _looks_like_header(row, below):
        raise NewsdeskError(
            f"{name}: the columns are asked for by number, but the first row may be a header: "
            f'"{excerpt(", ".join(row), 200)}". If it is one, use its names or '
            f"{layout.switch('header', True)}. If it is data, {layout.switch('header', False)}."
        )
    return _numbered(len(row), 0)


def _below_titles(rows: Sequence[Cells], first: int) -> int:
    """The first row that is not a title: a lone cell, or a short row above an empty one.

    A header may be one name short, since pandas gives none to its index.
    """
    counts = [filled(row) for row in rows[: first + 2 * TITLE_ROWS]]
    usual = Counter(count for count in reversed(counts) if count).most_common(1)[0][0]
    top = first
    for index in range(first, min(first + TITLE_ROWS, len(counts) - 1)):
        above_index = counts[index] and not rows[index][0] and any(rows[index + 1][:1])
        if counts[index] >= usual or (above_index and counts[index] == usual - 1):
            return index if max(counts[top:index], default=0) <= 1 else top
        if not counts[index]:
            top = index + 1
    return top if counts[top] else first


def _same_width(rows: Sequence[Cells], header: Cells) -> list[Cells]:
    return [row for row in rows if len(row) == len(header) and row != header]


def _counts_up(row: Cells, least: int = 1) -> bool:
    """Whether the cells are 0, 1, 2... or 1, 2, 3..., as programs name columns."""
    cells = [cell.strip() for cell in row if cell.strip()]
    runs = ([str(number) for number in range(start, start + len(cells))] for start in (0, 1))
    return len(cells) >= least and cells in runs


def _looks_like_data(row: Cells, below: list[Cells]) -> bool:
    if _counts_up(row) or has_usual_names(row):
        return False
    recurs = any(
        cell.strip() and cell == other[place] for other in below for place, cell in enumerate(row)
    )
    numbers = [cell for cell in row if NUMBER.fullmatch(cell)]
    return recurs or len(numbers) == len(row) or any("." in cell for cell in numbers)


def has_usual_names(row: Cells) -> bool:
    return sum(1 for cell in row if _USUAL_NAMES.fullmatch(folded(cell))) >= min(2, len(row))


def _is_prose(row: Cells) -> bool:
    return any(len(cell.split()) > 3 for cell in row)


def _looks_like_header(row: Cells, below: list[Cells]) -> bool:
    if _looks_like_data(row, below) or _is_prose(row):
        return False
    for place, cell in enumerate(row):
        cells = [other[place] for other in below if other[place].strip()]
        if _USUAL_NAMES.fullmatch(folded(cell)):
            return True
        if cells and cell.strip() and not NUMBER.fullmatch(cell):
            few_values = min(Counter(cells).values()) >= 2 or len(set(cells)) * 10 <= len(cells)
            if few_values or all(map(NUMBER.fullmatch, cells)):
                return True
    return False
