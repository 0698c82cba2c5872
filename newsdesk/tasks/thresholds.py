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
# How hard the slope and the intercept of each tag's calibration are drawn to the common ones.
PULLS = (3.0, 2.0)
_FLATTEST = 0.01  # so that a higher score is always a likelier tag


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


def fit_calibration(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Platt's scaling: `(tags,)` slopes and intercepts, from scores to logits."""
    yes, every = counts.astype(np.float64)
    # Platt's doubt about each label keeps the answer finite when every row is right.
    found, others = yes.sum(), (every - yes).sum()
    yes = yes * (found + 1) / (found + 2) + (every - yes) / (others + 2)
    scores = np.sinh((_EDGES[1:] + _EDGES[:-1]) / 2)
    [slope], [intercept] = _line(
        scores, yes.sum(axis=0)[None], every.sum(axis=0)[None], (0.01, 0.01)
    )
    # A tag's own line turns about the common logit of a typical true row.
    logits = slope * scores + intercept
    pivot = logits @ yes.sum(axis=0) / max(yes.sum(), 1e-9)
    turns, shifts = _line(logits - pivot, yes, every, PULLS, pivot)
    return turns * slope, turns * (intercept - pivot) + shifts


def _mean_edge(log_weights: np.ndarray) -> np.ndarray:
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    return (weights * _EDGES[:-1]).sum(axis=-1) / weights.sum(axis=-1)


def _line(
    x: np.ndarray, yes: np.ndarray, every: np.ndarray, pulls: tuple[float, float], level: float = 0
) -> np.ndarray:
    """`(2, tags)` slopes and intercepts, drawn toward 1 and `level`, by Newton's method."""
    start, terms = np.array([1.0, level]), np.stack([x, np.ones(len(x))])
    squares = terms[:, None] * terms

    def losses(lines: np.ndarray) -> np.ndarray:
        logits = np.einsum("tk,kb->tb", lines, terms)
        misfit = (every * np.logaddexp(0, logits) - yes * logits).sum(axis=1)
        return misfit + ((lines - start) ** 2 * pulls).sum(axis=1) / 2

    lines, reach = np.tile(start, (len(yes), 1)), np.ones((len(yes), 1))
    least = losses(lines)
    for _ in range(100):
        chance = (1 + np.tanh(np.einsum("tk,kb->tb", lines, terms) / 2)) / 2
        gradient = np.einsum("tb,kb->tk", every * chance - yes, terms) + (lines - start) * pulls
        curvature = np.einsum("tb,jkb->tjk", every * chance * (1 - chance), squares)
        step = reach * np.linalg.solve(curvature + np.diag(pulls), gradient[..., None])[..., 0]
        if np.abs(step).max() < 1e-4:
            break
        tried = np.maximum(lines - step, [_FLATTEST, -np.inf])
        is_better = ((found := losses(tried)) < least)[:, None]
        lines, least = np.where(is_better, tried, lines), np.minimum(found, least)
        reach = np.where(is_better, np.minimum(2 * reach, 1), reach / 4)
    return lines.T
