"""A model's answers as named columns, beside the rows that they are for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from newsdesk.cells import Table
from newsdesk.model.model import Model
from newsdesk.tasks.task import Field

_NUMBER_WIDTH = 10
_STATUSES = ("unknown", "unsure", "ok")


@dataclass(frozen=True)
class Column:
    name: str
    values: list[Any]  # None where there is no answer
    width: int = 0  # of the longest value that could come


@dataclass(frozen=True)
class Replies:
    inputs: list[Column]
    outputs: list[Column]


def reply(model: Model, rows: Table, top: int, min_confidence: float) -> Replies:
    """`rows` has the model's columns, and any others to pass through."""
    predicted = model.run(rows)
    found, sure = model.task.fields(predicted, top, min_confidence)
    if model.decision.abstention:  # a row that is handed off shows as one that is never sure enough
        answered = model.decision.answers(predicted)
        withheld, _ = model.task.fields(predicted, top, np.inf)
        found = [
            field._replace(given=np.where(answered, field.given, other.given))
            for field, other in zip(found, withheld, strict=True)
        ]
        sure = sure & answered
    statuses = np.array(_STATUSES, object)[predicted.known.astype(int) + sure]
    outputs = list(map(_column, [*found, Field("status", statuses, np.ones_like(sure), _STATUSES)]))
    taken = {column.name for column in outputs}
    inputs = [
        Column(f"input_{name}" if name in taken else name, cells)
        for name, cells in rows.columns.items()
    ]
    return Replies(inputs, outputs)


def _column(field: Field) -> Column:
    values = field.values.astype(object)
    values[~field.given] = None
    width = max((len(str(choice)) for choice in field.choices), default=_NUMBER_WIDTH)
    return Column(field.name, values.tolist(), width)
