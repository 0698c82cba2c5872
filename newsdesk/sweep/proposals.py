"""Asking Optuna what to try next, and telling it what came of that."""

import numpy as np
import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.samplers import RandomSampler, TPESampler
from optuna.trial import TrialState

from newsdesk.settings.sweep import Range
from newsdesk.sweep.space import Point, Space
from newsdesk.sweep.trial import Trial

_REDRAWS = 1000  # this many repeats in a row, and the space counts as used up


class Proposals:
    """Each draw has a seed of its own, so a resumed sweep draws what an unbroken one would."""

    def __init__(self, space: Space, metric: str, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self.space, self.metric, self.seed = space, metric, seed
        self.distributions = {key: _distribution(each) for key, each in space.dimensions.items()}
        self.study = optuna.create_study(direction="minimize")
        self.waiting: dict[int, optuna.Trial] = {}
        self.tried: set[str] = set()

    def ask(self, number: int) -> Point | None:
        """Settings that no earlier trial had, or None if there are no more."""
        seed = int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])
        self.study.sampler, at_random = TPESampler(seed=seed), RandomSampler(seed)
        for _ in range(_REDRAWS):
            asked = self.study.ask(self.distributions)
            if self._note(asked.params):
                self.waiting[number] = asked
                return asked.params
            self.study.tell(asked, state=TrialState.FAIL)  # which samplers ignore
            self.study.sampler = at_random
        return None

    def impose(self, number: int, point: Point) -> None:
        """In place of `ask`, for the variant itself and for a trial of an earlier run."""
        self._note(point)
        if inside := point or self.space.origin():
            self.study.enqueue_trial(inside)
            self.waiting[number] = self.study.ask(self.distributions)

    def tell(self, trial: Trial) -> None:
        if asked := self.waiting.pop(trial.number, None):
            if trial.outcome.status == "complete":
                self.study.tell(asked, trial.outcome.scores[self.metric])
            else:
                self.study.tell(asked, state=TrialState.PRUNED)

    def _note(self, point: Point) -> bool:
        """Whether these settings are new."""
        before = len(self.tried)
        self.tried.add(repr(self.space.values(point)))
        return len(self.tried) > before


def _distribution(dimension: Range | tuple[object, ...]) -> BaseDistribution:
    if not isinstance(dimension, Range):  # by index, since Optuna's choices cannot be lists
        return CategoricalDistribution(range(len(dimension)))
    if isinstance(dimension.low, int):
        return IntDistribution(int(dimension.low), int(dimension.high), dimension.log)
    return FloatDistribution(dimension.low, dimension.high, dimension.log)
