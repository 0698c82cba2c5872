"""Which rows go to train, valid and test."""

from collections.abc import Hashable, Iterable

import numpy as np

from newsdesk.cells import folded
from newsdesk.corpus.ledger import NEW

TRAIN, VALID, TEST = 0, 1, 2
FEWEST_GROUPS = 3  # a class with fewer cannot have one in each part


def _same_text(text: str) -> str:
    return " ".join((text.lower() if text.isascii() else folded(text)).split())


def text_groups(texts: Iterable[str]) -> np.ndarray:
    """`group_ids` of texts, taking those that differ only in case, spacing or form as equal."""
    return group_ids(map(_same_text, texts))


def group_ids(values: Iterable[Hashable]) -> np.ndarray:
    """`(rows,)`: the first row with the same value. A row with an empty value stands alone."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(v, row) if v else row for row, v in enumerate(values)], int)


def join_groups(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The groups in which rows stay together if either of two `group_ids` joins them."""
    if np.array_equal(left[right], left):
        return left
    if np.array_equal(right[left], right):
        return right
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(len(left))
    links = (np.tile(rows, 2), np.concatenate([left, right]))
    graph = coo_array((np.ones(2 * len(rows), bool), links), shape=(len(rows), len(rows)))
    return first_rows(connected_components(graph, directed=False)[1])


def first_rows(values: np.ndarray) -> np.ndarray:
    """`group_ids` of numbers."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def published_split(
    strata: np.ndarray, valid: float, test: float, seed: int
) -> list[np.ndarray] | None:
    """The exercise's recipe: each part's rows. None where it cannot stratify these rows."""
    from sklearn.model_selection import train_test_split

    if not (valid and test) or np.bincount(strata).min() * (valid + test) < 2:
        return None
    rows = np.random.RandomState(seed).permutation(len(strata))  # DataFrame.sample(frac=1)
    try:
        train, rest = train_test_split(
            rows, test_size=round(valid + test, 12), stratify=strata[rows], random_state=seed
        )
        share = round(test / (valid + test), 12)
        return [
            train,
            *train_test_split(rest, test_size=share, stratify=strata[rest], random_state=seed),
        ]
    except ValueError:
        return None


def grouped_split(
    strata: np.ndarray,
    groups: np.ndarray,
    valid: float,
    test: float,
    seed: int,
    keys: np.ndarray | None = None,
    known: np.ndarray | None = None,
) -> np.ndarray:
    """`(rows,)` parts, with groups whole and each stratum as near its shares as they allow.

    Rows that have a `known` part keep it, and the NEW rows of their groups join them. The other
    groups of a stratum queue up; test takes from the front, and valid from the back.
    """
    known = np.full(len(groups), NEW) if known is None else known
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    part = np.full(len(sizes), NEW)
    for each in (TEST, VALID, TRAIN):
        part[groups[known == each]] = each
    stays = np.zeros(len(sizes), bool)
    stays[groups[np.isin(strata, too_small(strata, groups))]] = True

    queues = [members[~stays[members]] for members in _queues(strata, groups, seed, keys)]
    owed = {TEST: 0.0, VALID: 0.0}  # rounding carries over, so the totals come out right too
    for members in (members for members in queues if (part[members] == NEW).any()):
        left = int((part[members] <= TRAIN).sum())
        for held, share, queue in (TEST, test, members), (VALID, valid, members[::-1]):
            has = sizes[members[part[members] == held]].sum()
            owed[held] += max(share * sizes[members].sum() - has, 0)
            for group in queue[part[queue] == NEW]:
                if owed[held] < 0.5 or left == 1:
                    break
                if sizes[group] <= 2 * owed[held]:
                    part[group] = held
                    owed[held] -= sizes[group]
                    left -= 1

    for held in (held for held, share in ((TEST, test), (VALID, valid)) if share):
        # Rounding may have passed over a small stratum. It gets a group, unless there are many.
        missed = (
            each for each in queues if held not in part[each] and (part[each] <= TRAIN).sum() > 1
        )
        spare = (each[part[each] == NEW] for each in missed)
        extra = [each[sizes[each].argmin()] for each in spare if len(each)]
        if sizes[extra].sum() <= sizes[part == held].sum() / 3:
            part[extra] = held
    return np.where(known == NEW, np.maximum(part, TRAIN)[groups], known)


def stratified_folds(
    strata: np.ndarray, groups: np.ndarray, folds: int, seed: int, keys: np.ndarray
) -> np.ndarray:
    """`(rows,)`: each stratum's groups, dealt out in turn."""
    _, groups = np.unique(groups, return_inverse=True)
    return np.argsort(np.concatenate(_queues(strata, groups, seed, keys)))[groups] % folds


def _queues(
    strata: np.ndarray, groups: np.ndarray, seed: int, keys: np.ndarray | None
) -> list[np.ndarray]:
    """For each stratum, the groups that are mostly of it, in the order of a hash of their keys."""
    least = np.full(groups.max() + 1, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, groups, np.arange(len(groups), dtype=np.uint64) if keys is None else keys)
    home = _commonest(strata, groups)
    order = np.lexsort((_scrambled(least, seed), home))
    return np.split(order, np.flatnonzero(np.diff(home[order])) + 1)


def too_small(strata: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The strata that go to train whole."""
    count = strata.max() + 1
    spread = np.bincount(np.unique(groups * count + strata) % count, minlength=count)
    return np.flatnonzero((spread > 0) & (spread < FEWEST_GROUPS))


def _commonest(strata: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`(groups,)`: the stratum that most of each group's rows have."""
    count = strata.max() + 1
    pairs, rows = np.unique(groups * count + strata, return_counts=True)
    pairs = pairs[np.lexsort((-rows, pairs // count))]
    return pairs[np.unique(pairs // count, return_index=True)[1]] % count


def _scrambled(keys: np.ndarray, seed: int) -> np.ndarray:
    salt, *factors = np.random.SeedSequence(seed).generate_state(4, np.uint64)
    mixed = keys ^ salt
    for factor in factors:
        mixed = (mixed ^ (mixed >> np.uint64(31))) * (factor | np.uint64(1))
    return mixed
