"""From a corpus's files to its three parts."""

import hashlib
import json
from collections.abc import Callable, Container, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from newsdesk.cells import Table, folded
from newsdesk.corpus.batches import CHOSEN, Batch, with_batches
from newsdesk.corpus.groups import find_groups
from newsdesk.corpus.identity import digests, identities, row_keys
from newsdesk.corpus.ledger import NEW, Ledger
from newsdesk.corpus.parts import PARTS, Part, Pool, Targets
from newsdesk.corpus.pool import NO_FOLD, gather_pool
from newsdesk.corpus.rows import read_rows
from newsdesk.corpus.stratify import (
    TEST,
    TRAIN,
    first_rows,
    grouped_split,
    published_split,
    stratified_folds,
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
    pool: Pool | None = None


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
    batches: Sequence[Batch] = (),
) -> SplitCorpus:
    """`remembered` gives the ledger of a rule."""
    rows = with_batches(read_rows(sources, corpus), corpus, batches)
    table, labels = rows.table, corpus.task_type.read(rows.table, corpus.labelling)
    notes = [*rows.notes, *labels.notes]
    given = {part: np.flatnonzero(rows.origin == part.encode()) for part in PARTS[1:]}
    given = {part: each for part, each in given.items() if len(each)}
    is_free, is_chosen = ~np.isin(rows.origin, [b"valid", b"test"]), rows.origin == CHOSEN
    shares, ledger = _shares(settings, given), remembered(ledger_rule(corpus, settings, given))

    identity = identities(table, corpus)
    keys = row_keys(identity, is_free.astype(int) + is_chosen)
    groups, known = find_groups(table, identity, corpus, settings), ledger.find(keys)
    is_chosen &= known <= TRAIN
    free = np.flatnonzero(is_free & ~is_chosen)
    strata, names = corpus.task_type.strata(labels)
    naming = (settings.group,) if settings.group else corpus.text or corpus.inputs
    queue_keys = identity if naming == corpus.id else digests(table, naming)
    order, dealt = _deal(
        _Free(strata[free], groups[free], queue_keys[free], known[free]), shares, names, notes
    )
    places = {part: free[order[dealt[order] == at]] for at, part in enumerate(PARTS)} | given

    fair = np.concatenate([places["train"], places["valid"]])
    least = FEW_READY_MADE_ROWS if "valid" in given else FEW_ROWS
    is_small = len(places["valid"]) < least or len(np.unique(groups[places["valid"]])) < FEW_GROUPS
    has_folds = (shares.valid or "valid" in given) and is_small and len(np.unique(groups[fair])) > 1
    held = places["test"] if has_folds else np.concatenate([places["valid"], places["test"]])
    places["train"] = np.concatenate([places["train"], _chosen(is_chosen, groups, held, notes)])
    learnt, folds = places["train"], None
    if has_folds:
        learnt, of_group = np.concatenate([learnt, places["valid"]]), np.full(len(table), NO_FOLD)
        of_group[groups[fair]] = stratified_folds(
            strata[fair], groups[fair], FOLDS, settings.seed, keys[fair]
        )
        folds = of_group[groups[learnt]]
    task, targets = corpus.task_type.fit(labels, learnt, corpus.labelling)

    sizes = ", ".join(f"{len(each):,} {part}" for part, each in places.items())
    notes += [*task.warnings(), f"Split {plural(sum(map(len, places.values())), 'row')}: {sizes}."]
    if has_folds:
        notes.append(
            "Valid is too small to judge by, so its scores are out-of-fold ones, over "
            f"{len(fair):,} rows of train and valid. Models train on those too."
        )
    pool, ledger = None, ledger.extended(keys[free], dealt)
    if len(rows.unlabelled):
        pool, note = gather_pool(rows, learnt, folds, ledger, corpus, settings)
        notes.append(note)
    table = Table(table.columns | labels.cleaned(), table.name)
    parts = {part: Part(targets[each], keys[each], groups[each]) for part, each in places.items()}
    return SplitCorpus(
        {part: table.take(each.tolist()) for part, each in places.items()},
        Targets(task, parts, folds, is_chosen[learnt] if is_chosen.any() else None),
        ledger,
        tuple(notes),
        pool,
    )


def _chosen(
    is_chosen: np.ndarray, groups: np.ndarray, held: np.ndarray, notes: list[str]
) -> np.ndarray:
    """The rows that join train from sheets. They count toward no part's share."""
    rows = np.flatnonzero(is_chosen)
    kept = rows[~np.isin(groups[rows], groups[held])]
    if len(kept):
        notes.append(f"Put {plural(len(kept), 'row')} from sheets in train, where none is scored.")
    if barred := len(rows) - len(kept):
        notes.append(f"Left out {plural(barred, 'row')} from sheets, whose groups are held out.")
    return kept


def _shares(settings: Split, given: Container[str]) -> Split:
    """A part that has a file of its own takes no other rows."""
    valid, test = (0.0 if part in given else getattr(settings, part) for part in PARTS[1:])
    return replace(settings, valid=valid, test=test)


def ledger_rule(corpus: Corpus, settings: Split, given: Container[str]) -> str:
    """A change to any of this asks for a new split."""
    settings = replace(_shares(settings, given), group=settings.group and folded(settings.group))
    text = json.dumps([sorted(map(folded, corpus.id)), *asdict(settings).values()])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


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
