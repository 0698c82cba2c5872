"""One trial: how it runs, and what is kept of it."""

import math
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from threading import Event
from typing import Literal

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.settings.training import Training
from newsdesk.sweep.space import Point
from newsdesk.tasks.metrics import Scores
from newsdesk.training.data import Data
from newsdesk.training.fit import fit
from newsdesk.training.learner import DivergedError
from newsdesk.training.loop import Epoch

Status = Literal["complete", "pruned", "diverged", "invalid"]


@dataclass(frozen=True)
class Job:
    """A trial stops once its lowest error after epoch `n` is above `limits[n - 1]`."""

    settings: Training
    limits: tuple[float, ...] = ()


@dataclass(frozen=True)
class Outcome:
    status: Status
    errors: tuple[float, ...] = ()  # after each epoch, the lowest valid error up to then
    scores: Scores = field(default_factory=dict)  # on valid, if the trial is complete
    reason: str = ""
    remote: bool = False


@dataclass(frozen=True)
class Trial:
    number: int  # 0 is the variant as it stands
    point: Point
    outcome: Outcome


class _HopelessError(Exception):
    pass


def run_trial(data: Data, job: Job, stop: Event | None = None) -> Outcome:
    """Train and score by the same calls as the train and evaluate stages."""
    errors: list[float] = []

    def watch(number: int, epoch: Epoch) -> None:
        if stop and stop.is_set():
            raise CancelledError
        # The share of wrong answers, where there is one: calibration leaves that as it is, while
        # it can turn a poor hinge loss or an overconfident log loss into the best score of all.
        error = epoch.valid_loss if math.isnan(epoch.valid_accuracy) else 1 - epoch.valid_accuracy
        if math.isfinite(error):
            errors.append(min([error, *errors[-1:]]))
            if number <= len(job.limits) and errors[-1] > job.limits[number - 1]:
                raise _HopelessError

    try:
        with np.errstate(all="ignore"):  # a wild trial may overflow before it is caught
            _, run, valid = fit(data, job.settings, on_epoch=watch)
            scores = data.task.score(valid, data.valid.targets[run.rows])
    except _HopelessError:
        return Outcome("pruned", tuple(errors))
    except DivergedError as error:
        return Outcome("diverged", reason=str(error))
    except NewsdeskError as error:
        return Outcome("invalid", reason=str(error))
    if not all(map(math.isfinite, scores.values())):
        return Outcome("diverged", reason="Training diverged: the valid scores are not finite.")
    return Outcome("complete", tuple(errors), scores)


def ranked(trials: list[Trial], metric: str) -> list[Trial]:
    """The complete trials, best first. A tie goes to the earlier one."""
    complete = (trial for trial in trials if trial.outcome.status == "complete")
    return sorted(complete, key=lambda trial: (trial.outcome.scores[metric], trial.number))
