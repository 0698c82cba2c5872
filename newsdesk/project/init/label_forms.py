"""How a table holds its labels: in which column, and whether several share a cell."""

import re

from newsdesk.cells import Names, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, listing
from newsdesk.numerals import is_number
from newsdesk.tasks.joined import SEPARATORS, Joining, joinings, listed

MOST_CHOICES = 0.5  # different answers for each row of a question
_LABEL_STUDIO = {"annotation_id", "annotator", "lead_time"}
_BOOKKEEPING = {*_LABEL_STUDIO, "created_at", "updated_at", "agreement"}
# 1,05 and 2,2 are no tags, and 3,5 beside 3,25 is a scale in steps.
_DECIMAL = re.compile(r"-.*|.*,0\d*|(\d+),\1|.*[^\d,].*")
_STEP = re.compile(r"\d+,(5|50|25|75)")


def bookkeeping(table: Table) -> Names:
    """The columns in which a labelling tool notes who labelled a row, when and how."""
    if _LABEL_STUDIO.issubset(table.columns):
        return tuple(name for name in table.columns if name in _BOOKKEEPING)
    remarks = table.columns.get("Comments", ["none"])  # doccano's
    return ("Comments",) if len(listed(remarks)) == len(set(remarks) - {""}) else ()


def label_column(table: Table) -> str:
    """The one called label or labels, or the only question of a flat export of Label Studio."""
    found = [name for name in table.columns if folded(name) in ("label", "labels")]
    if not found and _LABEL_STUDIO.issubset(table.columns):
        found = [
            name
            for name, cells in table.columns.items()
            if name not in _BOOKKEEPING and 1 < len(set(cells)) <= MOST_CHOICES * len(cells)
        ]
    if len(found) > 1 and "label" in map(folded, found):
        return "label"
    if len(found) != 1:
        raise NewsdeskError(
            f"Name the column to predict with --label: {listing(list(table.columns))}."
        )
    return found[0]


def tag_separator(table: Table, column: str, decimal: str | None, has_tags: bool) -> str | None:
    """What joins the column's tags, if anything does. `has_tags` is the user's word for it."""
    found = [] if listed(table[column]) else joinings(table[column])
    if has_tags:
        usual = (each for each in found if each.separator in SEPARATORS or each.free > 0.5)
        return next((each.separator for each in usual), None)
    for joining in found:
        could_be_numbers = joining.separator == "," and all(map(is_number, joining.cells))
        if could_be_numbers and (decimal or _are_decimals(joining)):
            continue
        is_usual, is_mixed = joining.separator in SEPARATORS, joining.free >= 0.5
        if is_usual and is_mixed and len(joining.cells) > 1 and not could_be_numbers:
            return joining.separator
        has_signs = joining.free > 0 or joining.recurring >= 0.5
        if (is_usual and has_signs) or (is_mixed and len(joining.cells) > 2):
            whole = "a number" if could_be_numbers else "one class"
            other = "regression" if could_be_numbers else "classification"
            raise NewsdeskError(
                f'Column "{column}" has "{excerpt(joining.cells[0])}", which could be {whole}, or '
                f'tags joined by "{joining.separator}". Add --task {other} or --task multilabel.'
            )
    return None


def _are_decimals(joining: Joining) -> bool:
    cells = [cell.strip() for cell in joining.cells]
    return any(map(_DECIMAL.fullmatch, cells)) or all(map(_STEP.fullmatch, cells))
