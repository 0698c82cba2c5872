"""Label columns as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from newsdesk import limits
from newsdesk.cells import Names, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, listing, plural

_NO, _YES = ("no", "n", "false"), ("yes", "y", "true", "1", "x")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]*)[.,]00?")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


@dataclass(frozen=True)
class Labelling:
    """What the `corpus` section says of the labels."""

    columns: Names
    classes: Mapping[str, str] = field(default_factory=dict)
    decimal: str | None = None
    tag_separator: str | None = None


@dataclass(frozen=True)
class Labels:
    columns: Names
    values: np.ndarray  # (rows, columns): indices into `spellings`, numbers, or `joined` targets
    spellings: tuple[Names, ...]  # each column's labels in order; empty for numbers
    notes: tuple[str, ...]
    joined: dict[str, list[str]] | None = None  # the one column, if `columns` are the tags in it

    def cleaned(self) -> dict[str, list[str]]:
        """The label columns, with each label in its one spelling."""
        return self.joined or {
            name: [spellings[index] for index in column.astype(int).tolist()]
            for name, spellings, column in zip(
                self.columns, self.spellings, self.values.T, strict=False
            )
        }


def label_key(label: str) -> str:
    """Equal for the spellings of one label. A 1 comes back from pandas as 1.0; 007 is a code."""
    key = folded(label)
    return whole[1] if (whole := _WHOLE.fullmatch(key)) else key


def label_keys(table: Table, labelling: Labelling) -> set[str]:
    return {label_key(cell) for name in labelling.columns for cell in set(table[name])}


def read_words(table: Table, labelling: Labelling, yes_or_no: bool) -> Labels:
    columns = tuple(map(table.find, labelling.columns))
    notes: list[str] = []
    values, spellings = [], []
    for name in columns:
        labels, index = merge_spellings(table[name], labelling.classes, yes_or_no, notes)
        if yes_or_no and len(labels) > 2:
            raise NewsdeskError(
                f'Column "{name}" has {len(labels):,} different labels ({listing(labels, 5)}). '
                "Each label column of a multilabel task needs two, unless its cells are lists of "
                "tags, or corpus.tag_separator says what joins them."
            )
        check_classes(name, labels, len(table))
        values.append(np.fromiter(map(index.__getitem__, table[name]), np.float64, len(table)))
        spellings.append(labels)
    return Labels(columns, np.stack(values, axis=1), tuple(spellings), tuple(notes))


def in_order(counts: Mapping[str, int], first: Iterable[str], yes_last: bool) -> list[str]:
    """Labels as `first` lists them, and then by number or by the alphabet.

    With `yes_last`, words go by what they mean instead: a no, the commoner, then the rarer.
    """
    rank = {label_key(label): at for at, label in enumerate(first)}
    numeric = all(_NUMBER.fullmatch(label) for label in counts)

    def place(label: str) -> tuple[object, ...]:
        key = label_key(label)
        meaning = (key not in _NO, -counts[label]) if yes_last else ()
        return rank.get(key, len(rank)), float(key) if numeric else meaning, key

    return sorted(counts, key=place)


def merge_spellings(
    cells: list[str], first: Iterable[str], yes_last: bool, notes: list[str]
) -> tuple[Names, dict[str, int]]:
    """The labels in order, and each spelling's index. A label keeps its commonest spelling."""
    alike: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
    for spelling, count in Counter(cells).most_common():
        counts[label_key(spelling)] += count
        alike.setdefault(label_key(spelling), []).append(spelling)
    for key, spellings in alike.items():
        spellings.sort(key=lambda spelling: folded(spelling) != key)  # 1 before 1.0
    keys = in_order(counts, first, yes_last)
    for spellings in (alike[key] for key in keys if len(alike[key]) > 1):
        quoted = listing([f'"{spelling}"' for spelling in spellings])
        notes.append(f'Merged the labels {quoted} into "{excerpt(spellings[0].strip())}".')
    index = {spelling: at for at, key in enumerate(keys) for spelling in alike[key]}
    return tuple(alike[key][0].strip() for key in keys), index


def places_among(
    labels: Iterable[str], known: Names, names: Names, column: str
) -> tuple[dict[str, int], Names]:
    """Each label's place in `known`, whose `names` may stand for them; and the others, in turn."""
    distinct = dict.fromkeys(labels)
    unseen: list[str] = []
    spellings = [*enumerate(names), *enumerate(known)]
    exact = {label: at for at, label in spellings}
    by_key = {label_key(label): at for at, label in spellings}
    for label in distinct:
        if label_key(label) not in by_key:
            by_key[label_key(label)] = len(known) + len(unseen)
            unseen.append(label.strip())
    places = {label: exact.get(label, by_key[label_key(label)]) for label in distinct}
    if min(places.values(), default=0) >= len(known) or len(unseen) > limits.CLASSES:
        raise NewsdeskError(
            f'Column "{column}" has {listing(unseen, 5)}, and the model has {listing(known, 5)}. '
            "Spell them alike, or name the column of labels with --label."
        )
    return places, tuple(unseen)


def yes_or_no(cell: str, answers: Names) -> str:
    """Which of a column's no and yes a cell means. An empty one is a no."""
    key, own = label_key(cell), list(map(label_key, answers))
    if key in own:
        return answers[own.index(key)]
    if key not in (*_YES, *_NO, "0", ""):
        raise NewsdeskError(f'"{excerpt(cell)}" is neither "{answers[1]}" nor "{answers[0]}".')
    return answers[key in _YES]


def readable_names(labels: Names, labelling: Labelling) -> Names:
    readable = {label_key(label): name for label, name in labelling.classes.items()}
    names = tuple(readable.get(label_key(label), label) for label in labels)
    if len(set(names)) < len(names):
        raise NewsdeskError("corpus.classes gives two classes the same name.")
    return names


def by_frequency(labels: Names, counts: np.ndarray, noun: str) -> str:
    order = np.argsort(-counts, kind="stable")
    shown = [f"{excerpt(labels[at], 40)} ({counts[at]:,})" for at in order]
    return f"{plural(len(shown), noun)}: {listing(shown, 5)}"


def check_classes(column: str, labels: Names, rows: int) -> None:
    found = f'Column "{column}" has {len(labels):,} different labels in {rows:,} rows'
    if len(labels) == 1:
        raise NewsdeskError(
            f'Every row of column "{column}" is "{excerpt(labels[0])}". A model needs two classes.'
        )
    if len(labels) > max(10, 0.7 * rows):
        raise NewsdeskError(
            f"{found}, so it looks like an ID or free text. Choose the column of classes as the "
            "label, or make the task regression if these are numbers to predict."
        )
    if len(labels) > limits.CLASSES:
        raise NewsdeskError(f"{found}. The limit is {limits.CLASSES:,} classes.")
