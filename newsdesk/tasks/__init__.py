"""What a model predicts. Nothing outside this package asks which task it has."""

from typing import Literal

from newsdesk.tasks.classes import Classes
from newsdesk.tasks.numbers import Numbers
from newsdesk.tasks.tags import Tags
from newsdesk.tasks.task import Task

TaskKind = Literal["classification", "multilabel", "regression"]
TASKS: dict[str, type[Task]] = {each.kind: each for each in (Classes, Tags, Numbers)}
