"""Working out what a user's table holds, where they have not said."""

from dataclasses import dataclass

import numpy as np

from newsdesk.corpus.numbers import decimal_mark, parse_numbers
from newsdesk.corpus.table import Table, folded, listing
from newsdesk.errors import NewsdeskError
from newsdesk.settings.schema import Names, TaskKind

MOST_NUMBERED_CLASSES = 20
ROWS_PER_NUMBERED_CLASS = 8


@dataclass(frozen=True)
class Roles:
    """The columns that the user named."""

    label: Names = ()
    text: Names = ()
    numeric: Names = ()
    categorical: Names = ()

    @property
    def inputs(self) -> Names:
        return self.text + self.numeric + self.categorical


def assign_roles(table: Table, named: Roles, decimal: str | None, spared: Names) -> Roles:
    """Under the table's own spelling. With no input named, all columns but IDs are inputs."""
    if not named.label and "label" not in map(folded, table.columns):
        raise NewsdeskError(
            f"Name the column to predict with --label: {listing(list(table.columns))}."
        )
    label = tuple(table.find(name, "--label") for name in named.label or ("label",))
    found = {
        role: [table.find(name, f"--{role}") for name in getattr(named, role)]
        for role in ("text", "numeric", "categorical")
    }
    if not named.inputs:
        taken = {*label, *map(table.find, spared)}
        for name in table.columns:
            if name not in taken and (role := _role(name, table[name], decimal)):
                found[role].append(name)
        if not any(found.values()):
            raise NewsdeskError(f"{table.name} has no column to learn from. Name one with --text.")
    return Roles(label, *map(tuple, found.values()))


def guess_task(table: Table, labels: Names, decimal: str | None) -> TaskKind:
    if len(labels) > 1:
        answers = ({folded(cell) for cell in set(table[name])} - {""} for name in labels)
        return "multilabel" if all(len(each) <= 2 for each in answers) else "regression"
    values = _numbers(labels[0], table[labels[0]], decimal)
    if values is None or _is_id(labels[0], values):
        return "classification"  # which refuses an ID, with the reason
    distinct = len(np.unique(values))
    if (values % 1).any():
        are_codes = distinct <= min(10, max(2, len(values) / ROWS_PER_NUMBERED_CLASS))
        return "classification" if are_codes else "regression"
    # Whole numbers name classes if they are few, or form a run in which each is well used.
    is_run = np.ptp(values) < 1.1 * distinct and len(values) >= ROWS_PER_NUMBERED_CLASS * distinct
    is_few = distinct <= min(MOST_NUMBERED_CLASSES, max(2, len(values) / 2))
    return "classification" if is_few or (is_run and values.min() <= 1) else "regression"


def _role(name: str, cells: list[str], decimal: str | None) -> str | None:
    filled = [cell for cell in cells if cell.strip()]
    distinct = len(set(filled))
    if distinct < 2:
        return None
    if (values := _numbers(name, cells, decimal)) is not None:
        return None if _is_id(name, values) else "numeric"
    words = np.mean(
        [len(cell.split()) if cell.isascii() else len(cell) / 3 for cell in filled[:5000]]
    )
    if distinct <= max(12, 0.05 * len(filled)) and (words < 4 or distinct < len(filled) / 2):
        return "categorical"
    if words >= 2 or folded(name) == "text":
        return "text"
    return "categorical" if distinct <= len(filled) / 2 else None


def _numbers(name: str, cells: list[str], decimal: str | None) -> np.ndarray | None:
    if not (mark := decimal_mark(cells, name, decimal)):
        return None
    values = parse_numbers(cells, name, mark)
    return values[~np.isnan(values)]


def _is_id(name: str, values: np.ndarray) -> bool:
    """Whole numbers that never repeat, and either count the rows or are called an ID."""
    if len(values) <= 10 or (values % 1).any() or len(np.unique(values)) < len(values):
        return False
    called_so = folded(name).replace("_", " ").split()[-1:] == ["id"] or name.endswith(("Id", "ID"))
    return called_so or bool(np.ptp(values) < 1.5 * len(values))
