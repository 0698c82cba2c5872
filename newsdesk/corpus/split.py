"""From a corpus's files to its three parts."""

import hashlib
import json
from collections.abc import Callable, Container
from dataclasses import asdict, dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np

from newsdesk.cells import Columns, Table, folded
from newsdesk.corpus.identity import digests, id_columns, identities, repeats_by_chance, row_keys
from newsdesk.corpus.ledger import NEW, Ledger
from newsdesk.corpus.parts import PARTS, Part, Targets
from newsdesk.corpus.rows import read_rows
from newsdesk.corpus.stratify import (
    TEST,
    TRAIN,
    first_rows,
    group_ids,
    grouped_split,
    join_groups,
    published_split,
    stratified_folds,
    text_groups,
    too_small,
)
from newsdesk.messages import listing, plural
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split

FOLDS = 5
# A valid part with fewer rows or groups is too small to judge by. One that the user made may be
# of another kind than train, and so gives way later.
FEW_ROWS, FEW_READY_MADE_ROWS, FEW_GROUPS = 1000, 200, 100


@dataclass(frozen=True)
class SplitCorpus:
    tables: dict[str, Table]
    targets: Targets
    ledger: Ledger
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Free:
    """The rows that no file of their own puts into valid or test."""

    strata: np.ndarray
    groups: np.ndarray
    queue_keys: np.ndarray
    known: np.ndarray  # their parts in the ledger


def split_corpus(
    sources: dict[str, Path],
    corpus: Corpus,
    settings: Split,
    remembered: Callable[[str], Ledger] = Ledger,
) -> SplitCorpus:
    """`remembered` gives the ledger of a rule."""
    rows = read_rows(sources, corpus)
    table, labels = rows.table, corpus.task_type.read(rows.table, corpus.labelling)
    notes = [*rows.notes, *labels.notes]
    given = {part: np.flatnonzero(rows.origin == part.encode()) for part in PARTS[1:]}
    given = {part: each for part, each in given.items() if len(each)}
    is_free = np.isin(rows.origin, [b"all", b"train"])
    free, shares = np.flatnonzero(is_free), _shares(settings, given)

    identity = identities(table, corpus)
    keys, groups = row_keys(identity, is_free), _groups(table, identity, corpus, settings)
    strata, names = corpus.task_type.strata(labels)
    naming = (settings.group,) if settings.group else corpus.text or corpus.inputs
    queue_keys = identity if naming == corpus.id else digests(table, naming)
    ledger = remembered(ledger_rule(corpus, settings, given))
    order, dealt = _deal(
        _Free(strata[free], groups[free], queue_keys[free], ledger.find(keys[free])),
        shares,
        names,
        notes,
    )
    chosen = {part: free[order[dealt[order] == at]] for at, part in enumerate(PARTS)} | given

    learnt, folds = chosen["train"], None
    both = np.concatenate([learnt, chosen["valid"]])
    least = FEW_READY_MADE_ROWS if "valid" in given else FEW_ROWS
    is_small = len(chosen["valid"]) < least or len(np.unique(groups[chosen["valid"]])) < FEW_GROUPS
    if (shares.valid or "valid" in given) and is_small and len(np.unique(groups[both])) > 1:
        learnt = both
        folds = stratified_folds(strata[both], groups[both], FOLDS, settings.seed, keys[both])
    task, targets = corpus.task_type.fit(labels, learnt, corpus.labelling)

    sizes = ", ".join(f"{len(each):,} {part}" for part, each in chosen.items())
    notes += [*task.warnings(), f"Split {plural(len(table), 'row')}: {sizes}."]
    if folds is not None:
        notes.append(
            "Valid is too small to judge by, so its scores are out-of-fold ones, over all "
            f"{len(both):,} rows of train and valid. Models train on those too."
        )
    table = Table(table.columns | labels.cleaned(), table.name)
    parts = {part: Part(targets[each], keys[each], groups[each]) for part, each in chosen.items()}
    return SplitCorpus(
        {part: table.take(each.tolist()) for part, each in chosen.items()},
        Targets(task, parts, folds),
        ledger.extended(keys[free], dealt),
        tuple(notes),
    )


def _shares(settings: Split, given: Container[str]) -> Split:
    """A part that has a file of its own takes no other rows."""
    valid, test = (0.0 if part in given else getattr(settings, part) for part in PARTS[1:])
    return replace(settings, valid=valid, test=test)


def ledger_rule(corpus: Corpus, settings: Split, given: Container[str]) -> str:
    """A change to any of this asks for a new split."""
    settings = replace(_shares(settings, given), group=settings.group and folded(settings.group))
    text = json.dumps([sorted(map(folded, corpus.id)), *asdict(settings).values()])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _groups(table: Table, identity: np.ndarray, corpus: Corpus, settings: Split) -> np.ndarray:
    groupings = [np.arange(len(table))]
    if settings.duplicates == "together":
        if corpus.text:
            groupings.append(text_groups(corpus.texts(table)))
        elif not repeats_by_chance(table, corpus.inputs):
            groupings.append(text_groups(Columns(corpus.inputs).texts(table)))
        same_id = first_rows(identity)
        has_repeats = (same_id != groupings[0]).any()
        if has_repeats and not repeats_by_chance(table, id_columns(table, corpus)):
            groupings.append(same_id)
    if settings.group:
        column = table.find(settings.group, "split.group")
        groupings.append(group_ids(map(str.strip, table[column])))
    return reduce(join_groups, groupings)


def _deal(
    free: _Free, shares: Split, names: list[str], notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The order of the rows, and `(rows,)` their parts."""
    recipe = None
    if shares.duplicates == "anywhere" and not shares.group:
        recipe = published_split(free.strata, shares.valid, shares.test, shares.seed)
    order, known = np.arange(len(free.strata)), free.known
    if recipe:
        order = np.concatenate(recipe)
        if (known == NEW).all():
            known = np.repeat(np.arange(len(PARTS)), list(map(len, recipe)))[np.argsort(order)]
    dealt = grouped_split(
        free.strata, free.groups, shares.valid, shares.test, shares.seed, free.queue_keys, known
    )

    small = np.setdiff1d(too_small(free.strata, free.groups), free.strata[dealt != TRAIN])
    if len(small) and names and (shares.valid or shares.test):
        shown = listing([names[stratum] for stratum in small], 10)
        notes.append(f"Too few rows or groups to split, so all in train: {shown}.")
    if shares.test and TEST not in dealt:
        notes.append("There are too few rows or groups to give test any.")
    if torn := len(np.unique(free.groups[dealt != dealt[first_rows(free.groups)]])):
        notes.append(
            f"Rows that were split apart now belong together, in {plural(torn, 'group')}. They "
            "keep their parts. Delete split.lock to split all rows anew."
        )
    return order, dealt
