"""Each row has any number of tags: listed in one column, or as a yes or a no in a column each."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from newsdesk.cells import Names, Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing, plural
from newsdesk.tasks import tag_fields, tag_sets
from newsdesk.tasks.choices import ACTUAL, CLAIMED, HITS, MOST_EXPLAINED, Choices, f1
from newsdesk.tasks.joined import is_joined, read_joined, tags_in, typed_tags
from newsdesk.tasks.labels import (
    Labelling,
    Labels,
    by_frequency,
    in_order,
    label_key,
    places_among,
    read_words,
    readable_names,
    yes_or_no,
)
from newsdesk.tasks.metrics import DIGITS, MACRO_F1, MICRO_F1
from newsdesk.tasks.speller import Speller
from newsdesk.tasks.task import Calibration, Cells, Field, Parsed, Predicted, Recipe
from newsdesk.tasks.thresholds import fit_calibration, fit_thresholds, histograms

ROWS = 3  # the last statistic of a tally
DISPUTED = 0.1  # a label's probability, as a share of what that answer usually gets


@dataclass(frozen=True)
class Tags(Choices):
    """`targets` are the tags as people read them. `tag_sets` has the forms of a row's tags."""

    answers: tuple[Names, ...] = ()  # for a column each: how it spells no and yes
    tags: Names = ()  # for one column: the tags as they were typed
    column: str = "label"  # and its name, and what joined them
    separator: str | None = None

    kind = "multilabel"
    losses = ("binary_cross_entropy", "binary_hinge")
    text_recipe: ClassVar = {"loss": "binary_hinge", "lr": 0.25}
    baseline_recipe: ClassVar = {"lr": 0.01}
    headline = MICRO_F1
    compared = tested = (MICRO_F1, MACRO_F1)
    has_thresholds = True
    subject = "Tag"
    charts = ("tags", "roc")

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
        several = int((np.count_nonzero(labels.values, axis=1) > 1).sum())
        counts = tag_sets.rows_with(labels.values, len(labels.columns))
        found = by_frequency(labels.columns, counts, "tag")
        return [found, f"{plural(several, 'row')} with more than one"]

    @classmethod
    def strata(cls, labels: Labels) -> tuple[np.ndarray, list[str]]:
        """A row goes by its rarest tag. Of a yes and a no, the rarer counts as the tag."""
        targets = labels.values
        if not labels.joined:
            targets = _targets(labels.values != (labels.values.mean(axis=0) > 0.5))
        rarity = np.append(np.inf, tag_sets.rows_with(targets, len(labels.columns)))
        return targets[np.arange(len(targets)), rarity[targets].argmin(axis=1)].astype(int), []

    @classmethod
    def fit(
        cls, labels: Labels, train: np.ndarray, labelling: Labelling
    ) -> tuple[Self, np.ndarray]:
        if labels.joined:
            names = readable_names(labels.columns, labelling)
            task = cls.of_targets(labels.columns, labels.values[train], names)
            [column] = labels.joined
            return replace(task, column=column, separator=labelling.tag_separator), labels.values
        shares = tuple(labels.values[train].mean(axis=0).tolist())
        return cls(labels.columns, shares, labels.spellings), _targets(labels.values)

    @classmethod
    def of_targets(cls, tags: Names, targets: np.ndarray, names: Names = ()) -> Self:
        """The task of one column, whose training rows have these targets."""
        shares = tag_sets.rows_with(targets, len(tags)) / len(targets)
        return cls(names or tags, tuple(shares.tolist()), tags=tags)

    @property
    def labelling(self) -> Labelling:
        columns = (self.column,) if self.tags else self.targets
        return Labelling(columns, tag_separator=self.separator)

    def matched(
        self, table: Table, labelling: Labelling, predicted: Predicted
    ) -> tuple[Self, Predicted, np.ndarray]:
        if self.answers:
            pairs = zip(labelling.columns, self.answers, strict=True)
            marks = [_yeses(table[name], name, answers) for name, answers in pairs]
            return self, predicted, _targets(np.array(marks).T)
        cells = table[column := labelling.columns[0]]
        tags = tags_in(cells, labelling.tag_separator)
        every = (tag for cell in cells for tag in tags[cell])
        places, unseen = places_among(every, self.tags, self.shown, column)
        prior, room = self.prior + (0.0,) * len(unseen), ((0, 0), (0, len(unseen)))
        return (
            replace(self, targets=self.targets + unseen, prior=prior, tags=self.tags + unseen),
            predicted._replace(
                outputs=np.pad(predicted.outputs, room), decided=np.pad(predicted.decided, room)
            ),
            tag_sets.targets_of([{places[tag] for tag in tags[cell]} for cell in cells]),
        )

    def entered(self, cell: str, column: int, labelling: Labelling, speller: Speller) -> str:
        if self.answers:
            return yes_or_no(cell, self.answers[column])
        tags = set(map(speller.spelled, typed_tags(cell, labelling, speller.knows)))
        ordered = [tag for tag in (*self.tags, *sorted(tags - set(self.tags))) if tag in tags]
        return json.dumps(ordered, ensure_ascii=False)

    def targets_from_1(self, stored: np.ndarray) -> np.ndarray:
        return stored if stored.dtype.kind == "i" else _targets(stored)

    def warnings(self) -> list[str]:
        unseen = [name for name, share in zip(self.shown, self.prior, strict=True) if not share]
        return [f"No training row has {listing(unseen)}, so it cannot be learnt."] if unseen else []

    @property
    def outputs(self) -> Names:
        return self.tags or self.targets

    @property
    def shown(self) -> Names:
        if self.tags:
            return self.targets
        return tuple(
            f"{name}={yes}" for name, (_, yes) in zip(self.targets, self.answers, strict=True)
        )

    @property
    def columns(self) -> Names:
        return ("",)

    @property
    def meanings(self) -> Names:
        return self.targets

    def is_sound(self) -> bool:
        wanted = [] if self.tags else [2] * len(self.targets)
        is_named = len(self.outputs) == len(self.targets)
        return super().is_sound() and is_named and list(map(len, self.answers)) == wanted

    @classmethod
    def column_recipe(cls, columns: int) -> Recipe:
        return {"loss": "binary_hinge", "lr": min(0.1, 1 / columns)}

    def marks(self, values: np.ndarray) -> np.ndarray:
        return tag_sets.marks_of(values, len(self.targets))

    def with_answers(self, targets: np.ndarray, decided: np.ndarray) -> np.ndarray:
        return _targets(np.concatenate([self.marks(targets), decided]))

    def indicators(self, standardized: np.ndarray) -> np.ndarray:
        return self.marks(standardized).astype(np.float32)

    def prior_scores(self, indicators: np.ndarray) -> np.ndarray:
        yes = indicators.sum(axis=0)
        return np.log((yes + 1) / (len(indicators) - yes + 1))

    def temperature(self, scores: np.ndarray, targets: np.ndarray) -> float:
        return super().temperature(scores.reshape(-1, 1), self.marks(targets).reshape(-1, 1))

    def calibration(self, scores: np.ndarray, targets: np.ndarray) -> Calibration:
        return Calibration(1.0, *fit_calibration(histograms(scores, self.marks(targets))))

    def thresholds(self, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return fit_thresholds(histograms(scores, self.marks(targets)))

    def thresholds_without(
        self, scores: np.ndarray, targets: np.ndarray, folds: list[np.ndarray]
    ) -> list[np.ndarray]:
        counts = [histograms(scores[rows], self.marks(targets[rows])) for rows in folds]
        total = np.sum(counts, axis=0)
        return [fit_thresholds(total - own) for own in counts]

    def link(self, logits: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(logits / 2)) / 2

    def decide(self, logits: np.ndarray) -> np.ndarray:
        return logits > 0

    def indecision(self, predicted: Predicted) -> np.ndarray:
        return 1 - np.abs(2 * predicted.outputs - 1).min(axis=1)

    @property
    def fallback(self) -> np.ndarray:
        return np.array(self.prior) > 0.5

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.outputs, object)

    def labels(self, decided: np.ndarray) -> np.ndarray:
        """Of one column, a list for each row."""
        if self.answers:
            return np.array(self.answers, object)[np.arange(len(self.targets)), decided.astype(int)]
        lists = (self.classes_[row].tolist() for row in decided)
        return np.fromiter(lists, object, len(decided))[:, None]

    def leading(self, outputs: np.ndarray, decided: np.ndarray) -> np.ndarray:
        return np.lexsort((-outputs, ~decided))[: max(MOST_EXPLAINED, decided.sum())]

    def fields(
        self, predicted: Predicted, top: int, least: float
    ) -> tuple[list[Field], np.ndarray]:
        return (tag_fields.as_lists if self.tags else tag_fields.as_columns)(
            self, predicted, top, least
        )

    def errors(self, decided: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """How many tags are missed or wrongly given."""
        return (decided != self.marks(targets)).sum(axis=1, keepdims=True, dtype=np.float64)

    def accuracy(self, decided: np.ndarray, targets: np.ndarray) -> float:
        return float(self.measure(self.totals(decided, targets))[MICRO_F1.key])

    def tally(self, decided: np.ndarray, targets: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        said, true = self.marks(decided), self.marks(targets)
        sums = np.zeros((blocks.max(initial=0) + 1, ROWS + 1, len(self.targets)))
        for statistic, marks in {HITS: said & true, CLAIMED: said, ACTUAL: true}.items():
            rows, tags = np.nonzero(marks)
            np.add.at(sums[:, statistic], (blocks[rows], tags), 1)
        sums[:, ROWS] = np.bincount(blocks, minlength=1)[:, None]
        return sums

    def measure(self, totals: np.ndarray) -> dict[str, np.ndarray]:
        found = super().measure(totals)
        micro = f1(totals.sum(axis=-1, keepdims=True))[..., 0]
        return {MICRO_F1.key: micro, MACRO_F1.key: found[MACRO_F1.key]} | found

    def share_right(self, totals: np.ndarray) -> np.ndarray:
        sums = totals.sum(axis=-1)
        return 1 - (sums[..., CLAIMED] + sums[..., ACTUAL] - 2 * sums[..., HITS]) / sums[..., ROWS]

    def likelihoods(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.subtract(1, outputs, out=outputs.copy(), where=~self.marks(targets))

    def questions(self, outputs: np.ndarray, targets: np.ndarray) -> list[tuple[str, Any, Any]]:
        """The commonest tags first."""
        marks = self.marks(targets)
        order = np.argsort(-marks.sum(axis=0), kind="stable")
        return [(self.targets[at], outputs[:, at], marks[:, at]) for at in order]

    def doubts(self, predicted: Predicted, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Most rows get some tag wrong, so a label is held against others of the same answer.

        A tag that the model cannot learn then casts no doubt.
        """
        marks, outputs = self.marks(targets), predicted.outputs
        shares = self.likelihoods(outputs, marks)
        for answer in (marks, ~marks):
            usual = shares.sum(axis=0, where=answer) / np.maximum(answer.sum(axis=0), 1)
            np.divide(shares, np.maximum(usual, 1e-12), out=shares, where=answer)
        least = shares.min(axis=1, where=predicted.decided != marks, initial=1)
        return -least, least < DISPUTED

    def opinion(self, outputs: np.ndarray, decided: np.ndarray) -> str:
        given = self.leading(outputs, decided)[: decided.sum()]
        return ", ".join(f"{self.shown[at]} ({outputs[at]:.0%})" for at in given) or "no tag"

    def cells(self, predicted: Predicted, targets: np.ndarray) -> Cells:
        """A row's confidence is that of its least sure yes or no."""
        confidences = self.likelihoods(predicted.outputs, predicted.decided)
        least = confidences.min(axis=1, keepdims=True).round(DIGITS)
        return _cells(self.spelled(targets), self.spelled(predicted.decided), least)

    @classmethod
    def parsed(cls, cells: Cells, order: Names) -> Parsed | None:
        if "actual_tags" in cells:
            confidence = np.asarray_chkfinite(cells["confidence"], float)
            return cells["actual_tags"], cells["predicted_tags"], confidence
        if not (old := super().parsed(cells, order)):
            return None
        # Format 1 had a line for each row and tag. Where only one answer occurs, it is a no.
        both = np.vstack([cells["actual"], cells["predicted"]])
        found = (in_order(Counter(column), order, yes_last=True) for column in both.T)
        yes = np.array([each[-1] if each[1:] else "" for each in found], object)
        names = cells["target"][0] if "target" in cells else yes
        actual, said = np.split(tag_sets.spell(names[row] for row in both == yes), 2)
        return actual, said, old[2].min(axis=1, keepdims=True)

    def cells_from_1(self, actual: np.ndarray, said: np.ndarray, confidence: np.ndarray) -> Cells:
        return _cells(self.spelled(actual), self.spelled(said), confidence)

    @classmethod
    def of_answers(cls, targets: Names, spelled: np.ndarray) -> Self:
        names = {name for cell in set(spelled.flat) for name in tag_sets.names_in(cell)}
        return cls(tuple(sorted(names)) or ("",), ())

    def spelled(self, values: np.ndarray) -> np.ndarray:
        names = np.array(self.targets, object)
        return tag_sets.spell(names[row] for row in self.marks(values))

    def numbered(self, spelled: np.ndarray) -> np.ndarray:
        index = {name: at for at, name in enumerate(self.targets)}
        places = [{index[name] for name in tag_sets.names_in(cell)} for cell in spelled.flat]
        return self.marks(tag_sets.targets_of(places))

    @classmethod
    def translated(cls, said: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        return tag_sets.renamed(said, old, new)

    def subjects(self, target: str, actual: object, *said: object) -> Names:
        true, *others = (set(tag_sets.names_in(str(each))) for each in (actual, *said))
        return tuple(sorted({name for each in others for name in each ^ true}))


def _cells(actual: np.ndarray, said: np.ndarray, confidence: np.ndarray) -> Cells:
    return {"actual_tags": actual, "predicted_tags": said, "confidence": confidence}


def _yeses(cells: list[str], column: str, answers: Names) -> list[bool]:
    places, unseen = places_among(cells, answers, answers, column)
    if unseen:
        raise NewsdeskError(
            f'Column "{column}" has {listing(unseen, 5)}, and the model has {listing(answers)}. '
            "Spell them alike."
        )
    return [places[cell] == 1 for cell in cells]


def _targets(marks: np.ndarray) -> np.ndarray:
    return tag_sets.targets_of(tag_sets.places_of(marks))
