"""The `split` section."""

from dataclasses import dataclass
from typing import Literal

from newsdesk.bounds import Seed, Share
from newsdesk.settings.corpus import Corpus


@dataclass(frozen=True)
class Split:
    valid: Share = 0.1
    test: Share = 0.1
    seed: Seed = 0
    group: str | None = None
    duplicates: Literal["together", "anywhere"] = "together"


@dataclass(frozen=True)
class SplitPlan:
    corpus: Corpus
    split: Split
