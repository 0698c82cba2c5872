"""What separates and encloses the cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import TextFile
from newsdesk.tables.header import are_numbers, best_match, has_usual_names
from newsdesk.tables.layout import Layout
from newsdesk.tables.titles import Cells, filled

if TYPE_CHECKING:
    from _csv import Reader

ONE_COLUMN = "\udfff"  # half a character, so decoded text never holds it
_SEPARATORS = "\t;|,"  # rarest in prose and in numbers first, which settles ties
_UNUSUAL_SEPARATORS = "\x01\x1f¦§^~@#$*:"
_SPELLED = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_EVEN = 0.8  # the share of rows that have one width in a table, titles and mistakes apart


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    escaped: bool = False  # a quote inside a cell follows a backslash
    padded: bool = False  # a space follows each separator
    hinted: bool = False  # the first line is Excel's "sep=;"

    def reader(self, lines: Iterable[str], strict: bool = True) -> "Reader":
        csv.field_size_limit(limits.TEXT_CHARACTERS)
        if self.escaped:  # csv drops every backslash, so those that escape nothing are doubled
            escapes = re.escape(f"\\\"'\n{self.separator}")
            lines = map(partial(re.compile(rf"(\\[{escapes}])|(\\)").sub, r"\1\2\2"), lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar="\\" if self.escaped else None,
            skipinitialspace=self.padded,
            strict=strict,
        )


def find_dialect(text: TextFile, wanted: Sequence[str]) -> Dialect:
    """The one that shows the wanted names, else the one that gives rows of equal width."""
    layout, hint = text.raw.layout, _EXCEL_HINT.match(text.head)
    head = text.head[hint.end() :] if hint else text.head
    stated = _stated_separator(layout) or (hint and hint[1])
    names = layout.columns or (() if are_numbers(wanted) or layout.header is False else wanted)

    def best(separators: Iterable[str]) -> tuple[Dialect, list[Cells]]:
        dialects = [each for mark in separators for each in _candidates(mark, head, layout)]
        trials = [(dialect, _sample(head, dialect)) for dialect in dialects]
        return max(trials, key=lambda trial: _score(trial[1], names, layout))

    dialect, rows = best(stated or _SEPARATORS)
    if not stated and (unusual := [mark for mark in _UNUSUAL_SEPARATORS if mark in head]):
        other, other_rows = best(unusual) if _evenness(rows, layout) < _EVEN else (dialect, rows)
        if _is_plainly_a_table(other_rows, names, wanted, layout):
            dialect, rows = other, other_rows
    if not stated and _is_one_column(text, rows, names, wanted):
        dialect = replace(dialect, separator=ONE_COLUMN)
    return replace(dialect, padded=_is_padded(dialect, rows), hinted=bool(hint))


def _candidates(separator: str, head: str, layout: Layout) -> list[Dialect]:
    """In the order that settles ties. Single quotes lead only if each line has a cell in them."""
    if layout.quoting is False:
        return [Dialect(separator, None)]
    dialects = [Dialect(separator)]
    if '\\"' in head:
        dialects.append(Dialect(separator, escaped=True))
    if layout.quoting is None:
        dialects.append(Dialect(separator, None))
    mark = re.escape(separator)
    enclosed = re.compile(rf"(^|{mark} ?)'([^'\\]|\\.|'')*+'({mark}|$)")
    lines = [
        line for line in head.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS] if line.strip(separator)
    ]
    found = [bool(enclosed.search(line)) for line in lines]
    if any(found) and separator not in "'\\":
        single = Dialect(separator, "'", escaped="\\'" in head)
        dialects.insert(0 if all(found[1:-1] or found) else len(dialects), single)
    return dialects


def _stated_separator(layout: Layout) -> str | None:
    if layout.separator is None:
        return None
    separator = _SPELLED.get(layout.separator.lower(), layout.separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise NewsdeskError(
            f'{layout.spell("separator")} is {separator!r}. Set it to one character, such as ";", '
            "or to tab."
        )
    return separator


def _sample(head: str, dialect: Dialect) -> list[Cells]:
    rows: list[Cells] = []
    with suppress(csv.Error):  # the full reading reports it, with its line
        rows.extend(islice(dialect.reader(io.StringIO(head), strict=False), _SAMPLE_ROWS))
    return rows


def _evenness(rows: list[Cells], layout: Layout) -> float:
    """The share of rows that have the usual width, which is more than one cell."""
    widths = Counter(len(row) for row in rows if row)
    if layout.columns:
        return widths[len(layout.columns)] / max(widths.total(), 1)
    return max((n for width, n in widths.items() if width > 1), default=0) / max(widths.total(), 1)


def _score(rows: list[Cells], names: Sequence[str], layout: Layout) -> tuple[int, bool, float]:
    index, count = best_match(rows, names)
    return count, bool(count) and len(rows[index]) > 1, _evenness(rows, layout)


def _wants_second_column(wanted: Sequence[str]) -> bool:
    return are_numbers(wanted) and max(map(int, wanted)) > 1


def _is_plainly_a_table(
    rows: list[Cells], names: Sequence[str], wanted: Sequence[str], layout: Layout
) -> bool:
    """Any tweet may have an @, so it takes a header, or a user who expects several columns."""
    is_expected = _wants_second_column(wanted) or len(layout.columns or ()) > 1
    has_header = _score(rows, names, layout)[1] or any(map(has_usual_names, rows[:1]))
    return (is_expected or has_header) and _evenness(rows, layout) >= _EVEN


def _is_one_column(
    text: TextFile, rows: list[Cells], names: Sequence[str], wanted: Sequence[str]
) -> bool:
    """Whether commas and the like are only punctuation, in a list of texts."""
    layout = text.raw.layout
    if layout.columns:
        return len(layout.columns) == 1
    index, count = best_match(rows, names)
    if count:
        return len(rows[index]) == 1
    if _wants_second_column(wanted):
        return False
    if len(next(filter(filled, rows), [])) == 1:
        return _evenness(rows, layout) <= 0.5
    return text.raw.suffix not in (".csv", ".tsv") and _evenness(rows, layout) < _EVEN


def _is_padded(dialect: Dialect, rows: list[Cells]) -> bool:
    spaced = [all(cell[0] == " " for cell in row[1:] if cell) for row in rows if any(row[1:])]
    return dialect.separator in ",;" and sum(spaced) > max(1, len(spaced) / 2) and spaced[0]
