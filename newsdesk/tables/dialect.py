"""What separates the cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import Text
from newsdesk.tables.header import Row, are_numbers, best_match, filled
from newsdesk.tables.layout import Layout

if TYPE_CHECKING:
    from _csv import Reader

ONE_COLUMN = "\udfff"  # half a character, so decoded text never holds it
_SEPARATORS = "\t;|,"  # rarest in prose and in numbers first, which settles ties
_SPELLED = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoting: bool = True
    padded: bool = False  # a space follows each separator
    hinted: bool = False  # the first line is Excel's "sep=;"

    def reader(self, lines: Iterable[str], strict: bool = True) -> "Reader":
        csv.field_size_limit(limits.TEXT_CHARACTERS)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )


def find_dialect(text: Text, wanted: Sequence[str], layout: Layout) -> Dialect:
    """The separator that shows the wanted names, else the one that gives rows of equal width."""
    hint = _EXCEL_HINT.match(text.head)
    head = text.head[hint.end() :] if hint else text.head
    stated = _checked(layout.separator) if layout.separator is not None else hint and hint[1]
    names = layout.columns or (() if are_numbers(wanted) or layout.header is False else wanted)
    trials = [(dialect, _sample(head, dialect)) for dialect in _candidates(stated, layout.quoting)]
    dialect, rows = max(trials, key=lambda trial: _score(trial[1], names, layout))
    if not stated and _is_one_column(text, rows, names, wanted, layout):
        dialect = replace(dialect, separator=ONE_COLUMN)
    return replace(dialect, padded=_is_padded(dialect, rows), hinted=bool(hint))


def _candidates(stated: str | None, quoting: bool | None) -> Iterator[Dialect]:
    for separator in stated or _SEPARATORS:
        for quoted in (True, False) if quoting is None else (quoting,):
            yield Dialect(separator, quoted)


def _checked(separator: str) -> str:
    separator = _SPELLED.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise NewsdeskError(
            f'corpus.separator is {separator!r}. Set it to one character, such as ";", or to tab.'
        )
    return separator


def _sample(head: str, dialect: Dialect) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # the full reading reports it, with its line
        rows.extend(islice(dialect.reader(io.StringIO(head), strict=False), _SAMPLE_ROWS))
    return rows


def _evenness(rows: list[Row], layout: Layout) -> float:
    """The share of rows that have the usual width, which is more than one cell."""
    widths = Counter(len(row) for row in rows if row)
    if layout.columns:
        return widths[len(layout.columns)] / max(widths.total(), 1)
    return max((n for width, n in widths.items() if width > 1), default=0) / max(widths.total(), 1)


def _score(rows: list[Row], names: Sequence[str], layout: Layout) -> tuple[int, bool, float]:
    index, count = best_match(rows, names)
    return count, bool(count) and len(rows[index]) > 1, _evenness(rows, layout)


def _is_one_column(
    text: Text, rows: list[Row], names: Sequence[str], wanted: Sequence[str], layout: Layout
) -> bool:
    """Whether commas and the like are only punctuation, in a list of texts."""
    if layout.columns:
        return len(layout.columns) == 1
    index, count = best_match(rows, names)
    if count:
        return len(rows[index]) == 1
    if are_numbers(wanted) and max(map(int, wanted)) > 1:
        return False
    if len(next(filter(filled, rows), [])) == 1:
        return _evenness(rows, layout) <= 0.5
    return text.source.suffix not in (".csv", ".tsv") and _evenness(rows, layout) < 0.8


def _is_padded(dialect: Dialect, rows: list[Row]) -> bool:
    spaced = [all(cell[0] == " " for cell in row[1:] if cell) for row in rows if any(row[1:])]
    return dialect.separator in ",;" and sum(spaced) > max(1, len(spaced) / 2) and spaced[0]
