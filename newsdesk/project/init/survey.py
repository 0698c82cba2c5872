"""Working out what a user's table holds, where they have not said."""

import re
from dataclasses import dataclass

import numpy as np

from newsdesk.cells import Names, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, listing
from newsdesk.numerals import decimal_mark, is_number, parse_numbers
from newsdesk.project.init.label_forms import bookkeeping, label_column
from newsdesk.project.init.screening import recodes, unfit_as_input
from newsdesk.tasks import TaskKind
from newsdesk.tasks.joined import listed
from newsdesk.tasks.labels import label_key

MOST_NUMBERED_CLASSES = 20
ROWS_PER_NUMBERED_CLASS = 4
FEW_CATEGORIES = 12
_ID_NAME = re.compile(r"(?i:(^|[\W_])(uu|gu)?id)\s*$|[a-z](Id|ID)$")
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T][\d:.+\- APMZ]+(UTC)?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    """The columns that the user named."""

    label: Names = ()
    text: Names = ()
    numeric: Names = ()
    categorical: Names = ()
    id: Names = ()

    @property
    def inputs(self) -> Names:
        return self.text + self.numeric + self.categorical


def assign_roles(
    table: Table, named: Roles, decimal: str | None, spared: Names
) -> tuple[Roles, list[str]]:
    """Under the table's own spelling, and why columns were left out.

    With no input named, all are inputs but IDs, dates, personal data and copies of the label.
    """
    label = tuple(table.find(name, "--label") for name in named.label or (label_column(table),))
    found = {
        role: [table.find(name, f"--{role}") for name in getattr(named, role)]
        for role in ("text", "numeric", "categorical")
    }
    ids, reasons = tuple(table.find(name, "--id") for name in named.id), []
    if not named.inputs:
        taken = {*label, *ids, *map(table.find, spared), *bookkeeping(table)}
        for name in (name for name in table.columns if name not in taken):
            if not (role := _role(name, table[name], decimal)):
                continue
            if reason := unfit_as_input(table, name, label):
                reasons.append(f'Left out "{excerpt(name)}": {reason}. --{role} would use it.')
            else:
                found[role].append(name)
        if not any(found.values()):
            lacking = f"{table.name} has no column to learn from. Name one with --text."
            raise NewsdeskError("\n".join([lacking, *reasons]))
    text, numeric, categorical = map(tuple, found.values())
    return Roles(label, text, numeric, categorical, ids), reasons


def choose_id(table: Table, roles: Roles) -> Names:
    """The named columns; an ID column; or the fewest cells that tell the rows apart."""

    def distinct(columns: Names) -> int:
        return len(set(zip(*(table[name] for name in columns), strict=True)))

    if roles.id:
        if distinct(roles.id) < distinct(roles.id + roles.inputs):
            raise NewsdeskError(
                f"--id {listing(roles.id)} is the same in rows that differ. Name a column that no "
                "two rows share, or add another --id. To keep rows together, set split.group."
            )
        return roles.id
    others = tuple(name for name in table.columns if name not in roles.label)
    for name in others:
        cells = table[name]
        if _ID_NAME.search(name) and all(map(str.strip, cells)) and len(set(cells)) == len(cells):
            return (name,)
    # A column that follows the label would change with a correction, and a row's number on sorting.
    steady = tuple(
        name
        for name in others
        if name in roles.inputs
        or not (recodes(table, name, roles.label) or _numbers_rows(table[name]))
    )
    least = roles.text or roles.inputs
    return least if steady == least or distinct(least) == distinct(steady) else steady


def guess_task(table: Table, labels: Names, decimal: str | None) -> TaskKind:
    if len(labels) == 1 and (lists := listed(table[labels[0]])):
        return "multilabel" if max(map(len, lists.values())) > 1 else "classification"
    numbers = [_label_numbers(name, table[name], decimal) for name in labels]
    if len(labels) > 1:
        if all(len({label_key(cell) for cell in set(table[name])} - {""}) <= 2 for name in labels):
            return "multilabel"
        if all(values is not None for values in numbers):
            return "regression"
        raise NewsdeskError(
            "Several label columns must all be numbers, or all have two values. For columns with "
            "more classes, make a project for each."
        )
    if (values := numbers[0]) is None or _counts_rows(values):
        return "classification"  # which refuses an ID, with the reason
    distinct = len(np.unique(values))
    recur = len(values) >= ROWS_PER_NUMBERED_CLASS * distinct
    if (values % 1).any():
        return "classification" if distinct <= 2 or (distinct <= 10 and recur) else "regression"
    if distinct <= min(MOST_NUMBERED_CLASSES, max(2, len(values) / 2)):
        return "classification"
    if recur:
        raise NewsdeskError(
            f'Column "{labels[0]}" has {distinct:,} different whole numbers, which could be '
            "classes or amounts. Add --task classification or --task regression."
        )
    return "regression"


def _role(name: str, cells: list[str], decimal: str | None) -> str | None:
    filled = [cell for cell in cells if cell.strip()]
    distinct, sample = len(set(filled)), filled[:5000]
    is_id = _ID_NAME.search(name) and distinct > FEW_CATEGORIES
    if distinct < 2 or is_id:
        return None
    if (values := _numbers(name, cells, decimal)) is not None:
        return None if _counts_rows(values) else "numeric"
    if all(_DATE.fullmatch(cell.strip()) for cell in sample):
        return None
    words = np.mean([len(cell.split()) if cell.isascii() else len(cell) / 3 for cell in sample])
    is_few = distinct <= max(FEW_CATEGORIES, 0.05 * len(filled))
    if is_few and (words < 4 or distinct < len(filled) / 2):
        return "categorical"
    if words >= 2 or folded(name) == "text":
        return "text"
    return "categorical" if distinct <= len(filled) / 2 else None


def _numbers(name: str, cells: list[str], decimal: str | None) -> np.ndarray | None:
    if not (mark := decimal_mark(cells, name, decimal)):
        return None
    values = parse_numbers(cells, name, mark)
    return values[~np.isnan(values)]


def _label_numbers(name: str, cells: list[str], decimal: str | None) -> np.ndarray | None:
    """A word among numbered classes is one more class, so the numbers alone show the task."""
    if not decimal_mark(cells, name, decimal):
        return None
    numbers = set(filter(is_number, set(cells)))
    return _numbers(name, [cell if cell in numbers else "" for cell in cells], decimal)


def _counts_rows(values: np.ndarray) -> bool:
    """Whole numbers that never repeat, and leave few gaps."""
    is_unique = len(np.unique(values)) == len(values) > 10
    return is_unique and not (values % 1).any() and bool(np.ptp(values) < 1.5 * len(values))


def _numbers_rows(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and _counts_rows(np.array(cells, float))
