"""The clean CSV form in which stages hand a table on."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path

from newsdesk import limits
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.files import atomic

_BATCH_ROWS = 512  # few enough to be freed before the garbage collector visits them
_NEEDS_QUOTES = re.compile(r'[",\r\n]').search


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
