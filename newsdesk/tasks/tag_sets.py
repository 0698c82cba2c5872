"""The forms that each row's set of tags takes.

targets   (rows, most tags in a row)   integers: the tags, counted from 1, and then zeros
marks     (rows, tags)                 booleans. Answers have this form
spelled   (rows, 1)                    text, as in `billing|bugs`
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from newsdesk.cells import Names

NO_TAG = "(none)"


def targets_of(places: Sequence[Collection[int]]) -> np.ndarray:
    """From the places of each row's tags, counted from 0, and each given once."""
    sizes = np.array([len(each) for each in places], int)
    targets = np.zeros((len(places), sizes.max(initial=1)), np.int16)
    filled = np.arange(targets.shape[1]) < sizes[:, None]
    targets[filled] = [place + 1 for each in places for place in sorted(each)]
    return targets


def places_of(marks: np.ndarray) -> list[list[int]]:
    return [np.flatnonzero(row).tolist() for row in marks]


def marks_of(values: np.ndarray, tags: int) -> np.ndarray:
    """From targets. Marks stay as they are."""
    if values.dtype == bool:
        return values
    marks = np.zeros((len(values), tags + 1), bool)
    np.put_along_axis(marks, values.astype(int), True, axis=1)
    return marks[:, 1:]


def rows_with(targets: np.ndarray, tags: int) -> np.ndarray:
    """`(tags,)` counts."""
    return np.bincount(targets.ravel(), minlength=tags + 1)[1:]


def spell(sets: Iterable[Iterable[str]]) -> np.ndarray:
    """A set that a bar would make ambiguous is a JSON list."""

    def one(names: list[str]) -> str:
        if any("|" in name or name.startswith("[") or name == NO_TAG for name in names):
            return json.dumps(names, ensure_ascii=False)
        return "|".join(names) or NO_TAG

    return np.array([one(sorted(each)) for each in sets], object)[:, None]


def names_in(cell: str) -> Names:
    """The inverse of `spell`, for one row."""
    if cell.startswith("["):
        return tuple(map(str, json.loads(cell)))
    return () if cell == NO_TAG else tuple(cell.split("|"))


def renamed(said: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Spelled answers in today's tags, given the same rows' `old` and `new` ones.

    A tag that is gone went into one that all its rows now have, or else it was dropped.
    """
    before, after = ([set(names_in(cell)) for cell in each.flat] for each in (old, new))
    gone, present = set().union(*before), set().union(*after)
    successors: dict[str, list[str]] = {}
    for tag in gone - present:
        rows = [(was, now) for was, now in zip(before, after, strict=True) if tag in was]
        shared = set.intersection(*(now for _, now in rows))
        gained = Counter(name for was, _ in rows for name in sorted(shared - was))
        successors[tag] = [name for name, _ in gained.most_common(1)]
    return spell(
        {name for tag in names_in(cell) for name in successors.get(tag, [tag])}
        for cell in said.flat
    )
