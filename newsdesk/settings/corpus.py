"""The `corpus` section."""

from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import MinLen

from newsdesk.cells import Columns, Names
from newsdesk.tasks import TASKS, TaskKind
from newsdesk.tasks.labels import Labelling
from newsdesk.tasks.task import Task


@dataclass(frozen=True)
class Naming:
    """The columns that say which row this is, and those that hold its label."""

    id: Names
    inputs: Names
    label: Names


@dataclass(frozen=True, kw_only=True)
class Corpus(Columns):
    source: str
    label: Annotated[Names, MinLen(1)]
    task: TaskKind
    id: Names = ()
    unlabelled: str | None = None
    keep: dict[str, Names] = field(default_factory=dict)
    classes: dict[str, str] = field(default_factory=dict)
    tag_separator: Annotated[str, MinLen(1)] | None = None
    columns: Names | None = None
    header: bool | None = None
    separator: str | None = None
    quoting: bool | None = None
    encoding: str | None = None
    member: str | None = None

    @property
    def task_type(self) -> type[Task]:
        return TASKS[self.task]

    @property
    def labelling(self) -> Labelling:
        return Labelling(self.label, self.classes, self.decimal, self.tag_separator)

    @property
    def naming(self) -> Naming:
        return Naming(self.id, self.inputs, self.label)

    def input_columns(self) -> Columns:
        return Columns(self.text, self.numeric, self.categorical, self.decimal)
