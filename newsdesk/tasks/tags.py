"""Each row has a yes or a no for each of several tags."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from newsdesk.cells import Names, Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import plural
from newsdesk.tasks.choices import ACTUAL, CLAIMED, HITS, Choices
from newsdesk.tasks.joined import is_joined, read_joined
from newsdesk.tasks.labels import Labelling, Labels, by_frequency, in_order, label_key, read_words
from newsdesk.tasks.metrics import DIGITS, sums_by_block
from newsdesk.tasks.task import Field, Predicted

ROWS = 3  # the last statistic of a tally


@dataclass(frozen=True)
class Tags(Choices):
    answers: tuple[Names, ...]  # how each column spells no and yes

    kind = "multilabel"
    losses = ("binary_cross_entropy",)
    text_recipe: ClassVar = {"loss": "binary_cross_entropy", "lr": 8.0}
    baseline_recipe: ClassVar = {"lr": 0.1}
    charts = ("roc",)

    @classmethod
    def conflicts(cls, labelling: Labelling) -> Iterator[str]:
        if len(labelling.columns) > 1:
            yield from super().conflicts(labelling)

    @classmethod
    def completed(cls, table: Table, labelling: Labelling) -> tuple[Table, np.ndarray]:
        """In a column that has only ticks and blanks, a blank is a no."""
        if is_joined(table, labelling):
            return super().completed(table, labelling)
        columns = dict(table.columns)
        for name in map(table.find, labelling.columns):
            answers = set(map(label_key, set(columns[name])))
            if len(answers) == 2 and "" in answers and "no" not in answers:
                columns[name] = [cell if cell.strip() else "no" for cell in columns[name]]
        return super().completed(Table(columns, table.name), labelling)

    @classmethod
    def read(cls, table: Table, labelling: Labelling) -> Labels:
        if is_joined(table, labelling):
            return read_joined(table, labelling)
        return read_words(table, labelling, yes_or_no=True)

    @classmethod
    def describe(cls, labels: Labels) -> list[str]:
        if not labels.joined:
            return []
        several = int((labels.values.sum(axis=1) > 1).sum())
        found = by_frequency(labels.columns, labels.values.sum(axis=0).astype(int), "tag")
        return [found, f"{plural(several, 'row')} with more than one"]

    @classmethod
    def strata(cls, labels: Labels) -> tuple[np.ndarray, list[str]]:
        yes = labels.values.sum(axis=0)
        rarest = np.minimum(yes, len(labels.values) - yes).argmin()
        return labels.values[:, rarest].astype(int), []

    @classmethod
    def fit(
        cls, labels: Labels, train: np.ndarray, labelling: Labelling
    ) -> tuple[Self, np.ndarray]:
        shares = tuple(labels.values[train].mean(axis=0).tolist())
        return cls(labels.columns, shares, labels.spellings), labels.values

    @property
    def shown(self) -> Names:
        return tuple(
            f"{name}={yes}" for name, (_, yes) in zip(self.targets, self.answers, strict=True)
        )

    @property
    def meanings(self) -> Names:
        return self.targets

    def prior_scores(self, indicators: np.ndarray) -> np.ndarray:
        yes = indicators.sum(axis=0)
        return np.log((yes + 1) / (len(indicators) - yes + 1))

    def is_sound(self) -> bool:
        return super().is_sound() and list(map(len, self.answers)) == [2] * len(self.targets)

    def link(self, logits: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(logits / 2)) / 2

    def decide(self, logits: np.ndarray) -> np.ndarray:
        return (logits > 0).astype(int)

    @property
    def fallback(self) -> np.ndarray:
        return np.array(self.prior) > 0.5

    def labels(self, decided: np.ndarray) -> np.ndarray:
        return self.spelled(decided)

    def fields(
        self, predicted: Predicted, top: int, least: float
    ) -> tuple[list[Field], np.ndarray]:
        if top > 1:
            raise NewsdeskError(f"--top does not apply to {self.kind}.")
        outputs, known, decided = predicted
        labels, confidences = self.labels(decided), self.likelihoods(outputs, decided)
        sure, found = known[:, None] & (confidences >= least), []
        for at, target in enumerate(self.targets):
            found.append(Field(target, labels[:, at], sure[:, at], self.answers[at]))
            found.append(Field(f"{target}_confidence", confidences[:, at].round(DIGITS), known))
        return found, sure.all(axis=1)

    def tally(self, decided: np.ndarray, targets: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        return sums_by_block([decided * targets, decided, targets, np.ones(targets.shape)], blocks)

    def share_right(self, totals: np.ndarray) -> np.ndarray:
        sums = totals.sum(axis=-1)
        return 1 - (sums[..., CLAIMED] + sums[..., ACTUAL] - 2 * sums[..., HITS]) / sums[..., ROWS]

    def likelihoods(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.where(targets > 0, outputs, 1 - outputs)

    def questions(self, outputs: np.ndarray, targets: np.ndarray) -> list[tuple[str, Any, Any]]:
        return list(zip(self.targets, outputs.T, targets.T == 1, strict=True))

    def opinion(self, outputs: np.ndarray, decided: np.ndarray) -> str:
        said = zip(self.targets, self.labels(decided), strict=True)
        return ", ".join(f"{name} {answer}" for name, answer in said)

    @classmethod
    def of_answers(cls, targets: Names, spelled: np.ndarray, order: Names) -> Self:
        """A column in which only one answer occurs is taken to have no yes."""
        found = (in_order(Counter(column), order, yes_last=True) for column in spelled.T)
        return cls(targets, (), tuple((each[0], each[-1] if each[1:] else "") for each in found))

    def spelled(self, values: np.ndarray) -> np.ndarray:
        return np.array(self.answers, object)[np.arange(len(self.targets)), values.astype(int)]

    def numbered(self, spelled: np.ndarray) -> np.ndarray:
        return (spelled == np.array(self.answers, object)[:, 1]).astype(int)
