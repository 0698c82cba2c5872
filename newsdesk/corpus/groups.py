"""Which rows stay together."""

from functools import reduce

import numpy as np

from newsdesk.cells import Columns, Table
from newsdesk.corpus.identity import id_columns, repeats_by_chance
from newsdesk.corpus.stratify import first_rows, group_ids, join_groups, text_groups
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split


def copies(table: Table, corpus: Corpus) -> np.ndarray:
    """`(rows,)`: the first row of which each is a copy, or else itself."""
    if corpus.text:
        return text_groups(corpus.texts(table))
    if repeats_by_chance(table, corpus.inputs):
        return np.arange(len(table))
    return text_groups(Columns(corpus.inputs).texts(table))


def find_groups(table: Table, identity: np.ndarray, corpus: Corpus, settings: Split) -> np.ndarray:
    """`(rows,)`: the first row of each one's group."""
    groupings = [np.arange(len(table))]
    if settings.duplicates == "together":
        groupings.append(copies(table, corpus))
        same_id = first_rows(identity)
        has_repeats = (same_id != groupings[0]).any()
        if has_repeats and not repeats_by_chance(table, id_columns(table, corpus)):
            groupings.append(same_id)
    if settings.group:
        column = table.find(settings.group, "split.group")
        groupings.append(group_ids(map(str.strip, table[column])))
    return reduce(join_groups, groupings)
