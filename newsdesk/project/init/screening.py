"""Columns that `init` must not choose as inputs by itself."""

import re
from collections import Counter

import numpy as np

from newsdesk.cells import Names, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.numerals import parse_numbers

SAMPLE_ROWS = 20_000
ROWS_PER_VALUE = 3  # with fewer, a column's values would tell any label apart
MISSES = 0.02  # of those that guessing the commonest label makes
_PERSONAL_NAME = re.compile(
    r"e-?mail([\W_]?address)?|(tele)?phone([\W_]?(no|number))?|ssn|iban|passport|password"
    r"|(credit[\W_]?)?card[\W_]?(no|number)|(first|last|full|sur)[\W_]?name"
)
_PERSONAL_CELL = re.compile(
    r"([^<>@]{1,80}<)?[^\s@<>]+@[^\s@<>]+\.\w+>?"  # an e-mail address
    r"|(\d[ -]?){12,18}\d"  # a card
    r"|\+\d[\d ()-]{7,}\d|\(?\d{3}\)?[ -]\d{3}[ -]\d{4}|\d{3}-\d\d-\d{4}"  # a phone, an SSN
    r"|[A-Z]{2}\d\d( ?[A-Z\d]{4}){3,7}( ?[A-Z\d]{1,3})?"  # an IBAN
    r"|(\d{1,3}\.){3}\d{1,3}"  # an IP address
)


def unfit_as_input(table: Table, name: str, labels: Names) -> str | None:
    """Why, as a clause."""
    filled = [cell.strip() for cell in table[name][:SAMPLE_ROWS] if cell.strip()]
    personal = sum(len(cell) < 200 and bool(_PERSONAL_CELL.fullmatch(cell)) for cell in filled)
    # A column called "email" may hold the messages themselves.
    is_short = sum(len(cell.split()) for cell in filled) <= 3 * len(filled)
    if personal > len(filled) / 2 or (is_short and _PERSONAL_NAME.fullmatch(folded(name))):
        return "it looks like personal data"
    if recodes(table, name, labels):
        return "it gives the label away, so scores would flatter the model"
    return None


def recodes(table: Table, name: str, labels: Names) -> bool:
    """Whether the column is a label under other names or in other units, or a part of one."""
    step = len(table) // SAMPLE_ROWS + 1
    for label in labels:
        pairs = zip(table[name][::step], map(folded, table[label][::step]), strict=True)
        counts = Counter(pair for pair in pairs if pair[1])
        if _names_it(counts) or _scales_it(list(counts)):
            return True
    return False


def _names_it(counts: Counter[tuple[str, str]]) -> bool:
    commonest: dict[str, int] = {}
    labels: Counter[str] = Counter()
    for (cell, label), count in counts.items():
        commonest[cell] = max(commonest.get(cell, 0), count)
        labels[label] += count
    rows = counts.total()
    if len(labels) < 2 or len(commonest) * ROWS_PER_VALUE > rows:
        return False
    return rows - sum(commonest.values()) <= MISSES * (rows - max(labels.values()))


def _scales_it(pairs: list[tuple[str, str]]) -> bool:
    """Whether the two are numbers that rise and fall exactly together."""
    try:
        values = np.array([parse_numbers(cells, "", ".") for cells in zip(*pairs, strict=True)])
    except NewsdeskError:
        return False
    if len(pairs) < 20:
        return False
    values = values[:, ~np.isnan(values).any(axis=0)]
    if min(len(np.unique(each)) for each in values) < 20:
        return False
    steps = np.diff(values[1, np.lexsort(values[::-1])])
    return bool((steps >= 0).all() or (steps <= 0).all())
