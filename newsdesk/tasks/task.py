"""What a model predicts, and how labels become the numbers that it trains on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from newsdesk.cells import Names

TaskKind = Literal["classification", "multilabel", "regression"]


Loss = Literal[
    "cross_entropy", "hinge", "binary_cross_entropy", "mse", "sum_squared_error", "huber"
]


LOSSES: dict[TaskKind, tuple[Loss, ...]] = {  # the first is the task's default
    "classification": ("cross_entropy", "hinge", "binary_cross_entropy"),
    "multilabel": ("binary_cross_entropy",),
    "regression": ("mse", "sum_squared_error", "huber"),
}


Label = str | bool | int | float


@dataclass(frozen=True)
class Task:
    """Targets are `(rows, len(targets))`: a class's index, 0 or 1 for each label, or numbers."""

    kind: TaskKind
    targets: Names  # the label columns
    prior: tuple[float, ...]  # on the training rows: each class's share, or each target's mean
    classes: tuple[Label, ...] = ()  # classification: those of the training rows
    names: Names = ()  # classification: how charts show `classes`, and then `unseen`
    unseen: Names = ()  # classification: classes that only valid or test has
    answers: tuple[Names, ...] = ()  # multilabel: how each column spells no and yes
    spread: tuple[float, ...] = ()  # regression: each target's standard deviation

    @property
    def outputs(self) -> Names:
        """What each column of a prediction stands for."""
        return tuple(map(str, self.classes)) or self.targets

    @property
    def shown(self) -> Names:
        """`outputs` as people read them."""
        asked = tuple(
            f"{name}={pair[1]}" for name, pair in zip(self.targets, self.answers, strict=False)
        )
        return self.names[: len(self.classes)] or asked or self.targets


def classification(
    target: str,
    classes: Sequence[Label],
    indices: np.ndarray,
    names: Names = (),
    unseen: Names = (),
) -> Task:
    """The task whose training rows have these class indices."""
    shares = np.bincount(indices, minlength=len(classes)) / len(indices)
    names = names or tuple(map(str, classes))
    return Task("classification", (target,), tuple(shares.tolist()), tuple(classes), names, unseen)
