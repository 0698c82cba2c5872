"""The ask and tell loop.

Trial `n` is drawn from the results of the trials up to `n - window`, and of no later one even if
it has ended. So the order in which trials end changes nothing.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from newsdesk.settings.training import Variant
from newsdesk.sweep.proposals import Proposals
from newsdesk.sweep.pruning import limits
from newsdesk.sweep.space import Point, Space
from newsdesk.sweep.trial import Job, Outcome, Trial
from newsdesk.sweep.workers import Workers
from newsdesk.training.data import Data

_SECONDS_BETWEEN_CHECKS = 2


@dataclass(frozen=True)
class Plan:
    space: Space
    trials: int
    seed: int = 0
    conflict: Callable[[Variant], str | None] = lambda _: None  # why the pipeline would refuse it


def search(
    plan: Plan, data: Data, workers: Workers, kept: list[Trial], on_trial: Callable[[Trial], None]
) -> list[Trial]:
    """All trials, in order. Those in `kept` are not run again; `on_trial` gets each other one."""
    proposals = Proposals(plan.space, data.task.objective.key, plan.seed)
    ended = {trial.number: trial for trial in kept}
    running: dict[Future[Outcome], tuple[int, Point]] = {}
    known: list[Trial] = []

    def record(trial: Trial) -> None:
        ended[trial.number] = trial
        on_trial(trial)

    def learn(count: int) -> None:
        """Wait until the first `count` trials are known."""
        while len(known) < count:
            while len(known) not in ended:
                done, _ = wait(running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
                if not done:
                    workers.check()
                for future in done:
                    record(Trial(*running.pop(future), future.result()))
            known.append(ended[len(known)])
            proposals.tell(known[-1])

    def start(number: int, point: Point) -> None:
        settings = plan.space.settings(point)
        if reason := plan.conflict(settings):
            record(Trial(number, point, Outcome("invalid", reason=reason)))
        else:
            job = Job(settings, limits(settings, known, plan.space, data))
            running[workers.submit(job)] = number, point

    for number in range(plan.trials):
        learn(number + 1 - workers.window)
        if number in ended:
            proposals.impose(number, ended[number].point)
        elif number == 0:
            proposals.impose(number, {})
            start(number, {})
        elif point := proposals.ask(number):
            start(number, point)
        else:
            learn(number)
            return known
    learn(plan.trials)
    return known
