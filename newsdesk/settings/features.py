"""The entries of the `features` section."""

from dataclasses import dataclass
from typing import Any, Literal

from newsdesk.cells import Columns
from newsdesk.features.block import Block
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.embeddings import EmbeddingSettings
from newsdesk.features.featurizer import BLOCKS
from newsdesk.features.ngrams import NgramSettings
from newsdesk.features.vectors.mean import VectorSettings


@dataclass(frozen=True)
class FeatureSet:
    needs: Literal["split", "vectors", "embeddings", "teacher"]  # a teacher adds the pool
    ngrams: NgramSettings | None = None
    vectors: VectorSettings | None = None
    embeddings: EmbeddingSettings | None = None
    columns: ColumnSettings | None = None

    @property
    def blocks(self) -> dict[str, Any]:
        """The settings of the blocks that it has, by their kind."""
        return {each.kind: getattr(self, each.kind) for each in self.kinds}

    @property
    def kinds(self) -> list[type[Block]]:
        return [each for each in BLOCKS if getattr(self, each.kind)]

    @property
    def reads_text(self) -> bool:
        return any(each.reads_text for each in self.kinds)

    @property
    def reads_columns(self) -> bool:
        return not all(each.reads_text for each in self.kinds)

    def reads(self, columns: Columns) -> Columns:
        """Those of the corpus's columns that this feature set uses."""
        text = columns.text if self.reads_text else ()
        if not self.reads_columns:
            return Columns(text)
        return Columns(text, columns.numeric, columns.categorical, columns.decimal)


@dataclass(frozen=True)
class FeaturePlan:
    features: FeatureSet
    columns: Columns
