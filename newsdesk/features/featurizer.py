"""One feature set, fitted on the training rows: a table in, a network's inputs out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from newsdesk.cells import Columns, Table
from newsdesk.features.block import Block, Context, Documents
from newsdesk.features.columns import ColumnFeatures
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.inputs import Inputs, side_by_side
from newsdesk.features.ngrams import Ngrams
from newsdesk.features.vectors.mean import MeanVectors
from newsdesk.features.vocabulary import sharable_words

# Dense inputs lie side by side in this order.
BLOCKS: tuple[type[Block], ...] = (Ngrams, MeanVectors, Embeddings, ColumnFeatures)
Kind = TypeVar("Kind", bound=Block)


@dataclass(frozen=True)
class Featurizer:
    reads: Columns
    words: np.ndarray  # common training words for `explain`, as lines of UTF-8
    blocks: tuple[Block, ...]

    @property
    def dense_width(self) -> int:
        return sum(block.dense_width for block in self.blocks)

    @property
    def sparse_width(self) -> int:
        return sum(block.sparse_width for block in self.blocks)

    def common_words(self) -> list[str]:
        return self.words.tobytes().decode(errors="replace").split()

    def transform(self, table: Table, embeddings: np.ndarray | None = None) -> Inputs:
        """`embeddings` are the rows' own, where the caller already has them."""
        rows = Documents(table, self.reads, embeddings)
        return side_by_side([block.transform(rows) for block in self.blocks])

    def find(self, kind: type[Kind]) -> Kind | None:
        return next((block for block in self.blocks if isinstance(block, kind)), None)

    def span(self, kind: type[Block]) -> slice:
        """Where that block's values lie in the dense inputs."""
        at = [isinstance(block, kind) for block in self.blocks].index(True)
        start = sum(block.dense_width for block in self.blocks[:at])
        return slice(start, start + self.blocks[at].dense_width)

    def mapped(self, change: Callable[[Block], Block]) -> "Featurizer":
        return replace(self, blocks=tuple(map(change, self.blocks)))

    def having(self, new: Block) -> "Featurizer":
        """With `new` in the place of the block of its kind."""
        return self.mapped(lambda block: new if block.kind == new.kind else block)

    def stored(self, home: Path) -> "Featurizer":
        return self.mapped(lambda block: block.stored(home))

    def opened(self, home: Path) -> "Featurizer":
        return self.mapped(lambda block: block.opened(home))

    def bare(self) -> "Featurizer":
        return replace(self.mapped(lambda block: block.bare()), words=self.words[:0])

    def is_sound(self) -> bool:
        reads, of_text = self.reads, [block.reads_text for block in self.blocks]
        return (
            bool(self.blocks)
            and len({block.kind for block in self.blocks}) == len(self.blocks)
            and any(of_text) == bool(reads.text)
            and all(of_text) == (reads.inputs == reads.text)
            and all(block.is_sound(reads) for block in self.blocks)
        )


def fit_featurizer(
    rows: Documents, settings: Mapping[str, Any], context: Context
) -> tuple[Featurizer, Inputs]:
    """The featurizer of these training rows, and their inputs. `settings` is by kind of block."""
    context = replace(context, beside=tuple(settings))
    kinds = [kind for kind in BLOCKS if kind.kind in settings]
    blocks, inputs = zip(
        *(kind.fit(settings[kind.kind], rows, context) for kind in kinds), strict=True
    )
    return Featurizer(rows.reads, sharable_words(rows), blocks), side_by_side(inputs)
