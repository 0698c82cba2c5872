"""A trained model, and what it predicts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import Inputs
from newsdesk.model.frames import as_table
from newsdesk.model.network import Network
from newsdesk.model.outputs import class_scores, decide, interpret
from newsdesk.tasks.task import Task

BLOCK_ROWS, BLOCK_CHARACTERS = 20_000, 2**21
SHARED_CHARACTERS = 150_000  # with fewer, a second thread costs more than it saves
Result = TypeVar("Result")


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
    lifts: tuple[float, ...] = ()  # added to the network's scores, in favour of rare classes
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
        decided = self.decisions(rows)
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
        return np.concatenate(self._by_block(rows, lambda inputs: inputs.known))

    def run(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities or numbers, `(rows, outputs)`, and which rows are known."""
        blocks = self._by_block(rows, lambda inputs: (self.outputs(inputs), inputs.known))
        outputs, known = zip(*blocks, strict=True)
        return np.concatenate(outputs), np.concatenate(known)

    def decisions(self, rows: Any) -> np.ndarray:
        """`(rows, targets)`: the predictions as `Task` numbers them."""
        return np.concatenate(self._by_block(rows, self._decide))

    def scores(self, inputs: Inputs, rows: np.ndarray | None = None) -> np.ndarray:
        scores = self.network.scores(inputs, rows)
        if self.lifts:
            scores += np.array(self.lifts, np.float32)
        return scores

    def outputs(self, inputs: Inputs) -> np.ndarray:
        return interpret(self.task, self.scores(inputs), self.temperature, inputs.known)

    def _decide(self, inputs: Inputs) -> np.ndarray:
        if self.task.kind != "classification":
            return decide(self.task, self.outputs(inputs))
        scores = class_scores(self.scores(inputs))  # in the order of the probabilities
        scores[~inputs.known] = self.task.prior
        return decide(self.task, scores)

    def _by_block(self, rows: Any, finish: Callable[[Inputs], Result]) -> list[Result]:
        def work(block: Table) -> Result:
            return finish(self.featurizer.transform(block))

        blocks = _blocks(as_table(rows, self.featurizer.reads))
        if len(blocks) == 1:
            return [work(blocks[0])]
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(work, blocks))


def _blocks(table: Table) -> list[Table]:
    """Small enough to bound the memory, and two at least where that pays."""
    size = sum(sum(map(len, cells)) for cells in table.columns.values())
    count = max(len(table) // BLOCK_ROWS, size // BLOCK_CHARACTERS, size > SHARED_CHARACTERS) + 1
    if count == 1:
        return [table]
    step = -(-len(table) // (count + count % 2))
    return [
        Table(
            {name: cells[start : start + step] for name, cells in table.columns.items()}, table.name
        )
        for start in range(0, len(table), step)
    ]
