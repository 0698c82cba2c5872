"""What a variant said about each held-out row, in a file that Git tracks. It holds no text.

There is a line for each row and target:

    part        valid or test; train only where there is neither
    row         a hash of the row's cells other than its labels
    group       equal for rows of a part that the split keeps together
    target      the label column; only where there are several
    actual      a class's name, or a number
    predicted   the same
    confidence  the probability of `predicted`; not for regression
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from newsdesk.corpus.parts import Part, Truth
from newsdesk.escapes import write_sheet
from newsdesk.evaluation.scores import DIGITS
from newsdesk.model.outputs import decide
from newsdesk.tasks.task import Task


def row_key(key: int) -> str:
    return f"{key & (2**48 - 1):012x}"


def write_predictions(path: Path, truth: Truth, outputs: dict[str, np.ndarray]) -> None:
    task = truth.task
    header = ["part", "row", "group", *["target"] * (len(task.targets) > 1), "actual", "predicted"]
    header += ["confidence"] * (task.kind != "regression")
    held_out = [part for part in outputs if part != "train"] or ["train"]
    lines = (
        line for part in held_out for line in _lines(task, part, truth.parts[part], outputs[part])
    )
    write_sheet(path, header, lines)


def _lines(task: Task, name: str, part: Part, outputs: np.ndarray) -> Iterator[tuple[object, ...]]:
    # By class, which is the order that the DVC plot shows; then by key, so that diffs stay small.
    order = np.lexsort((part.keys, part.targets[:, 0] * (task.kind == "classification")))
    targets, outputs = part.targets[order], outputs[order]
    keys = list(map(row_key, part.keys[order].tolist()))
    groups = np.unique(part.groups, return_inverse=True)[1][order].tolist()
    decided = decide(task, outputs)
    for at, target in enumerate(task.targets):
        if task.kind == "regression":
            columns = [targets[:, at].tolist(), [float(f"{each:.7g}") for each in decided[:, at]]]
        else:
            names = np.array(task.names or task.answers[at], object)
            sure = (
                outputs.max(axis=1)
                if task.names
                else np.maximum(outputs[:, at], 1 - outputs[:, at])
            )
            columns = [
                names[targets[:, at].astype(int)],
                names[decided[:, at]],
                sure.round(DIGITS).tolist(),
            ]
        named = [[target] * len(keys)] * (len(task.targets) > 1)
        yield from zip([name] * len(keys), keys, groups, *named, *columns, strict=True)
