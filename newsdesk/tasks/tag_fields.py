"""The columns that `predict` gives for tags, and which rows are sure of them."""

from typing import TYPE_CHECKING

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.tasks.metrics import DIGITS
from newsdesk.tasks.task import Field, Predicted

if TYPE_CHECKING:
    from newsdesk.tasks.tags import Tags


def as_lists(
    task: "Tags", predicted: Predicted, top: int, least: float
) -> tuple[list[Field], np.ndarray]:
    """The tags that pass their thresholds, or the `top` likeliest; the likeliest first.

    A row is unsure if `least` takes all its tags away, or is more than certainty.
    """
    outputs, chosen = predicted.outputs, predicted.decided
    if top:
        ranked = np.argsort(-outputs, axis=1, kind="stable")[:, :top]
        chosen = task.marks(ranked + 1)
    kept = chosen & (outputs >= least)
    sure = predicted.known & np.where(chosen.any(axis=1), kept.any(axis=1), least <= 1)
    rows, tags = np.nonzero(kept)
    tags = tags[np.lexsort((-outputs[rows, tags], rows))]
    ends = np.cumsum(kept.sum(axis=1)).tolist()

    def field(name: str, values: np.ndarray, longest: str) -> Field:
        flat = tuple(values.tolist())
        lists = (flat[start:end] for start, end in zip([0, *ends], ends, strict=False))
        widest = ", ".join([longest] * min(top or 2, len(task.tags)))
        return Field(name, np.fromiter(lists, object, len(ends)), sure, [widest])

    columns = {"tags": task.tags} | ({} if task.tags == task.shown else {"names": task.shown})
    found = [
        field(name, np.array(each, object)[tags], max(each, key=len))
        for name, each in columns.items()
    ]
    return [*found, field("confidences", outputs[rows, tags].round(DIGITS), "0.000")], sure


def as_columns(
    task: "Tags", predicted: Predicted, top: int, least: float
) -> tuple[list[Field], np.ndarray]:
    """A yes or a no for each tag, as the table spelled them."""
    if top > 1:
        raise NewsdeskError("--top does not apply to yes-or-no columns, which are all given.")
    known, labels = predicted.known, task.labels(predicted.decided)
    confidences = task.likelihoods(predicted.outputs, predicted.decided)
    sure, found = known[:, None] & (confidences >= least), []
    for at, target in enumerate(task.targets):
        found.append(Field(target, labels[:, at], sure[:, at], task.answers[at]))
        found.append(Field(f"{target}_confidence", confidences[:, at].round(DIGITS), known))
    return found, sure.all(axis=1)
