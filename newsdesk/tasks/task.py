"""The Task seam: all that differs between predicting classes, tags and numbers.

Four forms of an answer pass through it:

    scores    (rows, width)     what a network gives
    logits    (rows, outputs)   the same, with a column for each output
    outputs   (rows, outputs)   probabilities, or numbers
    targets   (rows, targets)   a class's index, or numbers. `decided` is alike

The targets of tags are sparse, and so unlike `decided`. See `tag_sets`.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from newsdesk.cells import Names, Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt
from newsdesk.records import Tagged
from newsdesk.tasks.labels import Labelling, Labels, label_keys
from newsdesk.tasks.metrics import Metric, Scores, rounded
from newsdesk.tasks.speller import Speller

Loss = Literal[
    "cross_entropy",
    "hinge",
    "binary_cross_entropy",
    "mse",
    "sum_squared_error",
    "huber",
    "binary_hinge",
]
Recipe = dict[str, Any]  # keys of `train`
Cells = dict[str, np.ndarray]  # columns of predictions.csv, each `(rows, targets)`
Parsed = tuple[np.ndarray | None, np.ndarray, np.ndarray]


class Predicted(NamedTuple):
    outputs: np.ndarray
    known: np.ndarray  # (rows,) False where a row has no known feature, and so has the prior
    decided: np.ndarray
    sureness: np.ndarray  # (rows,) the chance that the row's whole answer is right

    def take(self, rows: np.ndarray) -> "Predicted":
        return Predicted(*(each[rows] for each in self))


class Calibration(NamedTuple):
    temperature: float
    slopes: np.ndarray = np.zeros(0)  # (width,), where each score has a line of its own
    intercepts: np.ndarray = np.zeros(0)


class Field(NamedTuple):
    """A column of `newsdesk predict`'s output."""

    name: str
    values: np.ndarray
    given: np.ndarray  # (rows,) False where the cell stays empty
    choices: Sequence[object] = ()  # all the values that could come, if they are few


