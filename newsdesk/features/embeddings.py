"""Sentence embeddings from an encoder, frozen or fine-tuned."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from newsdesk import files
from newsdesk.bounds import Positive
from newsdesk.cells import Columns
from newsdesk.features.block import Block, Context, Documents
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.inputs import Inputs, dense_inputs
from newsdesk.features.scaling import Scaling, fit_even_scaling
from newsdesk.records import Arrays

BUNDLED = "encoder"  # its folder in an export
TUNING = "embeddings."  # starts the names of what fine-tuning adds to a checkpoint's weights


@dataclass(frozen=True)
class EmbeddingSettings:
    length: Positive = 0.4


@dataclass(frozen=True)
class Embeddings(Block):
    encoder: Encoder
    scaling: Scaling
    names: np.ndarray | None = None  # (outputs, width): the outputs' names, on the rows' scale

    kind = needs = "embeddings"

    @classmethod
    def fit(
        cls, settings: EmbeddingSettings, rows: Documents, context: Context
    ) -> tuple[Self, Inputs]:
        assert context.encoder
        values = context.encoder.embed(rows.texts) if rows.embeddings is None else rows.embeddings
        scaling = fit_even_scaling(values, settings.length)
        names = None if context.names is None else context.names * scaling.factor
        block = cls(context.encoder, scaling, names)
        return block, block.transform(replace(rows, embeddings=values))

    @property
    def dense_width(self) -> int:
        return len(self.scaling.center)

    def transform(self, rows: Documents) -> Inputs:
        values = self.encoder.embed(rows.texts) if rows.embeddings is None else rows.embeddings
        known = np.array([any(map(str.isalnum, text)) for text in rows.texts], bool)
        return dense_inputs(self.scaling.apply(values), known)

    def explain(self, row: Documents) -> tuple[list[str], Inputs]:
        return ["(whole sentence)"], self.transform(row)

    def is_sound(self, reads: Columns) -> bool:
        return self.scaling.is_sound(self.dense_width)

    def tuning(self) -> Arrays:
        """All that fine-tuning changes."""
        arrays = self.encoder.adapters | vars(self.scaling)
        return {TUNING + name: values for name, values in arrays.items()}

    def with_tuning(self, weights: Arrays) -> Self:
        own = {
            name.removeprefix(TUNING): weights[name]
            for name in sorted(weights)
            if name.startswith(TUNING)
        }
        scaling = Scaling(own.pop("center"), own.pop("factor"))
        return replace(self, encoder=replace(self.encoder, adapters=own), scaling=scaling)

    def stored(self, home: Path) -> Self:
        folder = self.encoder.folder
        return self._at(files.relative(folder, home)) if folder else self

    def opened(self, home: Path) -> Self:
        folder = self.encoder.folder
        return self._at(files.absolute(folder, home)) if folder else self

    def bundled(self, home: Path) -> Self:
        return replace(self, encoder=self.encoder.save(home / BUNDLED))

    def _at(self, folder: str | Path) -> Self:
        return replace(self, encoder=replace(self.encoder, folder=str(folder)))


@dataclass(frozen=True)
class Embedded:
    """What the embed stage stores."""

    encoder: Encoder
    parts: dict[str, np.ndarray]
    names: np.ndarray | None = None
