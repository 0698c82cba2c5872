"""Printing predictions, one block at a time."""

import json
import sys
from collections.abc import Iterable
from itertools import chain

from newsdesk.escapes import for_terminal, sheet
from newsdesk.messages import excerpt
from newsdesk.model.json_lines import json_lines, rendered
from newsdesk.model.replies import Replies

LONGEST_SHOWN = 100


def write_answers(blocks: Iterable[Replies], form: str) -> None:
    render = {"table": _table, "csv": _csv, "jsonl": _jsonl}[form]
    for number, answers in enumerate(blocks):
        sys.stdout.write(render(answers, number == 0))
        sys.stdout.flush()


def _csv(answers: Replies, is_first: bool) -> str:
    columns = [*answers.inputs, *answers.outputs]
    cells = [column.values for column in answers.inputs]
    rows = zip(*cells, *(rendered(column, _cell) for column in answers.outputs), strict=True)
    return sheet([[column.name for column in columns], *rows] if is_first else rows)


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, tuple) else value


def _jsonl(answers: Replies, _: bool) -> str:
    return "".join([f"{line}\n" for line in json_lines(answers)])


def _table(answers: Replies, is_first: bool) -> str:
    """Widths are known beforehand, so that blocks line up. The inputs come last."""
    header, cells = [], []
    for column in answers.outputs:
        width = max(column.width, len(column.name))
        header.append(for_terminal(column.name).ljust(width))
        cells.append(rendered(column, lambda value, width=width: _shown(value).ljust(width)))
    header.append(" | ".join(for_terminal(column.name) for column in answers.inputs))
    rows = map(" | ".join, zip(*(column.values for column in answers.inputs), strict=True))
    cells.append(
        [
            row if len(row) <= LONGEST_SHOWN and row.isprintable() else excerpt(row, LONGEST_SHOWN)
            for row in rows
        ]
    )
    lines = chain([header] if is_first else [], zip(*cells, strict=True))
    return "".join([f"{line}\n" for line in map("  ".join, lines)])


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value)) or "(none)"
    if isinstance(value, float):
        return (
            f"{value:.3f}"
            if 0.001 <= abs(value) <= 1
            else f"{value:.6g}"
            if abs(value) > 1e-3
            else f"{value:.2g}"
        )
    return "-" if value is None else for_terminal(str(value))
