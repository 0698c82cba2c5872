"""A trained model, and what it predicts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from newsdesk.corpus.table import Table
from newsdesk.corpus.task import Task
from newsdesk.errors import NewsdeskError
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import Inputs
from newsdesk.model.network import Network
from newsdesk.model.outputs import decide, interpret
from newsdesk.model.rows import as_table

BLOCK_ROWS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Safe to share between threads.

    Its methods take a list of texts. A model that reads several columns takes a DataFrame, a
    dict of columns or a list of dicts.
    """

    task: Task
    featurizer: Featurizer
    network: Network
    temperature: float = 1.0
    about: dict[str, Any] = field(default_factory=dict)  # training settings, scores, commit

    def __repr__(self) -> str:
        return f"Model({self.task.kind}, {len(self.task.outputs)} outputs)"

    @property
    def classes_(self) -> np.ndarray:
        """What each column of `predict_proba` stands for."""
        labels = self.task.classes or self.task.targets
        return np.array(labels, object if isinstance(labels[0], str) else None)

    def predict(self, rows: Any) -> np.ndarray:
        """Labels or numbers: `(rows,)`, or `(rows, targets)` where there are several."""
        decided = decide(self.task, self.run(rows)[0])
        if self.task.kind == "classification":
            decided = self.classes_[decided]
        elif self.task.kind == "multilabel":
            decided = np.array(self.task.answers, object)[np.arange(decided.shape[1]), decided]
        return decided[:, 0] if decided.shape[1] == 1 else decided

    def predict_proba(self, rows: Any) -> np.ndarray:
        """`(rows, classes_)`"""
        if self.task.kind == "regression":
            raise NewsdeskError("A regression model has no probabilities. Call predict.")
        return self.run(rows)[0]

    def known(self, rows: Any) -> np.ndarray:
        """`(rows,)`: False where a row has no known feature, and so gets the training prior."""
        return self.run(rows)[1]

    def run(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities or numbers, `(rows, outputs)`, and which rows are known."""
        blocks = map(self.featurizer.transform, _blocks(as_table(rows, self.featurizer.reads)))
        outputs, known = zip(*((self.outputs(each), each.known) for each in blocks), strict=True)
        return np.concatenate(outputs), np.concatenate(known)

    def outputs(self, inputs: Inputs) -> np.ndarray:
        return interpret(self.task, self.network.scores(inputs), self.temperature, inputs.known)


def _blocks(table: Table) -> Iterator[Table]:
    for start in range(0, max(len(table), 1), BLOCK_ROWS):
        columns = {name: cells[start : start + BLOCK_ROWS] for name, cells in table.columns.items()}
        yield Table(columns, table.name)
