"""The Decision seam: the one stored step from a network's scores to answers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from newsdesk.model.abstention import Abstention
from newsdesk.tasks.task import Predicted, Task

FOLDS = 5


@dataclass(frozen=True)
class Decision:
    temperature: float = 1.0
    lifts: tuple[float, ...] = ()  # added to the scores, in favour of rare classes
    thresholds: tuple[float, ...] = ()  # the score past which each tag is given
    # From each tag's score to its logit. Like the temperature, they change no answer.
    slopes: tuple[float, ...] = ()
    intercepts: tuple[float, ...] = ()
    abstention: Abstention | None = None

    def apply(
        self, task: Task, scores: np.ndarray, known: np.ndarray, decided: np.ndarray | None = None
    ) -> Predicted:
        """A row with no known feature gets the training prior. `decided` may be `crossed`."""
        outputs = task.link(self.logits(task, scores))
        outputs[~known] = task.prior
        decided = self.decide(task, scores, known) if decided is None else decided
        return Predicted(outputs, known, decided, task.sureness(outputs, decided))

    def answers(self, predicted: Predicted) -> np.ndarray:
        """`(rows,)`: False for a row that is handed off."""
        return self.abstention.answers(predicted) if self.abstention else predicted.known

    def decide(self, task: Task, scores: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The answers alone, which no temperature changes."""
        decided = task.decide(task.logits(_moved(self._lifted(scores), self.thresholds, -1)))
        decided[~known] = task.fallback
        return decided

    def logits(self, task: Task, scores: np.ndarray) -> np.ndarray:
        scaled = self._lifted(scores).astype(np.float64) / self.temperature
        return task.logits(scaled * self.slopes + self.intercepts if self.slopes else scaled)

    def least_probabilities(self, task: Task) -> np.ndarray:
        """The thresholds as outputs."""
        scores = np.array([self.thresholds])
        return task.link(self.logits(task, scores))[0] if self.thresholds else scores[0]

    def tuned(
        self, task: Task, scores: np.ndarray, known: np.ndarray, targets: np.ndarray
    ) -> "Decision":
        """With the thresholds that suit these rows, which the weights did not see."""
        if not known.any():
            return self
        found = task.thresholds(self._lifted(scores[known]), targets[known])
        return replace(self, thresholds=_stored(found))

    def crossed(
        self,
        task: Task,
        scores: np.ndarray,
        known: np.ndarray,
        targets: np.ndarray,
        groups: np.ndarray | None = None,
    ) -> np.ndarray:
        """`decide`, for the very rows that it was `tuned` on, whose scores that would flatter.

        Each fifth of the groups is answered under the thresholds of the other four.
        """
        decided = self.decide(task, scores, known)
        if not self.thresholds:
            return decided
        places = np.arange(len(known)) if groups is None else np.unique_inverse(groups)[1]
        folds = [np.flatnonzero(known & (places % FOLDS == at)) for at in range(FOLDS)]
        others = task.thresholds_without(self._lifted(scores), targets, folds)
        for rows, found in zip(folds, others, strict=True):
            fair = replace(self, thresholds=_stored(found))
            decided[rows] = fair.decide(task, scores[rows], known[rows])
        return decided

    def calibrated(
        self, task: Task, scores: np.ndarray, known: np.ndarray, targets: np.ndarray
    ) -> "Decision":
        """Fitted on the scores of rows that the weights did not see."""
        rows = known & task.learnable(targets)
        if not rows.any():
            return self
        found = task.calibration(self._lifted(scores[rows]), targets[rows])
        slopes, intercepts = _stored(found.slopes), _stored(found.intercepts)
        return replace(self, temperature=found.temperature, slopes=slopes, intercepts=intercepts)

    def is_sound(self, width: int) -> bool:
        vectors = self.lifts, self.thresholds, self.slopes, self.intercepts
        are_whole = all(len(each) in (0, width) and np.isfinite(each).all() for each in vectors)
        has_lines = len(self.slopes) == len(self.intercepts)
        return are_whole and has_lines and 0 < self.temperature < math.inf

    def _lifted(self, scores: np.ndarray) -> np.ndarray:
        return _moved(scores, self.lifts)


def _moved(scores: np.ndarray, by: tuple[float, ...], sign: int = 1) -> np.ndarray:
    return scores + sign * np.array(by, np.float32) if by else scores


def _stored(values: np.ndarray) -> tuple[float, ...]:
    return tuple(values.round(6).tolist())
