"""The `audit` section."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from newsdesk.bounds import Count
from newsdesk.cells import Columns
from newsdesk.settings.corpus import Naming


@dataclass(frozen=True)
class Audit:
    group: str | None = None
    folds: Annotated[int, Interval(ge=2, le=20)] = 10
    suspects: Count = 1000


@dataclass(frozen=True)
class AuditPlan:
    columns: Columns
    settings: Audit
    naming: Naming
    has_embeddings: bool = False
