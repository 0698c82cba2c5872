"""Printing predictions, one block at a time."""

import json
import sys
from collections.abc import Callable, Iterable
from itertools import chain
from json.encoder import encode_basestring
from typing import TypeVar

from newsdesk.escapes import for_terminal, sheet
from newsdesk.messages import excerpt
from newsdesk.model.replies import Column, Replies

LONGEST_SHOWN = 100
Cell = TypeVar("Cell")


def write_answers(blocks: Iterable[Replies], form: str) -> None:
    render = {"table": _table, "csv": _csv, "jsonl": _jsonl}[form]
    for number, answers in enumerate(blocks):
        sys.stdout.write(render(answers, number == 0))
        sys.stdout.flush()


def _csv(answers: Replies, is_first: bool) -> str:
    columns = [*answers.inputs, *answers.outputs]
    cells = [column.values for column in answers.inputs]
    rows = zip(*cells, *(_each(column, _cell) for column in answers.outputs), strict=True)
    return sheet([[column.name for column in columns], *rows] if is_first else rows)


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, tuple) else value


def _jsonl(answers: Replies, _: bool) -> str:
    fields = []
    for column in answers.inputs:
        key = encode_basestring(column.name)
        fields.append([f"{key}: {text}" for text in map(encode_basestring, column.values)])
    for column in answers.outputs:
        key = encode_basestring(column.name)
        fields.append(
            _each(column, lambda value, key=key: f"{key}: {json.dumps(value, ensure_ascii=False)}")
        )
    return "".join([f"{{{line}}}\n" for line in map(", ".join, zip(*fields, strict=True))])


def _table(answers: Replies, is_first: bool) -> str:
    """Widths are known beforehand, so that blocks line up. The inputs come last."""
    header, cells = [], []
    for column in answers.outputs:
        width = max(column.width, len(column.name))
        header.append(for_terminal(column.name).ljust(width))
        cells.append(_each(column, lambda value, width=width: _shown(value).ljust(width)))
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


def _each(column: Column, render: Callable[..., Cell]) -> list[Cell]:
    """Labels and rounded confidences repeat, so each is rendered once."""
    rendered = {value: render(value) for value in set(column.values)}
    return [rendered[value] for value in column.values]


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value))
    if isinstance(value, float):
        return (
            f"{value:.3f}"
            if 0.001 <= abs(value) <= 1
            else f"{value:.6g}"
            if abs(value) > 1e-3
            else f"{value:.2g}"
        )
    return "-" if value is None else for_terminal(str(value))