@dataclass(frozen=True)
class Task(Tagged):
    targets: Names  # the label columns
    prior: tuple[float, ...]  # the mean output on the training rows

    losses: ClassVar[tuple[Loss, ...]]  # the first is the default
    text_recipe: ClassVar[Recipe]  # for rows of length 1. Its loss takes bounded steps
    baseline_recipe: ClassVar[Recipe]  # for word counts

    headline: ClassVar[Metric]
    ranking: ClassVar[Metric]  # beside the headline; at most 1, and blind to no output
    objective: ClassVar[Metric]  # what a sweep lowers
    compared: ClassVar[tuple[Metric, Metric]]  # what a review shows
    tested: ClassVar[tuple[Metric, ...]]  # those of them that its verdict rests on
    detail: ClassVar[Metric]  # of one class or target
    subject: ClassVar[str] = "Target"  # what a review calls one of `subjects`
    charts: ClassVar[Names]
    has_thresholds: ClassVar[bool] = False
    has_confidence: ClassVar[bool] = False
    opinions: ClassVar[Names] = ("margin",)  # the audit's models, and the mixed head's
    moves: ClassVar[dict[str, str]]  # its words for rows that are fixed, broken and wrong

    # From a table's labels to targets

    @classmethod
    def conflicts(cls, labelling: Labelling) -> Iterator[str]:
        """Mistakes in the settings of the labels."""
        if labelling.tag_separator:
            yield "corpus.tag_separator needs one label column, and corpus.task: multilabel."

    @classmethod
    def completed(cls, table: Table, labelling: Labelling) -> tuple[Table, np.ndarray]:
        """The table with the labels that it only implies, and `(rows,)` which rows have none."""
        return table, np.any(table.blank(labelling.columns), axis=0)

    @classmethod
    def check_held_out(cls, train: Table, held_out: Table, labelling: Labelling) -> None:
        """Refuse a file whose labels are withheld, as a contest's test file has -1 throughout."""
        known, found = (label_keys(table, labelling) for table in (train, held_out))
        if len(found) == 1 < len(held_out) and not found & known:
            raise NewsdeskError(
                f'{held_out.name} has no usable label: every row has "{excerpt(min(found))}", '
                "which no training row has. Leave the file out, and rows of train take its place."
            )

    @classmethod
    @abstractmethod
    def read(cls, table: Table, labelling: Labelling) -> Labels: ...

    @classmethod
    def strata(cls, labels: Labels) -> tuple[np.ndarray, list[str]]:
        """`(rows,)` indices of what a split keeps in proportion, and any names that they have."""
        return np.zeros(len(labels.values), int), []

    @classmethod
    def describe(cls, labels: Labels) -> list[str]:
        """What `init` says of the labels, beyond their columns."""
        return []

    @classmethod
    @abstractmethod
    def fit(
        cls, labels: Labels, train: np.ndarray, labelling: Labelling
    ) -> tuple[Self, np.ndarray]:
        """The task as the `train` rows show it, and the targets of all rows."""

    @property
    def labelling(self) -> Labelling:
        """Where the training table had its labels."""
        return Labelling(self.targets)

    @abstractmethod
    def matched(
        self, table: Table, labelling: Labelling, predicted: Predicted
    ) -> tuple[Self, Predicted, np.ndarray]:
        """The targets of new, `completed` rows, after a task and answers that can score them.

        Those have room for any label that training lacked, which counts as a mistake.
        """

    @classmethod
    def canonical(cls, labels: Labels, labelling: Labelling) -> dict[str, list[str]]:
        """The label columns in a form that cells from `entered` can join."""
        return labels.cleaned()

    @abstractmethod
    def entered(self, cell: str, column: int, labelling: Labelling, speller: Speller) -> str:
        """A cell that was typed into a sheet, or left empty beside others, made `canonical`."""

    def targets_from_1(self, stored: np.ndarray) -> np.ndarray:
        """Targets as they are now, even if format 1 stored them."""
        return stored

    def warnings(self) -> list[str]:
        """What the split says of a fitted task."""
        return []

    @property
    def outputs(self) -> Names:
        return self.targets

    @property
    def shown(self) -> Names:
        """`outputs` as people read them."""
        return self.targets

    @property
    def scored(self) -> Names:
        """What a breakdown has a line for."""
        return self.targets

    @property
    def meanings(self) -> Names:
        """For each output, words that its texts may be like. Empty if there are none."""
        return ()

    @property
    def columns(self) -> Names:
        """What each column of `errors`, `cells` and `spelled` is about."""
        return self.targets

    @property
    @abstractmethod
    def least_shift(self) -> np.ndarray:
        """`(outputs,)`: how far the mean of an output's `indicators` must move to matter."""

    def is_sound(self) -> bool:
        """Whether the parts of a task that was read from a file fit together."""
        return len(self.prior) == len(self.outputs) > 0 and bool(np.isfinite(self.prior).all())

    def fits(self, width: int) -> bool:
        """Whether a network with that many scores can be this task's."""
        return width == len(self.outputs)

    # Training

    @classmethod
    @abstractmethod
    def column_recipe(cls, columns: int) -> Recipe:
        """For standardized columns, whose rows grow longer with their number."""

    @classmethod
    def refused(cls) -> Names:
        """The keys of `train` that would do nothing."""
        return ("class_weights", "rare_lift")

    def width(self, loss: Loss) -> int:
        """The scores that a network needs."""
        return len(self.outputs)

    def learnable(self, targets: np.ndarray) -> np.ndarray:
        """`(rows,)`: whether a network has an output for the row's target."""
        return np.ones(len(targets), bool)

    def with_answers(self, targets: np.ndarray, decided: np.ndarray) -> np.ndarray:
        """These targets, and then those that the answers stand for."""
        return np.concatenate([targets, decided])

    def standardized(self, targets: np.ndarray) -> np.ndarray:
        """The targets as a loss takes them."""
        return targets

    def indicators(self, standardized: np.ndarray) -> np.ndarray:
        """`(rows, outputs)`: what each score should rise and fall with."""
        return standardized

    def prior_scores(self, indicators: np.ndarray) -> np.ndarray:
        """`(outputs,)`: the best scores for those rows that ignore their features."""
        return indicators.mean(axis=0)

    def row_weights(self, targets: np.ndarray, chosen: str | Mapping[str, float]) -> np.ndarray:
        """`(rows,)` for learnable rows, under `train.class_weights`."""
        return np.ones(len(targets))

    def lifts(self, targets: np.ndarray, strength: float, width: int) -> tuple[float, ...]:
        """What `train.rare_lift` adds to each score, given the training rows' targets."""
        return ()

    def temperature(self, scores: np.ndarray, targets: np.ndarray) -> float:
        """What calibrates the scores of learnable, held-out rows."""
        return 1.0

    def calibration(self, scores: np.ndarray, targets: np.ndarray) -> Calibration:
        return Calibration(self.temperature(scores, targets))

    def thresholds(self, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """What each score must pass, from held-out rows. Empty if scores only compete."""
        return np.zeros(0)

    def thresholds_without(
        self, scores: np.ndarray, targets: np.ndarray, folds: list[np.ndarray]
    ) -> list[np.ndarray]:
        """For each of `folds`, which hold row numbers: the `thresholds` of all the others."""
        return [np.zeros(0)] * len(folds)

    # From scores to answers. `Decision` is the way in

    def logits(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def link(self, logits: np.ndarray) -> np.ndarray:
        """The outputs."""
        return logits

    @abstractmethod
    def decide(self, logits: np.ndarray) -> np.ndarray: ...

    def confidence(self, scores: np.ndarray, answering: np.ndarray) -> np.ndarray:
        """`(rows, targets)`: the probability, by `scores`, that the other scores answer rightly."""
        return np.zeros((len(scores), len(self.targets)))

    def sureness(self, outputs: np.ndarray, decided: np.ndarray) -> np.ndarray:
        """`(rows,)`: the probability that all of a row's answer is right."""
        return np.ones(len(outputs))

    def trust(self, predicted: Predicted) -> np.ndarray:
        """`(rows,)`: how much a student should weigh each of a teacher's answers."""
        return np.ones(len(predicted.known))

    def indecision(self, predicted: Predicted) -> np.ndarray:
        """`(rows,)` from 0 to 1: how near the model is to another answer."""
        return np.zeros(len(predicted.known))

    @property
    @abstractmethod
    def fallback(self) -> np.ndarray:
        """`(targets,)`: what is decided for a row with no known feature."""

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.targets, object)

    @abstractmethod
    def labels(self, decided: np.ndarray) -> np.ndarray:
        """`(rows, targets)` as they were typed."""

    def probabilities(self, outputs: np.ndarray) -> np.ndarray | None:
        return outputs

    def leading(self, outputs: np.ndarray, decided: np.ndarray) -> np.ndarray:
        """Which of one row's outputs an explanation shows."""
        return np.arange(len(outputs))

    @abstractmethod
    def fields(
        self, predicted: Predicted, top: int, least: float
    ) -> tuple[list[Field], np.ndarray]:
        """The output columns, and `(rows,)` which rows have the `least` confidence.

        `top` is 0 unless that many of the likeliest labels are asked for.
        """

    # Scoring. Every metric follows from tallies, which add up over rows

    @abstractmethod
    def errors(self, decided: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """`(rows, columns)`: 1 for a wrong answer, or how far a number is off."""

    def accuracy(self, decided: np.ndarray, targets: np.ndarray) -> float:
        """The headline, for training curves. NaN where no answer is simply right."""
        return float(np.mean(decided == targets))

    def standard_error(self, error: float, rows: int) -> float:
        """Of a valid curve's share of wrong answers or, with no accuracy, of its loss."""
        return max(math.sqrt(max(error * (1 - error), 0) / rows), 1 / rows)

    @abstractmethod
    def tally(self, decided: np.ndarray, targets: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """`(blocks, statistics, scored)` sums, where `blocks` has each row's."""

    @abstractmethod
    def measure(self, totals: np.ndarray) -> dict[str, np.ndarray]:
        """The metrics `(...)` of tallies `(..., statistics, scored)`."""

    @abstractmethod
    def breakdown(self, decided: np.ndarray, targets: np.ndarray) -> dict[str, Scores]:
        """The `rows` and the scores of each target, or each class that occurs or is predicted."""

    def totals(self, decided: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.tally(decided, targets, np.zeros(len(targets), int))[0]

    def score(self, predicted: Predicted, targets: np.ndarray) -> Scores:
        return rounded(self.measure(self.totals(predicted.decided, targets)))

    def advice(self, breakdown: dict[str, Scores]) -> list[str]:
        return []

    def balance(self) -> dict[str, Any]:
        """For the audit's metrics."""
        return {}

    @abstractmethod
    def doubts(self, predicted: Predicted, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`(rows,)` twice: how wrong each label looks to a model, and whether it is disputed."""

    @abstractmethod
    def opinion(self, outputs: np.ndarray, decided: np.ndarray) -> str:
        """One row's answer in a few words."""

    # The answers that Git tracks

    @abstractmethod
    def cells(self, predicted: Predicted, targets: np.ndarray) -> Cells: ...

    @classmethod
    @abstractmethod
    def parsed(cls, cells: Cells, order: Names) -> Parsed | None:
        """The `spelled` targets and answers, and confidences. None for another task's cells.

        Targets that Git does not hold are None, and each answer is then its error. `order` is
        that of `corpus.classes`.
        """

    def cells_from_1(self, actual: np.ndarray, said: np.ndarray, confidence: np.ndarray) -> Cells:
        """The `cells` of answers that were read back. Empty if format 1 had the same lines."""
        return {}

    @classmethod
    @abstractmethod
    def of_answers(cls, targets: Names, spelled: np.ndarray) -> Self:
        """A task that can score these answers, and that has no model."""

    def spelled(self, values: np.ndarray) -> np.ndarray:
        """Targets as people read them."""
        return values

    def numbered(self, spelled: np.ndarray) -> np.ndarray:
        """The inverse of `spelled`."""
        return spelled

    @classmethod
    def translated(cls, said: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """`spelled` answers in today's terms, given the same rows' `old` and `new` targets."""
        return said

    def subjects(self, target: str, actual: object, *said: object) -> Names:
        """The lines of the breakdown that a row's `spelled` mistakes count against."""
        return (target,) if target else ()

    def collapsed(self, before: np.ndarray, after: np.ndarray) -> list[str]:
        """What one model found and the other has all but lost, given their `tally`s."""
        return []
