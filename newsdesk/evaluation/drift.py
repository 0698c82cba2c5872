"""Whether new rows are unlike those that a model was trained and judged on.

Each signal is a mean over rows. It has drifted if it moved further than chance would move it, and
far enough to matter: with many rows, the smallest change is beyond chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from newsdesk.features import tokens
from newsdesk.features.block import Documents
from newsdesk.features.keys import Index
from newsdesk.features.vocabulary import sharable_words
from newsdesk.model.model import Model
from newsdesk.model.summary import Lexicon, Moments, marked_share
from newsdesk.tasks.metrics import rounded
from newsdesk.tasks.task import Predicted

# For each kind of signal. It is strict since every later sample meets the same summary, and so
# whatever luck that had.
FALSE_ALARMS = 0.001
LEAST_SHIFT = 0.02  # in confidence, or in a share of words or of rows
FEWEST_ROWS, MOST_WORDS_SHOWN = 30, 5
FEWEST_USES = 10  # rows with a word. Fewer may be copies of one text
UNNAMED = "(not shown)"


@dataclass(frozen=True)
class Signal:
    kind: str  # answer, confidence, unknown_words or word
    name: str  # of the answer or the word
    training: float
    now: float
    drifted: bool


@dataclass(frozen=True)
class Drift:
    found: bool
    signals: tuple[Signal, ...] = ()
    untested: str = ""  # why there are none


def find_drift(model: Model, rows: Documents, predicted: Predicted) -> Drift:
    task, summary, count = model.task, model.summary, len(rows)
    if not summary:
        return Drift(False, untested="This model has no summary, as in format 1. Train it again.")
    if not (summary.answers or summary.lexicon):
        return Drift(False, untested="This model's summary is empty. Set split.valid above 0.")
    if count < FEWEST_ROWS:
        return Drift(False, untested=f"It takes {FEWEST_ROWS} rows at least.")
    signals = []
    if before := summary.answers:
        now = Moments.of(task.indicators(predicted.decided), count)
        moved = _moved(before, now, (-1, 1), task.least_shift)
        signals += _signals("answer", task.shown, before.mean, now.mean, moved)
    # Held-out answers may come from weights that saw fewer rows, so a surer model is no news.
    if before := summary.sureness:
        now = Moments.of(predicted.sureness, count)
        signals += _signals("confidence", [""], before.mean, now.mean, _moved(before, now, (-1,)))
    if summary.lexicon:
        signals += _word_signals(summary.lexicon, rows)
    return Drift(any(each.drifted for each in signals), tuple(signals))


def _word_signals(lexicon: Lexicon, rows: Documents) -> list[Signal]:
    keys, words, count = rows.words.keys, rows.words.counts(), len(rows)
    places = Index(lexicon.keys).find(keys)
    before, now = lexicon.unknown, Moments.of(marked_share(words, places < 0), count)
    found = _signals("unknown_words", [""], before.mean, now.mean, _moved(before, now, (1,)))

    was = np.append(lexicon.shares, 0.0)[places]
    share = np.bincount(words.columns, minlength=len(keys)) / count
    beyond = _g_test(was, before.rows, share, count) > _critical(len(lexicon.keys) + len(keys))
    moved = beyond & (share > was + LEAST_SHIFT) & (share * count >= FEWEST_USES)
    risen = np.flatnonzero(moved)[np.argsort((was - share)[moved])[:MOST_WORDS_SHOWN]]
    if len(risen):
        sharable = tokens.words([sharable_words(rows).tobytes().decode()]).keys
        named = zip(rows.words.strings(risen), np.isin(keys[risen], sharable), strict=True)
        names = [word if is_sharable else UNNAMED for word, is_sharable in named]
        found += _signals("word", names, was[risen], share[risen], moved[risen])
    return found


def _moved(
    before: Moments, now: Moments, signs: tuple[int, ...], least: np.ndarray | float = LEAST_SHIFT
) -> np.ndarray:
    """`(figures,)`: a z-test in each direction of `signs`.

    It takes the larger variance for both sides, as few rows often miss a rare value altogether.
    """
    error = np.sqrt(np.maximum(before.variance, now.variance) * (1 / before.rows + 1 / now.rows))
    reach = np.maximum(_critical(len(signs) * len(now.mean)) * error, least)
    return np.any([sign * (now.mean - before.mean) > reach for sign in signs], axis=0)


def _g_test(was: np.ndarray, rows_then: int, share: np.ndarray, rows_now: int) -> np.ndarray:
    """Between two shares, as a z. It holds for rare words, where a z-test does not."""

    def entropy(shares: np.ndarray) -> np.ndarray:
        both = np.array([shares, 1 - shares], float)
        return -(both * np.log(np.maximum(both, 1e-300))).sum(axis=0)

    pooled = entropy((was * rows_then + share * rows_now) / (rows_then + rows_now))
    gain = rows_then * (pooled - entropy(was)) + rows_now * (pooled - entropy(share))
    return np.sqrt(2 * np.maximum(gain, 0))


def _critical(tests: int) -> float:
    """The z that is beyond chance, with Bonferroni's correction."""
    return -NormalDist().inv_cdf(FALSE_ALARMS / max(tests, 1))


def _signals(
    kind: str, names: Sequence[str], before: np.ndarray, now: np.ndarray, moved: np.ndarray
) -> list[Signal]:
    return [
        Signal(kind, name, **rounded({"training": old, "now": new}), drifted=drifted)
        for name, old, new, drifted in zip(names, before, now, moved.tolist(), strict=True)
    ]
