"""Telling the titles above a header from rows of data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

Cells = Sequence[str]  # one row

NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?\s*", re.IGNORECASE)
_SAMPLE_ROWS = 1000
_MOST_LOOKALIKES = 2  # more titles than this are not all shaped like the data


def filled(row: Cells) -> int:
    return sum(1 for cell in row if cell.strip())


def usual_kind(rows: Sequence[Cells], place: int) -> str:
    """What most of a column's cells are: a number, a word, a phrase or nothing."""
    kinds = Counter(_kind(row[place]) for row in rows if len(row) > place and any(row))
    return max(kinds, key=kinds.__getitem__, default="")


def first_data_row(above: list[Cells], below: list[Cells], width: int) -> tuple[int, bool]:
    """Where the data starts among the rows `above` a header, and whether that is certain.

    A row of data has the kinds of cells that the table has, and a label that other rows have.
    """
    if not above:
        return 0, True
    below = [row for row in below[:_SAMPLE_ROWS] if filled(row)]
    kinds = [usual_kind(below or above, place) for place in range(width)]
    least = 2 if sum(map(bool, kinds)) > 1 else 1
    wide = [
        at for at, row in enumerate(above) if filled(row) >= least and (len(row) > 1 or width == 1)
    ]
    alike = {at for at in wide if _has_kinds(above[at], kinds)}
    rows = [*below, *(above[at] for at in alike)]
    values = Counter(pair for row in rows for pair in enumerate(row) if pair[1].strip())
    recurring = {at for at in wide if any(values[pair] > 1 for pair in enumerate(above[at]))}
    has_gap = not filled(above[-1])
    if alike & recurring or (len(alike) > _MOST_LOOKALIKES and not has_gap):
        gaps = [at for at in range(min(alike | recurring)) if not filled(above[at])]
        return min(at for at in wide if at > max(gaps, default=-1)), True
    if (alike or recurring) and not has_gap:
        return min(alike | recurring), False
    return len(above), True


def _has_kinds(row: Cells, kinds: list[str]) -> bool:
    pairs = zip_longest(map(_kind, row), kinds, fillvalue="")
    return all(found == usual for found, usual in pairs if usual)


def _kind(cell: str) -> str:
    if not cell.strip():
        return ""
    if NUMBER.fullmatch(cell):
        return "number"
    # Chinese and Japanese put no spaces between words.
    return "phrase" if " " in cell.strip() or (len(cell) > 5 and max(cell) > "\u2e7f") else "word"
