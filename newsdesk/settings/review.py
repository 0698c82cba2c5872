"""The `review` section."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReviewSettings:
    metric: str | None = None
