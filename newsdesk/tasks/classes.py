"""Each row has exactly one class."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from newsdesk.cells import Names, Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, listing
from newsdesk.tasks.choices import ACTUAL, HITS, MOST_EXPLAINED, Choices, missed
from newsdesk.tasks.joined import listed
from newsdesk.tasks.labels import (
    Labelling,
    Labels,
    by_frequency,
    label_key,
    label_keys,
    places_among,
    read_words,
    readable_names,
)
from newsdesk.tasks.metrics import ACCURACY, DIGITS, MACRO_F1, Scores
from newsdesk.tasks.probabilities import class_scores, softmax
from newsdesk.tasks.speller import Speller
from newsdesk.tasks.task import Cells, Field, Loss, Parsed, Predicted, Recipe

Label = str | bool | int | float
DOUBTFUL_ROWS = 5
RARE_SHARE = 0.5  # of the commonest class's rows
RENAMED_ROWS = 5  # fewer could all be corrections


@dataclass(frozen=True)
class Classes(Choices):
    classes: tuple[Label, ...]  # those of the training rows
    names: Names  # how people read `classes`, and then `unseen`
    unseen: Names = ()  # classes that only held-out rows have

    kind = "classification"
    losses = ("cross_entropy", "hinge", "binary_cross_entropy")
    text_recipe: ClassVar = {"loss": "hinge", "lr": 0.5, "rare_lift": 0.08}
    baseline_recipe: ClassVar = {"loss": "cross_entropy", "lr": 0.1}
    headline = ACCURACY
    compared = tested = (ACCURACY, MACRO_F1)
    subject = "Actual class"
    charts = ("confusion", "roc")
    opinions = ("margin", "bayes")

    @classmethod
    def conflicts(cls, labelling: Labelling) -> Iterator[str]:
        if len(labelling.columns) > 1:
            yield "corpus.label names several columns. Set corpus.task to multilabel or regression."
        yield from super().conflicts(labelling)

    @classmethod
    def completed(cls, table: Table, labelling: Labelling) -> tuple[Table, np.ndarray]:
        """A list of one is that label, and an empty list is none."""
        column = table.find(labelling.columns[0])
        lists = listed(table[column])
        if all(len(lists.get(cell, ())) == 2 for cell in set(table[column]) - {""}):
            lists = {}  # names of classes, such as the range [0, 10]
        if several := sorted(cell for cell, labels in lists.items() if len(labels) > 1):
            raise NewsdeskError(
                f'{table.name}: column "{column}" has several labels in one cell, such as '
                f"{excerpt(several[0])}. Keep one, or set corpus.task to multilabel."
            )
        if lists:
            cells = ["".join(lists.get(cell, [cell])) for cell in table[column]]
            table = Table(table.columns | {column: cells}, table.name)
        return super().completed(table, labelling)

    @classmethod
    def check_held_out(cls, train: Table, held_out: Table, labelling: Labelling) -> None:
        super().check_held_out(train, held_out, labelling)
        known, found = (label_keys(table, labelling) for table in (train, held_out))
        if not known & found:
            raise NewsdeskError(
                f"{held_out.name} has no usable label: it has {listing(sorted(found), 5)}, and the "
                f"training rows have {listing(sorted(known), 5)}. Spell them alike."
            )

    @classmethod
    def read(cls, table: Table, labelling: Labelling) -> Labels:
        return read_words(table, labelling, yes_or_no=False)

    @classmethod
    def strata(cls, labels: Labels) -> tuple[np.ndarray, list[str]]:
        # The published recipe's draws depend on the alphabetical order of the labels.
        rank = np.argsort(np.argsort(np.array(labels.spellings[0], object)))
        return rank[labels.values[:, 0].astype(int)], sorted(labels.spellings[0])

    @classmethod
    def describe(cls, labels: Labels) -> list[str]:
        counts = np.bincount(labels.values[:, 0].astype(int))
        return [by_frequency(labels.spellings[0], counts, "class")]

    @classmethod
    def fit(
        cls, labels: Labels, train: np.ndarray, labelling: Labelling
    ) -> tuple[Self, np.ndarray]:
        indices = labels.values[:, 0].astype(np.int64)
        unseen = np.bincount(indices[train], minlength=len(labels.spellings[0])) == 0
        order = np.argsort(unseen, kind="stable")
        indices = np.argsort(order)[indices]
        every, seen = tuple(labels.spellings[0][at] for at in order), int((~unseen).sum())
        if seen < 2:
            raise NewsdeskError(
                f'Every training row is "{excerpt(every[0])}". A model needs two classes.'
            )
        names = readable_names(every, labelling)
        task = cls.of_indices(labels.columns[0], every[:seen], indices[train], names, every[seen:])
        return task, indices[:, None].astype(np.float64)

    @classmethod
    def of_indices(
        cls,
        target: str,
        classes: Sequence[Label],
        indices: np.ndarray,
        names: Names = (),
        unseen: Names = (),
    ) -> Self:
        """The task whose training rows have these class indices."""
        shares = np.bincount(indices, minlength=len(classes)) / len(indices)
        names = names or tuple(map(str, classes))
        return cls((target,), tuple(shares.tolist()), tuple(classes), names, unseen)

    def matched(
        self, table: Table, labelling: Labelling, predicted: Predicted
    ) -> tuple[Self, Predicted, np.ndarray]:
        cells = table[column := labelling.columns[0]]
        places, unseen = places_among(cells, self.outputs, self.shown, column)
        targets = np.array([[places[cell]] for cell in cells], np.float64)
        return replace(self, names=self.shown + unseen, unseen=unseen), predicted, targets

    def entered(self, cell: str, column: int, labelling: Labelling, speller: Speller) -> str:
        words = (cell,) if speller.knows(cell) else listed([cell]).get(cell, (cell,))
        if len(words) != 1:
            raise NewsdeskError(f"A row has one class, but this has {excerpt(cell)}.")
        return speller.spelled(words[0])

    def warnings(self) -> list[str]:
        if not self.unseen:
            return []
        return [f"No training row has {listing(self.unseen)}: those rows count as mistakes."]

    @property
    def outputs(self) -> Names:
        return tuple(map(str, self.classes))

    @property
    def shown(self) -> Names:
        return self.names[: len(self.classes)]

    @property
    def scored(self) -> Names:
        return self.names

    @property
    def meanings(self) -> Names:
        return self.shown

    def is_sound(self) -> bool:
        is_named = len(self.names) == len(self.classes) + len(self.unseen)
        return super().is_sound() and is_named and len(self.targets) == 1

    def fits(self, width: int) -> bool:
        return super().fits(width) or (width, len(self.classes)) == (1, 2)

    @classmethod
    def column_recipe(cls, columns: int) -> Recipe:
        # Columns seldom make a rare class the likelier one. This is halfway to equal shares.
        return {"lr": min(0.3, 5 / columns), "rare_lift": 0.5}

    @classmethod
    def refused(cls) -> Names:
        return ()

    def width(self, loss: Loss) -> int:
        if loss != "binary_cross_entropy":
            return len(self.classes)
        if len(self.classes) > 2:
            raise NewsdeskError(
                f"train.loss is {loss}, but there are {len(self.classes)} classes. "
                "Use cross_entropy."
            )
        return 1

    def learnable(self, targets: np.ndarray) -> np.ndarray:
        return targets[:, 0] < len(self.classes)

    def indicators(self, standardized: np.ndarray) -> np.ndarray:
        return (standardized == np.arange(len(self.classes))).astype(np.float32)

    def prior_scores(self, indicators: np.ndarray) -> np.ndarray:
        logs = np.log(indicators.sum(axis=0) + 1)
        return logs - logs.mean()

    def row_weights(self, targets: np.ndarray, chosen: str | Mapping[str, float]) -> np.ndarray:
        """Their mean over the training rows is 1, so that the rate keeps its meaning."""
        if chosen == "none":
            return np.ones(len(targets))
        shares = np.array(self.prior)
        weights = 1 / np.maximum(shares, 1e-9) if isinstance(chosen, str) else self._weights(chosen)
        return (weights / (weights * shares).sum())[targets[:, 0].astype(int)]

    def lifts(self, targets: np.ndarray, strength: float, width: int) -> tuple[float, ...]:
        """A margin loss fits a rare class's few rows tightly, and so scores its new ones too low.

        A class of a row or two is as likely a typing error, and gets little.
        """
        if not strength:
            return ()
        rows = np.bincount(targets[:, 0].astype(int), minlength=len(self.classes))
        lifts = strength * np.log(rows.max() / np.maximum(rows, 1)) * rows / (rows + DOUBTFUL_ROWS)
        return tuple((np.diff(lifts) if width == 1 else lifts).tolist())

    def logits(self, scores: np.ndarray) -> np.ndarray:
        return class_scores(scores)

    def link(self, logits: np.ndarray) -> np.ndarray:
        return softmax(logits)

    def decide(self, logits: np.ndarray) -> np.ndarray:
        return logits.argmax(axis=1)[:, None]

    def trust(self, predicted: Predicted) -> np.ndarray:
        return 1 - self.indecision(predicted)

    def indecision(self, predicted: Predicted) -> np.ndarray:
        second, first = np.partition(predicted.outputs, -2, axis=1)[:, -2:].T
        return 1 - (first - second)

    @cached_property
    def fallback(self) -> np.ndarray:
        return np.argmax(self.prior, keepdims=True)

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.classes, object if isinstance(self.classes[0], str) else None)

    def labels(self, decided: np.ndarray) -> np.ndarray:
        return self.classes_[decided]

    def leading(self, outputs: np.ndarray, decided: np.ndarray) -> np.ndarray:
        return (-outputs).argsort(kind="stable")[:MOST_EXPLAINED]

    def fields(
        self, predicted: Predicted, top: int, least: float
    ) -> tuple[list[Field], np.ndarray]:
        outputs, known, ranked, _ = predicted
        if top > 1:
            ranked = np.argsort(-outputs, axis=1, kind="stable")[:, :top]
        confidences = np.take_along_axis(outputs, ranked, axis=1)
        sure, found = known[:, None] & (confidences >= least), []
        for rank, (classes, confidence, given) in enumerate(
            zip(ranked.T, confidences.T, sure.T, strict=True)
        ):
            suffix = f"_{rank + 1}" if rank else ""
            found.append(Field(f"label{suffix}", self.labels(classes), given, self.classes))
            if not rank and self.shown != self.outputs:
                found.append(Field("name", self.spelled(classes), given, self.shown))
            found.append(
                Field(f"confidence{suffix}", confidence.round(DIGITS), given if rank else known)
            )
        return found, sure[:, 0]

    def tally(self, decided: np.ndarray, targets: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        shape = blocks.max(initial=0) + 1, len(self.names)
        said, true = (blocks * shape[1] + each[:, 0].astype(int) for each in (decided, targets))
        counts = (
            np.bincount(each, minlength=math.prod(shape))
            for each in (true[said == true], said, true)
        )
        return np.stack([each.reshape(shape) for each in counts], axis=1, dtype=np.float64)

    def share_right(self, totals: np.ndarray) -> np.ndarray:
        return totals[..., HITS, :].sum(axis=-1) / totals[..., ACTUAL, :].sum(axis=-1)

    def likelihoods(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        seen = self.learnable(targets)[:, None]
        return np.take_along_axis(outputs, (targets * seen).astype(int), axis=1) * seen

    def questions(self, outputs: np.ndarray, targets: np.ndarray) -> list[tuple[str, Any, Any]]:
        """Of two classes, the rarer is yes."""
        if len(self.classes) != 2:
            return []
        yes = int(self.prior[1] <= self.prior[0])
        return [(self.names[yes], outputs[:, yes], targets[:, 0] == yes)]

    def advice(self, breakdown: dict[str, Scores]) -> list[str]:
        """A lift does nothing for a class that training lacked, or that is not rare."""
        shares = zip(self.shown, self.prior, strict=True)
        rare = {name for name, share in shares if share <= RARE_SHARE * max(self.prior)}
        lift = ["A higher train.rare_lift favours rare classes."]
        return super().advice(breakdown) + (lift if rare & set(missed(breakdown)) else [])

    def errors(self, decided: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return (decided != targets).astype(np.float64)

    def doubts(self, predicted: Predicted, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        given = self.likelihoods(predicted.outputs, targets)
        return -given.min(axis=1), (predicted.decided != targets).any(axis=1)

    def cells(self, predicted: Predicted, targets: np.ndarray) -> Cells:
        return {
            "actual": self.spelled(targets),
            "predicted": self.spelled(predicted.decided),
            "confidence": self.likelihoods(predicted.outputs, predicted.decided).round(DIGITS),
        }

    @classmethod
    def translated(cls, said: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """A label was renamed, or merged into another, if all its rows went the same way."""
        said = said.copy()
        for at, (before, after) in enumerate(zip(old.T, new.T, strict=True)):
            sizes, present = Counter(before), set(after)
            names = {
                name: successor
                for (name, successor), rows in Counter(zip(before, after, strict=True)).items()
                if rows == sizes[name] and (name not in present or rows >= RENAMED_ROWS)
            }
            said[:, at] = [names.get(name, name) for name in said[:, at]]
        return said

    def opinion(self, outputs: np.ndarray, decided: np.ndarray) -> str:
        return f"{self.classes[decided[0]]} ({outputs.max():.0%})"

    @classmethod
    def parsed(cls, cells: Cells, order: Names) -> Parsed | None:
        return None if "target" in cells or "actual" not in cells else super().parsed(cells, order)

    @classmethod
    def of_answers(cls, targets: Names, spelled: np.ndarray) -> Self:
        names = tuple(sorted(set(spelled.flat)))
        return cls(targets, (), names, names)

    def spelled(self, values: np.ndarray) -> np.ndarray:
        return np.array(self.names, object)[values.astype(int)]

    def numbered(self, spelled: np.ndarray) -> np.ndarray:
        index = {name: at for at, name in enumerate(self.names)}
        return np.array([index[name] for name in spelled.flat], int).reshape(spelled.shape)

    def subjects(self, target: str, actual: object, *said: object) -> Names:
        return (str(actual),)

    def _weights(self, given: Mapping[str, float]) -> np.ndarray:
        index = {label_key(label): at for at, label in enumerate(self.outputs)}
        weights = np.ones(len(self.classes))
        for label, weight in given.items():
            if label_key(label) not in index:
                raise NewsdeskError(
                    f'train.class_weights names "{label}", which is not a class. The classes '
                    f"are: {listing(self.outputs)}."
                )
            weights[index[label_key(label)]] = weight
        return weights
