"""The `vectors` and `encoder` sections."""

from dataclasses import dataclass

from newsdesk.cells import Columns


@dataclass(frozen=True)
class SourceSettings:
    """The `vectors` and `encoder` sections. Empty, they remove their stages."""

    source: str | None = None


@dataclass(frozen=True)
class EmbedPlan:
    source: str
    columns: Columns
    device: str


@dataclass(frozen=True)
class TeachPlan:
    has_student: bool
    columns: Columns
    device: str
