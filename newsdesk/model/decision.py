"""The Decision seam: the one stored step from a network's scores to answers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from newsdesk.tasks.task import Predicted, Task


@dataclass(frozen=True)
class Decision:
    temperature: float = 1.0
    lifts: tuple[float, ...] = ()  # added to the scores, in favour of rare classes

    def apply(self, task: Task, scores: np.ndarray, known: np.ndarray) -> Predicted:
        """A row with no known feature gets the training prior."""
        outputs = task.link(self.logits(task, scores))
        outputs[~known] = task.prior
        return Predicted(outputs, known, self.decide(task, scores, known))

    def decide(self, task: Task, scores: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The answers alone, which no temperature changes."""
        decided = task.decide(task.logits(self._lifted(scores)))
        decided[~known] = task.fallback
        return decided

    def logits(self, task: Task, scores: np.ndarray) -> np.ndarray:
        return task.logits(self._lifted(scores).astype(np.float64) / self.temperature)

    def calibrated(
        self, task: Task, scores: np.ndarray, known: np.ndarray, targets: np.ndarray
    ) -> "Decision":
        """Fitted on the scores of rows that the weights did not see."""
        rows = known & task.learnable(targets)
        return replace(
            self, temperature=task.temperature(self._lifted(scores[rows]), targets[rows])
        )

    def is_sound(self, width: int) -> bool:
        has_lifts = len(self.lifts) in (0, width) and bool(np.isfinite(self.lifts).all())
        return has_lifts and 0 < self.temperature < math.inf

    def _lifted(self, scores: np.ndarray) -> np.ndarray:
        return scores + np.array(self.lifts, np.float32) if self.lifts else scores
