"""The `decision` section, and what the evaluate stage needs of params.yaml."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from newsdesk.tasks.task import Task

Promise = Annotated[float, Interval(gt=0, lt=1)]


@dataclass(frozen=True)
class DecisionSettings:
    precision: Promise | None = None
    coverage: Promise | None = None

    def conflicts(self, task: type[Task], prefix: str = "") -> Iterator[str]:
        keys = [f"{prefix}{key}" for key, value in vars(self).items() if value]
        if not task.has_confidence:
            yield from (f"{key} does nothing for {task.kind}. Leave it out." for key in keys)
        elif len(keys) > 1:
            yield f"{' and '.join(keys)} are both set, and each decides the other. Unset one."


@dataclass(frozen=True)
class EvaluatePlan:
    features: str
    decision: DecisionSettings
