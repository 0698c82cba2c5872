"""Replies as JSON, for `predict --format jsonl` and for the server alike."""

import json
from collections.abc import Callable
from json.encoder import encode_basestring
from typing import TypeVar

from newsdesk.model.replies import Column, Replies

Cell = TypeVar("Cell")


def json_lines(replies: Replies) -> list[str]:
    """An object for each row."""
    fields = []
    for column in replies.inputs:
        key = encode_basestring(column.name)
        fields.append([f"{key}: {text}" for text in map(encode_basestring, column.values)])
    for column in replies.outputs:
        key = encode_basestring(column.name)
        fields.append(
            rendered(
                column, lambda value, key=key: f"{key}: {json.dumps(value, ensure_ascii=False)}"
            )
        )
    return [f"{{{line}}}" for line in map(", ".join, zip(*fields, strict=True))]


def rendered(column: Column, render: Callable[..., Cell]) -> list[Cell]:
    """Labels and rounded confidences repeat, so each is rendered once."""
    cells = {value: render(value) for value in set(column.values)}
    return [cells[value] for value in column.values]
