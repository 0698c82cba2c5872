"""The entries of the `features` section."""

from dataclasses import dataclass
from typing import Literal

from newsdesk.cells import Columns
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.embeddings import EmbeddingSettings
from newsdesk.features.ngrams import NgramSettings
from newsdesk.features.vectors.mean import VectorSettings


@dataclass(frozen=True)
class FeatureSet:
    needs: Literal["split", "vectors", "embeddings"]
    ngrams: NgramSettings | None = None
    vectors: VectorSettings | None = None
    embeddings: EmbeddingSettings | None = None
    columns: ColumnSettings | None = None

    @property
    def reads_text(self) -> bool:
        return bool(self.ngrams or self.vectors or self.embeddings)

    def reads(self, columns: Columns) -> Columns:
        """Those of the corpus's columns that this feature set uses."""
        text = columns.text if self.reads_text else ()
        if not self.columns:
            return Columns(text)
        return Columns(text, columns.numeric, columns.categorical, columns.decimal)


@dataclass(frozen=True)
class FeaturePlan:
    features: FeatureSet
    columns: Columns
