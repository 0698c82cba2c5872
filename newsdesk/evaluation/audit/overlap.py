"""Rows that repeat: across the split, where they inflate scores, or under different labels."""

import numpy as np


def leaked(ids: np.ndarray, train_rows: int) -> np.ndarray:
    """For each row after the training rows, whether one of those shares its `group_ids` id."""
    return ids[train_rows:] < train_rows


def conflicting(ids: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The rows whose id also stands with another label, those of one id together."""
    disputed = ids[(targets != targets[ids]).any(axis=1)]
    rows = np.flatnonzero(np.isin(ids, disputed))
    return rows[np.argsort(ids[rows], kind="stable")]
