"""What classes and tags share: answers that are right or wrong. Scores equal scikit-learn's."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from newsdesk.cells import Names
from newsdesk.messages import listing
from newsdesk.tasks.metrics import ACCURACY, DIGITS, F1, LOG_LOSS, MACRO_F1, Scores, rounded
from newsdesk.tasks.probabilities import Curve, fit_temperature, roc_curve
from newsdesk.tasks.task import Cells, Parsed, Predicted, Task

_SMALLEST_PROBABILITY = 1e-15
# A class has collapsed if it was found in this many groups, and keeps less than this of its F1.
COLLAPSE_GROUPS, COLLAPSE_SHARE = 4, 0.2
MOST_EXPLAINED = 5
HITS, CLAIMED, ACTUAL = range(3)  # the first statistics of a tally


@dataclass(frozen=True)
class Choices(Task):
    ranking = MACRO_F1
    objective = LOG_LOSS
    detail = F1
    has_confidence = True
    moves: ClassVar = {"fixed": "fixed", "broken": "broken", "wrong": "wrong"}

    @abstractmethod
    def likelihoods(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """`(rows, targets)`: the probability that the outputs give each target."""

    @abstractmethod
    def questions(self, outputs: np.ndarray, targets: np.ndarray) -> list[tuple[str, Any, Any]]:
        """For each yes-or-no question: its name, and each row's odds and true answer."""

    @abstractmethod
    def share_right(self, totals: np.ndarray) -> np.ndarray: ...

    @property
    def least_shift(self) -> np.ndarray:
        """A common answer's share differs more between weights that were trained alike."""
        shares = np.array(self.prior)
        return np.maximum(0.03, 0.1 * np.sqrt(shares * (1 - shares)))

    def temperature(self, scores: np.ndarray, targets: np.ndarray) -> float:
        return fit_temperature(scores, targets)

    def confidence(self, scores: np.ndarray, answering: np.ndarray) -> np.ndarray:
        outputs = self.link(self.logits(scores.astype(np.float64)))
        return self.likelihoods(outputs, self.decide(self.logits(answering)))

    def sureness(self, outputs: np.ndarray, decided: np.ndarray) -> np.ndarray:
        return self.likelihoods(outputs, decided).prod(axis=1)

    def measure(self, totals: np.ndarray) -> dict[str, np.ndarray]:
        present = (totals[..., CLAIMED, :] + totals[..., ACTUAL, :] > 0).sum(axis=-1)
        return {
            ACCURACY.key: self.share_right(totals),
            MACRO_F1.key: f1(totals).sum(axis=-1) / np.maximum(present, 1),
        }

    def breakdown(self, decided: np.ndarray, targets: np.ndarray) -> dict[str, Scores]:
        totals = self.totals(decided, targets)
        return {
            name: {
                "rows": int(actual),
                "precision": hits / max(claimed, 1),
                "recall": hits / max(actual, 1),
                F1.key: score,
            }
            for name, (hits, claimed, actual, *_), score in zip(
                self.scored, totals.T.tolist(), f1(totals).tolist(), strict=True
            )
            if claimed + actual
        }

    def score(self, predicted: Predicted, targets: np.ndarray) -> Scores:
        given = np.maximum(self.likelihoods(predicted.outputs, targets), _SMALLEST_PROBABILITY)
        found = {LOG_LOSS.key: -np.log(given).mean()}
        if ranked := [curve.scores() for _, curve in self.curves(predicted.outputs, targets)]:
            found |= {key: np.mean([each[key] for each in ranked]) for key in ranked[0]}
        return super().score(predicted, targets) | rounded(found)

    def curves(self, outputs: np.ndarray, targets: np.ndarray) -> Iterator[tuple[str, Curve]]:
        """For each yes-or-no question that has both answers."""
        return (
            (name, roc_curve(odds, yes))
            for name, odds, yes in self.questions(outputs, targets)
            if 0 < yes.sum() < len(yes)
        )

    def advice(self, breakdown: dict[str, Scores]) -> list[str]:
        names = missed(breakdown)
        return [f"It finds no row of {listing(names, 5)}."] if names else []

    def balance(self) -> dict[str, Any]:
        shares = {"smallest": min(self.prior), "largest": max(self.prior)}
        return {"class_share": {key: round(share, DIGITS) for key, share in shares.items()}}

    @classmethod
    def parsed(cls, cells: Cells, order: Names) -> Parsed | None:
        if "confidence" not in cells:
            return None
        return cells["actual"], cells["predicted"], np.asarray_chkfinite(cells["confidence"], float)

    def collapsed(self, before: np.ndarray, after: np.ndarray) -> list[str]:
        was_found = (before[:, HITS] > 0).sum(axis=0) >= COLLAPSE_GROUPS
        is_lost = f1(after.sum(axis=0)) < COLLAPSE_SHARE * f1(before.sum(axis=0))
        return [self.scored[at] for at in np.flatnonzero(was_found & is_lost)]


def missed(breakdown: dict[str, Scores]) -> list[str]:
    return [name for name, each in breakdown.items() if each["rows"] and not each["recall"]]


def f1(totals: np.ndarray) -> np.ndarray:
    both = totals[..., CLAIMED, :] + totals[..., ACTUAL, :]
    return 2 * totals[..., HITS, :] / np.maximum(both, 1)
