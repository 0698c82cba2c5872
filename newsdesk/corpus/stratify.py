"""Which rows go to train, valid and test."""

from collections.abc import Iterable

import numpy as np

from newsdesk.cells import folded

TRAIN, VALID, TEST = 0, 1, 2
FEWEST_GROUPS = 3  # a class with fewer cannot have one in each part


def _same_text(text: str) -> str:
    return " ".join((text.lower() if text.isascii() else folded(text)).split())


def text_groups(texts: Iterable[str]) -> np.ndarray:
    """`group_ids` of texts, taking those that differ only in case, spacing or form as equal."""
    return group_ids(map(_same_text, texts))


def group_ids(values: Iterable[str]) -> np.ndarray:
    """`(rows,)`: the first row with the same value. A row with an empty value stands alone."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(v, row) if v else row for row, v in enumerate(values)], int)


def join_groups(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The groups in which rows stay together if either grouping joins them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(len(left))
    links = (np.tile(rows, 2), np.concatenate([left, right]))
    graph = coo_array((np.ones(2 * len(rows), bool), links), shape=(len(rows), len(rows)))
    return connected_components(graph, directed=False)[1].astype(np.int64)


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
) -> list[np.ndarray]:
    """Each part's rows, with groups whole and each stratum as near its shares as they allow.

    A stratum's groups queue by a hash of their rows' least `keys`. Test takes from the front and
    valid from the back, so adding rows to a corpus moves few of the others.
    """
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    least = np.full(len(sizes), np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, groups, np.arange(len(groups), dtype=np.uint64) if keys is None else keys)
    home = _commonest(strata, groups)
    order = np.lexsort((_scrambled(least, seed), home))
    stays = np.zeros(len(sizes), bool)
    stays[groups[np.isin(strata, too_small(strata, groups))]] = True

    part = np.full(len(sizes), TRAIN)
    owed = {TEST: 0.0, VALID: 0.0}  # rounding carries over, so the totals come out right too
    for members in np.split(order, np.flatnonzero(np.diff(home[order])) + 1):
        members = members[~stays[members]]
        left = len(members)
        for held, share, queue in (TEST, test, members), (VALID, valid, members[::-1]):
            owed[held] += share * sizes[members].sum()
            for group in queue:
                if owed[held] < 0.5 or left == 1:
                    break
                if part[group] == TRAIN and sizes[group] <= 2 * owed[held]:
                    part[group] = held
                    owed[held] -= sizes[group]
                    left -= 1
    return [np.flatnonzero(part[groups] == each) for each in (TRAIN, VALID, TEST)]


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
