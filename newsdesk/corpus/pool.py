"""The pool: rows with no label, which may be suggested for labelling or taught to a student."""

from dataclasses import replace

import numpy as np

from newsdesk import limits
from newsdesk.cells import concatenate
from newsdesk.corpus.groups import copies, find_groups
from newsdesk.corpus.identity import KEY_BITS, identities
from newsdesk.corpus.ledger import Ledger
from newsdesk.corpus.parts import Pool
from newsdesk.corpus.rows import UsableRows
from newsdesk.corpus.stratify import TRAIN
from newsdesk.messages import plural
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split

NO_FOLD, HELD_OUT = -1, -2


def gather_pool(
    rows: UsableRows,
    learnt: np.ndarray,
    folds: np.ndarray | None,
    ledger: Ledger,
    corpus: Corpus,
    settings: Split,
) -> tuple[Pool, str]:
    """And what to say of it. `learnt` are the labelled rows that are not held out."""
    table = concatenate([rows.table, rows.withheld, rows.unlabelled])
    first = len(table) - len(rows.unlabelled)
    identity, same = identities(table, corpus), copies(table, corpus)
    groups = find_groups(table, identity, corpus, replace(settings, duplicates="together"))
    # A held-out row that loses its label stays held out.
    was_held = ledger.find(identity[first:] % 2**KEY_BITS) > TRAIN
    was_held &= ~np.isin(identity[first:], identity[:first])
    places = np.concatenate([np.full(first, HELD_OUT), np.where(was_held, HELD_OUT, NO_FOLD)])
    places[learnt] = NO_FOLD if folds is None else folds

    spare = np.arange(first, len(table))
    free = spare[~np.isin(groups[spare], groups[places == HELD_OUT])]
    kept = free[same[free] == free]
    notes = [f"Kept {plural(len(kept), 'row')} with no label as the pool."]
    if barred := len(spare) - len(free):
        notes.append(f"Left out {barred:,} for copying a held-out row or sharing its group.")
    if repeated := len(free) - len(kept):
        notes.append(f"Left out {repeated:,} for copying another row.")
    if len(kept) > limits.POOL_ROWS:
        kept = np.sort(kept[np.argsort(identity[kept], kind="stable")[: limits.POOL_ROWS]])
        notes.append(f"A sample of {len(kept):,} is used.")

    bits = np.zeros(len(table), np.int64)
    np.bitwise_or.at(bits, groups[places >= 0], 1 << places[places >= 0])
    return Pool(table.take(kept.tolist()), bits[groups[kept]]), " ".join(notes)
