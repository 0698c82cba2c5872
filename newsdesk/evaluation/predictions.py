"""What a variant said about each held-out row, in a file that Git tracks. It holds no text.

There is a line for each row, and for each number to predict:

    part        valid or test; train only where there is neither
    row         a hash of the row's `corpus.id`
    group       equal for rows of a part that the split keeps together
    answered    1, or 0 for a row that is handed off; only where the model has a threshold
    target      the label column; only where there are several

The other columns are the task's `cells`.
"""

from itertools import chain
from pathlib import Path

import numpy as np

from newsdesk.corpus.identity import spelled_key
from newsdesk.corpus.parts import Part, Targets
from newsdesk.escapes import write_sheet
from newsdesk.model.abstention import Abstention
from newsdesk.tasks.task import Cells, Predicted, Task


def write_predictions(
    path: Path,
    targets: Targets,
    predicted: dict[str, Predicted],
    abstention: Abstention | None = None,
) -> None:
    held_out = [part for part in predicted if part != "train"] or ["train"]
    parts = [
        _columns(targets.task, name, targets.parts[name], predicted[name], abstention)
        for name in held_out
    ]
    lines = (
        zip(*(each.T.ravel().tolist() for each in part.values()), strict=True) for part in parts
    )
    write_sheet(path, list(parts[0]), chain.from_iterable(lines))


def _columns(
    task: Task, name: str, part: Part, predicted: Predicted, abstention: Abstention | None
) -> Cells:
    order = np.argsort(part.keys, kind="stable")  # so that diffs stay small
    columns = {
        "part": np.array(name, object),
        "row": np.array(list(map(spelled_key, part.keys[order].tolist())), object)[:, None],
        "group": np.unique(part.groups, return_inverse=True)[1][order, None],
    }
    if abstention:
        columns["answered"] = abstention.answers(predicted)[order, None].astype(int)
    if len(task.columns) > 1:
        columns["target"] = np.array(task.columns, object)
    columns |= task.cells(predicted.take(order), part.targets[order])
    shape = len(order), len(task.columns)
    return {key: np.broadcast_to(each, shape) for key, each in columns.items()}
