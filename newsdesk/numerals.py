"""Numbers as people type them: decimal commas, thousands separators, currency and percent."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt

MISSING = frozenset({"", "na", "n/a", "null", "nan", "none", "?", "-", "#n/a"})
_STRAY_SHARE = 0.1  # a column with more words than this is not numeric
_LONGEST = 400  # characters; the largest float64 has 309 digits

_PLAIN_FORMS = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict.fromkeys(map(ord, "−–—‐‑"), ord("-")),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    ord("’"): ord("'"),
}
_CURRENCY = (
    r"(?:(?:us|[acr])?\$|[¢-¥₠-⃀฿￡￥￦円元]|usd|eur|gbp|jpy|chf|cad|aud|inr|cny|kr\.?|zł|kč)"
)
_DECORATED = re.compile(
    rf"(?P<sign>[-+]?) ?(?:{_CURRENCY} ?(?P<inner>-?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<exponent>e[-+]?\d+)?"
    rf" ?(?:(?P<percent>%)|{_CURRENCY})?(?P<after>-?)"
)
# Thousands stand in groups of three, or of two and then three as in India.
_DIGITS = {
    ".": re.compile(r"(?:\d*|(?!0)\d{1,3}(?:(?:[,' ]\d{3})+|(?:,\d\d)+,\d{3}))(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|(?!0)\d{1,3}(?:[.' ]\d{3})+)(?:,\d+)?"),
}
_NOT_A_DIGIT = re.compile(r"\D")
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)")
_CODE = re.compile(r"^ *0\d+ *$", re.MULTILINE)

Readings = dict[str, float]  # a cell's value under each decimal mark that fits it


def decimal_mark(cells: Sequence[str], column: str, mark: str | None = None) -> str | None:
    """The column's decimal mark, "." or ",", or None if it does not hold numbers.

    `mark` settles a column whose values, such as 1,234, do not show it.
    """
    if _CODE.search("\n".join(cells)):
        return None
    if mark != "," and (values := _plain_numbers(cells)) is not None:
        return None if np.isnan(values).all() else "."
    counts = {cell: count for cell, count in Counter(cells).items() if not _is_missing(cell)}
    filled = sum(counts.values())
    readings, strays = {}, 0
    for cell, count in counts.items():
        readings[cell] = _readings(cell)
        strays += 0 if readings[cell] else count
        if strays > max(1, _STRAY_SHARE * filled):
            return None
    return _choose_mark(readings, column, mark) if filled > 2 * strays else None


def parse_numbers(cells: Sequence[str], column: str, mark: str | None = None) -> np.ndarray:
    """The cells as float64 `(rows,)`, with NaN where one is missing.

    `mark` settles values such as 1,234 where the column's other values do not.
    """
    if (mark != "," or "." not in "".join(cells)) and (plain := _plain_numbers(cells)) is not None:
        return plain
    readings = {cell: _readings(cell) for cell in dict.fromkeys(cells) if not _is_missing(cell)}
    for cell, found in readings.items():
        if not found or not all(map(math.isfinite, found.values())):
            raise NewsdeskError(
                f'Column "{column}" has "{excerpt(cell)}" in row {cells.index(cell) + 1}, which '
                f"is not a {'finite ' if found else ''}number. Correct it, or leave the cell empty."
            )
    mark = _choose_mark(readings, column, mark)
    values = {
        cell: found[mark] if mark in found else next(iter(found.values()))
        for cell, found in readings.items()
    }
    return np.array([values.get(cell, math.nan) for cell in cells], dtype=np.float64)


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(_readings(cell))


def _is_missing(cell: str) -> bool:
    return _normal(cell) in MISSING


def _plain_numbers(cells: Sequence[str]) -> np.ndarray | None:
    """The values, if every cell is empty or a finite number as programs write it."""
    if re.search(r"[^-+.0-9eE ]", "".join(cells)):
        return None
    try:
        values = np.fromiter(map(float, [cell or "nan" for cell in cells]), np.float64, len(cells))
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def _normal(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_PLAIN_FORMS)).strip().lower()


def _readings(cell: str) -> Readings:
    text = _normal(cell)
    if _INFINITY.fullmatch(text):
        return dict.fromkeys(_DIGITS, math.inf)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if len(text) > _LONGEST or not (parts := _DECORATED.fullmatch(text)):
        return {}
    sign = parts["sign"] + (parts["inner"] or "") + parts["after"]
    if len(sign) > 1:
        return {}
    # Moving the exponent gives exactly the float that 0.07 gives; dividing 7 by 100 may not.
    exponent = int((parts["exponent"] or "e0")[1:]) - (2 if parts["percent"] else 0)
    readings = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            whole, _, fraction = parts["digits"].partition(mark)
            readings[mark] = float(f"{sign}{_NOT_A_DIGIT.sub('', whole)}.{fraction}e{exponent}")
    return readings


def _choose_mark(readings: dict[str, Readings], column: str, known: str | None) -> str:
    """The mark that the values show, else the known one, else a point if that is safe."""
    shown = Counter(next(iter(found)) for found in readings.values() if len(found) == 1)
    if len(shown) == 1:
        return next(iter(shown))
    if known:
        return known
    for cell, found in readings.items():
        if len(set(found.values())) > 1 and (shown or "," in _normal(cell)):
            either, other = sorted(found.values())
            raise NewsdeskError(
                f'Column "{column}" has "{excerpt(cell)}", which may be {either:.15g} or '
                f'{other:.15g}. Set corpus.decimal to "." or "," to say which is the decimal mark.'
            )
    return "," if shown[","] > shown["."] else "."
