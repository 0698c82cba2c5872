"""How badly a trial may do before it is stopped.

The limits are fixed before the trial starts and travel with it, so a worker never has to ask.
"""

import math

from newsdesk.settings.training import Training
from newsdesk.sweep.space import Space
from newsdesk.sweep.trial import Trial, ranked
from newsdesk.training.data import Data

LEADERS = 3
LONG_TRIAL = 20  # epochs. Past this a curve is steady enough, and costly enough, to judge strictly


def limits(settings: Training, earlier: list[Trial], space: Space, data: Data) -> tuple[float, ...]:
    """For each epoch but the last: the error of the worst of the best trials of the same kind,
    when it had done the same share of its own epochs. A short trial gets a standard error more.
    """
    leaders: list[tuple[tuple[float, ...], int]] = []
    for trial in ranked(earlier, data.task.objective.key):
        other = space.settings(trial.point)
        if trial.outcome.errors and _kind(other) == _kind(settings):
            leaders.append((trial.outcome.errors, other.epochs))
        if len(leaders) == LEADERS:
            break
    else:
        return ()

    is_long = settings.epochs > LONG_TRIAL
    grace = 0.25 if is_long or settings.schedule == "constant" else 0.5  # decay pays off late

    def limit(epoch: int) -> float:
        if epoch < grace * settings.epochs:
            return math.inf
        worst = max(
            errors[min(max(epoch * epochs // settings.epochs, 1), len(errors)) - 1]
            for errors, epochs in leaders
        )
        return (
            worst if is_long else worst + data.task.standard_error(worst, len(data.valid.targets))
        )

    return tuple(map(limit, range(1, settings.epochs)))


def _kind(settings: Training) -> tuple[object, ...]:
    """Trials whose curves can be compared."""
    return settings.schedule == "constant", settings.loss, settings.class_weights
