"""The `benchmark` section."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import MinLen

from newsdesk.bounds import Count
from newsdesk.cells import Names
from newsdesk.settings.training import Training


@dataclass(frozen=True)
class Benchmark:
    features: str
    models: Annotated[Names, MinLen(1)]
    engines: Annotated[tuple[Literal["fused", "torch"], ...], MinLen(1)] = ("fused", "torch")
    batch_sizes: Annotated[tuple[Count, ...], MinLen(1)] = (1, 2, 4, 8, 16, 32, 64, 128)


@dataclass(frozen=True)
class BenchmarkPlan:
    settings: Benchmark
    networks: dict[str, Training]
