"""A trained model, and what it predicts."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import Inputs
from newsdesk.model.abstention import Abstention
from newsdesk.model.cascade import Cascade
from newsdesk.model.decision import Decision
from newsdesk.model.familiarity import Familiarity
from newsdesk.model.frames import as_table
from newsdesk.model.network import Network
from newsdesk.model.summary import Summary
from newsdesk.tasks.task import Predicted, Task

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
    decision: Decision = field(default_factory=Decision)
    about: dict[str, Any] = field(default_factory=dict)  # training settings, scores, commit
    cascade: Cascade | None = None
    familiarity: Familiarity | None = None
    summary: Summary | None = None

    def __repr__(self) -> str:
        return f"Model({self.task.kind}, {len(self.task.outputs)} outputs)"

    @property
    def classes_(self) -> np.ndarray:
        """What each column of `predict_proba` stands for."""
        return self.task.classes_

    def predict(self, rows: Any) -> np.ndarray:
        """Labels or numbers: `(rows,)`, or `(rows, targets)` where there are several.

        For a column of tags, each row has a list.
        """
        return self._labels(self.decisions(rows))

    def route(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """What `predict` gives, and `(rows,)`: True where a row is handed off to a person."""
        predicted = self.run(rows)
        return self._labels(predicted.decided), ~self.decision.answers(predicted)

    def predict_proba(self, rows: Any) -> np.ndarray:
        """`(rows, classes_)`"""
        if (found := self.task.probabilities(self.run(rows).outputs)) is None:
            raise NewsdeskError(f"A {self.task.kind} model has no probabilities. Call predict.")
        return found

    def known(self, rows: Any) -> np.ndarray:
        """`(rows,)`: False where a row has no known feature, and so gets the training prior."""
        return np.concatenate(self._by_block(rows, lambda inputs: inputs.known))

    def run(self, rows: Any) -> Predicted:
        return Predicted(*map(np.concatenate, zip(*self._by_block(rows, self.apply), strict=True)))

    def decisions(self, rows: Any) -> np.ndarray:
        """`run(rows).decided`, without the cost of the probabilities."""
        return np.concatenate(self._by_block(rows, self._decide))

    def apply(self, inputs: Inputs, rows: np.ndarray | None = None) -> Predicted:
        """`run`, for rows that are featurized already."""
        known = inputs.known if rows is None else inputs.known[rows]
        predicted = self.decision.apply(self.task, self.scores(inputs, rows), known)
        if self.familiarity:
            predicted.sureness[:] *= self.familiar(inputs)[slice(None) if rows is None else rows]
        return predicted

    def familiar(self, inputs: Inputs) -> np.ndarray:
        """`(rows,)` from 0 to 1. A row with no embedding, as in a cascade, has 1."""
        if not self.familiarity:
            return np.ones(len(inputs.known))
        found = self.familiarity.of(inputs.dense[:, self.featurizer.span(Embeddings)])
        return np.where(self.needs_encoder(inputs), found, 1) if self.cascade else found

    def abstaining(self, abstention: Abstention | None) -> "Model":
        return replace(self, decision=replace(self.decision, abstention=abstention))

    def scores(self, inputs: Inputs, rows: np.ndarray | None = None) -> np.ndarray:
        """`(rows, width)`, before the decision."""
        if self.cascade:
            return self.cascade.scores(self.task, self.featurizer, self.network, inputs, rows)
        return self.network.scores(inputs, rows)

    def transform(self, table: Table) -> Inputs:
        if self.cascade:
            return self.cascade.transform(self.task, self.featurizer, self.network, table)
        return self.featurizer.transform(table)

    def needs_encoder(self, inputs: Inputs) -> np.ndarray:
        """`(rows,)`: those that a cascade does not answer from their n-grams."""
        assert self.cascade
        return self.cascade.first(self.task, self.featurizer, self.network, inputs)[1]

    def _labels(self, decided: np.ndarray) -> np.ndarray:
        labels = self.task.labels(decided)
        return labels[:, 0] if labels.shape[1] == 1 else labels

    def _decide(self, inputs: Inputs) -> np.ndarray:
        return self.decision.decide(self.task, self.scores(inputs), inputs.known)

    def _by_block(self, rows: Any, finish: Callable[[Inputs], Result]) -> list[Result]:
        def work(block: Table) -> Result:
            return finish(self.transform(block))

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
