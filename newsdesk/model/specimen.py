"""Made-up rows and replies, which show how a model runs and what types its answers have."""

from typing import Any

import numpy as np

from newsdesk.cells import Table
from newsdesk.model.model import Model
from newsdesk.model.replies import reply


def specimen_rows(model: Model) -> Table:
    reads = model.featurizer.reads
    return Table({name: ["1" if name in reads.numeric else "Some text"] for name in reads.inputs})


def specimen_reply(model: Model, top: int) -> dict[str, Any]:
    """A value for each column of a reply. None is missing, and no list is empty."""
    scores = np.full((1, model.network.shape.sizes[-1]), 1e9, np.float32)
    sure = model.decision.apply(model.task, scores, np.ones(1, bool))
    fields, _ = model.task.fields(sure, top, 0.0)
    real = reply(model, specimen_rows(model), top, 0.0)
    found = {column.name: column.values[0] for column in (*real.inputs, *real.outputs)}
    return found | {field.name: field.values.tolist()[0] for field in fields}
