"""Rows that repeat under different labels."""

import numpy as np


def conflicting(ids: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The rows whose id also stands with another label, those of one id together."""
    disputed = ids[(targets != targets[ids]).any(axis=1)]
    rows = np.flatnonzero(np.isin(ids, disputed))
    return rows[np.argsort(ids[rows], kind="stable")]
