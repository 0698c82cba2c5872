"""A table of text cells, and the clean CSV form in which stages hand it on."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path

from newsdesk import limits
from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.files import atomic

_BATCH_ROWS = 512  # few enough to be freed before the garbage collector visits them
_NEEDS_QUOTES = re.compile(r'[",\r\n]').search


def folded(name: str) -> str:
    """A column name without its case, surrounding spaces and Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).strip()


def excerpt(text: str, length: int = 60) -> str:
    """The start of a cell or a line, on one line and safe to print."""
    start = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:length])
    return start + ("..." if len(text) > length else "")


def listing(names: Sequence[str], most: int = 30) -> str:
    """Names or cells for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(excerpt, names[:most])) + more


@dataclass(frozen=True)
class Table:
    """Columns of equal length. Every cell is the text that was typed; a missing one is ""."""

    columns: dict[str, list[str]]
    name: str = "the table"

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def find(self, wanted: str, setting: str = "") -> str:
        """The column's real name: exact, else ignoring case, outer spaces and Unicode form."""
        if wanted in self.columns:
            return wanted
        alike = [name for name in self.columns if folded(name) == folded(wanted)]
        if len(alike) == 1:
            return alike[0]
        remedy = f" Set {setting} to one of them." if setting else ""
        if alike:
            raise NewsdeskError(
                f'{self.name} has several columns like "{wanted}": {listing(alike)}.{remedy}'
            )
        guess = did_you_mean(wanted, map(excerpt, self.columns))
        raise NewsdeskError(
            f'{self.name} has no column "{wanted}".{guess} '
            f"Its columns are: {listing(list(self.columns))}.{remedy}"
        )

    def __getitem__(self, wanted: str) -> list[str]:
        return self.columns[self.find(wanted)]

    def take(self, rows: Iterable[int]) -> "Table":
        """These rows, in this order."""
        chosen = list(rows)
        columns = {name: [cells[row] for row in chosen] for name, cells in self.columns.items()}
        return Table(columns, self.name)


def concatenate(tables: Iterable[Table]) -> Table:
    """The rows of all tables, under the first one's name. A column that one lacks is ""."""
    columns: dict[str, list[str]] = {}
    name, rows = None, 0
    for table in tables:
        name = name or table.name
        unmatched: dict[str, list[str]] = {}
        for known in columns.keys() - table.columns.keys():
            unmatched.setdefault(folded(known), []).append(known)
        for column, cells in table.columns.items():
            if column not in columns and len(alike := unmatched.pop(folded(column), [])) == 1:
                column = alike[0]
            if column not in columns:
                columns[column] = [""] * rows
            columns[column] += cells
        rows += len(table)
        for cells in columns.values():
            cells += [""] * (rows - len(cells))
    return Table(columns, name or Table.name)


def write_csv(table: Table, path: Path) -> None:
    """Write UTF-8 CSV with LF line ends, which `read_csv` turns back into the same table."""
    # csv.writer leaves a carriage return unquoted when lines end in LF, which splits the row.
    columns = [_quoted([name, *cells]) for name, cells in table.columns.items()]
    lines = map(",".join, zip(*columns, strict=True))
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        while batch := list(islice(lines, _BATCH_ROWS)):
            file.write("\n".join([line or '""' for line in batch]) + "\n")


def _quoted(cells: list[str]) -> list[str]:
    return ['"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES(cell) else cell for cell in cells]


def read_csv(path: Path, only: Sequence[str] | None = None) -> Table:
    """The table that `write_csv` wrote, or `only` some of its columns."""
    csv.field_size_limit(limits.TEXT_CHARACTERS)
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.reader(file, strict=True)
        try:
            names = next(reader, [])
            table = Table({name: [] for name in names}, path.name)
            if only is not None:
                table = Table({table.find(name): [] for name in only}, path.name)
            places = {name: itemgetter(place) for place, name in enumerate(names)}
            while rows := list(islice(reader, _BATCH_ROWS)):
                if set(map(len, rows)) != {len(names)}:
                    raise csv.Error("a row has the wrong number of cells")
                for name, cells in table.columns.items():
                    cells += map(places[name], rows)
        except (csv.Error, UnicodeDecodeError) as error:
            raise NewsdeskError(
                f"{path} is not as newsdesk wrote it ({error}). Delete it and run dvc repro."
            ) from None
    return table
