"""The entries of the `sweep` section."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """An interval for a sweep to search. A list in its place gives the choices."""

    low: float
    high: float
    log: bool = False
