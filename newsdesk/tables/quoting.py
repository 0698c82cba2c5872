"""Whether quotes enclose cells or are part of the text.

CSV quotes its cells. Tab-separated text comes both ways: Excel and pandas quote, while most
corpora do not, and reading those with quoting swallows the rows between two stray quotes.
"""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from operator import sub

from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import TextFile
from newsdesk.tables.dialect import ONE_COLUMN, Dialect
from newsdesk.tables.grid import Grid
from newsdesk.tables.titles import Cells

_QUOTED_CELL = re.compile(r'(?:^|(?<=\t))"(?:[^"]|"")*+"(?=\t|$)')
_ESCAPED_CELL = re.compile(r'(^|\t)"[^"\t]*\\"')
_NEEDS_QUOTES = re.compile(r'["\t\n]')


@dataclass
class _Evidence:
    """What a reading with quotes met."""

    rows: int = 0
    header: bool = False  # the first row is quoted throughout
    quoted: int = 0  # rows with a quoted cell
    needed: int = 0  # of those, rows that a program had to quote
    commas: int = 0  # of those, rows with a comma, which Excel quotes even between tabs
    bare_comma: bool = False  # a comma in a row with no quote
    stray: int = 0  # rows with a quote that no program would have left so
    doubtful: int | None = None  # the first line of a row that may be several


def settle_quoting(text: TextFile, dialect: Dialect) -> Dialect:
    """The dialect that a file's start suggests, with its quotes judged on the whole file."""
    stated = text.raw.layout.quoting
    if stated is False or dialect.quote == "'":
        return dialect
    doubled = replace(dialect, quote='"', escaped=False)
    if text.has_quotes and text.has_backslashes and _is_escaped(text, doubled):
        return replace(doubled, escaped=True)
    return doubled if stated or _is_quoted(text, doubled) else replace(doubled, quote=None)


def _is_escaped(text: TextFile, doubled: Dialect) -> bool:
    """Whether the file reads well only if a backslash escapes a quote, as Spark writes it."""
    if not any('\\"' in piece for piece in text.pieces()):
        return False
    faults = _faults(text, doubled)
    if not faults or _faults(text, replace(doubled, escaped=True)) >= faults:
        return False
    # Between tabs, quotes are text unless one had to be escaped inside a quoted cell.
    lines = chain.from_iterable(text.lines())
    return doubled.separator != "\t" or any(map(_ESCAPED_CELL.search, lines))


def _faults(text: TextFile, dialect: Dialect) -> float:
    """How many rows are not of the usual width. Infinite if the quotes do not pair up."""
    try:
        widths = Counter(map(len, filter(None, dialect.reader(chain.from_iterable(text.lines())))))
    except csv.Error:
        return math.inf
    return widths.total() - max(widths.values(), default=0)


def _is_quoted(text: TextFile, dialect: Dialect) -> bool:
    one_column = dialect.separator == ONE_COLUMN
    if dialect.separator != "\t" and (not one_column or text.raw.suffix == ".csv"):
        return True
    if not text.has_quotes:
        return False
    found = _gather(text, dialect)
    if found.stray > found.needed:
        return False
    if found.doubtful is None:
        by_excel = found.commas == found.quoted and not found.bare_comma
        throughout = found.header or found.quoted >= max(found.rows - 1, 2)
        return bool(found.needed) or by_excel or throughout
    if found.needed or one_column:
        raise _ambiguous(text, found.doubtful)
    return False


def refuse_merged_rows(blocks: Iterator[Grid], separator: str, text: TextFile) -> Iterator[Grid]:
    """Stop at a quoted cell whose lines are whole rows, with values that other rows have too."""
    for block in blocks:
        known: set[tuple[int, str]] = set()
        heights = map(sub, [*block.starts[1:], math.inf], block.starts)  # the last is not known
        for at in [at for at, height in enumerate(heights) if height > 1]:
            if hidden := _hidden_cells(block.cells[at], separator):
                known = known or {pair for cells in block.cells for pair in enumerate(cells)}
                if hidden & known:
                    raise _ambiguous(text, block.starts[at])
        yield block


def _hidden_cells(row: Cells, separator: str) -> set[tuple[int, str]]:
    """The cells that quotes hide, with their columns, if each line of `row` is as wide as it."""
    lines = [line.split(separator) for line in separator.join(row).split("\n") if line]
    if len(row) < 2 or len(lines) < 2 or any(len(line) != len(row) for line in lines):
        return set()
    quoted = next(place for place, cell in enumerate(row) if "\n" in cell)
    hidden = {pair for line in lines[:-1] for pair in enumerate(line) if pair[0] > quoted}
    hidden |= {pair for line in lines[1:] for pair in enumerate(line) if pair[0] < quoted}
    return {(place, cell) for place, cell in hidden if cell.strip()}


def _ambiguous(text: TextFile, line: int) -> NewsdeskError:
    switch = text.raw.layout.switch
    return NewsdeskError(
        f"{text.name}, line {line}: a quote opens here and closes on a later line, but the lines "
        f"look like rows of their own. If they are one cell, {switch('quoting', True)}. If the "
        f"quotes are part of the text, {switch('quoting', False)}."
    )


def _gather(text: TextFile, dialect: Dialect) -> _Evidence:
    found = _Evidence()
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in chain.from_iterable(text.lines()):
            lines.append(line)
            yield line

    reader = dialect.reader(remembered())
    while True:
        lines.clear()
        try:
            row = next(reader)
        except StopIteration:
            return found
        except csv.Error:
            found.stray += 1
            continue
        found.rows += bool(row)
        if '"' not in lines[0]:
            found.bare_comma = found.bare_comma or "," in lines[0]
            continue
        raw = "".join(lines)
        if '"' in _QUOTED_CELL.sub("", raw):
            found.stray += 1
        elif len(lines) > 1 and lines[0].count("\t") == lines[-1].count("\t") >= len(row) - 1:
            found.doubtful = found.doubtful or reader.line_num - len(lines) + 1
        else:
            found.quoted += 1
            found.header |= found.rows == 1 and len(row) > 1 and raw.count('"') >= 2 * len(row)
            found.commas += "," in raw
            # A program also quotes the empty cell of a single column, to tell it from a gap.
            found.needed += row == [""] or bool(_NEEDS_QUOTES.search("".join(row)))
