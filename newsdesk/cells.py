"""A table of text cells, and the roles of its columns."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.messages import excerpt, listing

if TYPE_CHECKING:
    import numpy as np


def folded(name: str) -> str:
    """A column name without its case, surrounding spaces and Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).strip()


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

    def has(self, wanted: str) -> bool:
        return folded(wanted) in map(folded, self.columns)

    def blank(self, names: Iterable[str]) -> "np.ndarray":
        """`(names, rows)`: which cells of these columns are empty."""
        import numpy as np

        return np.array([[not cell.strip() for cell in self[name]] for name in names], bool)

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


Names = tuple[str, ...]


@dataclass(frozen=True)
class Columns:
    """The columns that a model reads."""

    text: Names = ()
    numeric: Names = ()
    categorical: Names = ()
    decimal: Literal[".", ","] | None = None

    @property
    def inputs(self) -> Names:
        return self.text + self.numeric + self.categorical

    def texts(self, table: Table) -> list[str]:
        """Each row's text. Several text columns are read as one."""
        cells = [table[name] for name in self.text]
        return cells[0] if len(cells) == 1 else list(map("\n".join, zip(*cells, strict=True)))

    @property
    def is_one_text(self) -> bool:
        return len(self.text) == len(self.inputs) == 1
