"""What the report stage needs of params.yaml."""

from dataclasses import dataclass

from newsdesk.cells import Names


@dataclass(frozen=True)
class ReportPlan:
    variants: Names
    task: str
    classes: Names  # in the order of `corpus.classes`
