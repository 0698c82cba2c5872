"""What held-out scores settle for tags: where each one's threshold lies, and its probability.

Both are fitted on histograms, so their cost hardly grows with the rows.
"""

import numpy as np

BINS, _REACH = 256, 3.5  # even steps of asinh(score): fine near 0, and out to 16
_EDGES = np.linspace(-_REACH, _REACH, BINS + 1)
# How far a tag's own best threshold is thought to lie from the common one, in standard deviations
# of the scores of true tags; and how much one more row that is found counts as evidence.
LEEWAY, EVIDENCE = 0.2, 2.0
# A tag whose true rows score low is expected to want a low threshold: by this share of the
# difference, once it has well over this many rows.
FOLLOWING, DOUBTFUL_ROWS = 0.5, 3
OFFSET_PULL = 2.0  # of each tag's calibration toward the common one
_SHARPNESS = (0.01, 100.0)


def histograms(scores: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """`(2, tags, BINS)`: the rows that have each tag, and all rows."""
    tags = scores.shape[1]
    steps = np.nan_to_num((np.arcsinh(scores) + _REACH) * (BINS / 2 / _REACH), copy=False)
    cells = steps.clip(0, BINS - 1).astype(np.int32) + BINS * np.arange(tags, dtype=np.int32)
    counts = [np.bincount(each, minlength=tags * BINS) for each in (cells[marks], cells.ravel())]
    return np.reshape(counts, (2, tags, BINS))


def fit_thresholds(counts: np.ndarray) -> np.ndarray:
    """`(tags,)` scores, for the best sum of micro-F1 and macro-F1.

    A tag starts near the one threshold that suits all tags, and moves as far as its own rows give
    evidence. Averaging over all nearly best places is steadier than taking the best one, and
    finds the middle of a gap.
    """
    hits, claimed = counts[..., ::-1].cumsum(axis=-1)[..., ::-1]  # above each edge
    edges, actual, found = _EDGES[:-1], hits[:, :1], counts[0].sum(axis=0)
    if not (total := actual.sum()):
        return np.zeros(len(actual))
    micro = 2 * hits.sum(axis=0) / (claimed.sum(axis=0) + total)
    common = _mean_edge(EVIDENCE * total * micro - edges**2 / 2)

    away = edges - np.average(edges, weights=found)
    spread = max(np.average(away**2, weights=found) ** 0.5, 0.1)
    own = (counts[0] * away).sum(axis=1, keepdims=True) / (actual + DOUBTFUL_ROWS)
    prior = -(((edges - common - FOLLOWING * own) / (LEEWAY * spread)) ** 2) / 2

    # Both gains are in rows. The second is micro-F1's to first order, and a common tag has a
    # larger part in that than in macro-F1.
    for_macro = actual * 2 * hits / np.maximum(claimed + actual, 1)
    for_micro, part = hits - micro.max() * claimed / 2, actual / actual.mean()
    return np.sinh(_mean_edge(prior + EVIDENCE * (for_macro + part * for_micro) / (1 + part)))


def fit_calibration(counts: np.ndarray) -> tuple[float, np.ndarray]:
    """Platt's scaling: one temperature, and `(tags,)` offsets for the scores."""
    yes, every = counts.astype(np.float64)
    # Platt's doubt about each label keeps the answer finite when every row is right.
    found, others = yes.sum(), (every - yes).sum()
    yes = yes * (found + 1) / (found + 2) + (every - yes) / (others + 2)
    sharpness, common = _logistic(
        yes.sum(axis=0)[None], every.sum(axis=0)[None], 1.0, np.zeros(1), 0.01
    )
    sharpness, offsets = _logistic(yes, every, sharpness, common.repeat(len(yes)), OFFSET_PULL)
    return 1 / sharpness, offsets / sharpness


def _mean_edge(log_weights: np.ndarray) -> np.ndarray:
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    return (weights * _EDGES[:-1]).sum(axis=-1) / weights.sum(axis=-1)


def _logistic(
    yes: np.ndarray, every: np.ndarray, slope: float, start: np.ndarray, pull: float
) -> tuple[float, np.ndarray]:
    """One slope and an intercept for each tag, pulled toward `start`, by Newton's method."""
    scores, intercepts = np.sinh((_EDGES[1:] + _EDGES[:-1]) / 2), start

    def loss(slope: float, intercepts: np.ndarray) -> float:
        logits = slope * scores + intercepts[:, None]
        misfit = (every * np.logaddexp(0, logits) - yes * logits).sum()
        return float(misfit + pull * ((intercepts - start) ** 2).sum() / 2)

    least = loss(slope, intercepts)
    for _ in range(50):
        chance = (1 + np.tanh((slope * scores + intercepts[:, None]) / 2)) / 2
        excess, weight = every * chance - yes, every * chance * (1 - chance)
        gradient = excess.sum(axis=1) + pull * (intercepts - start)
        own, cross = weight.sum(axis=1) + pull, (weight * scores).sum(axis=1)
        curvature = (weight * scores**2).sum() - (cross**2 / own).sum()
        turn = ((excess * scores).sum() - (cross * gradient / own).sum()) / max(curvature, 1e-9)
        turn = slope - float(np.clip(slope - turn, *_SHARPNESS))
        shift = (gradient - cross * turn) / own
        tries = ((slope - turn / 2**at, intercepts - shift / 2**at) for at in range(12))
        better = next((each for each in tries if loss(*each) < least * (1 - 1e-7)), None)
        if better is None:
            break
        (slope, intercepts), least = better, loss(*better)
    return slope, intercepts
