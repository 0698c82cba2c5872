"""The Block seam: one kind of feature."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from newsdesk.cells import Columns, Names, Table
from newsdesk.features import tokens
from newsdesk.features.inputs import Inputs
from newsdesk.records import Tagged

if TYPE_CHECKING:
    from newsdesk.features.encoder.encoder import Encoder
    from newsdesk.features.vectors.store import WordVectors


@dataclass(frozen=True)
class Documents:
    """Rows to featurize. What several blocks need of them is worked out once."""

    table: Table
    reads: Columns
    embeddings: np.ndarray | None = None  # (rows, width), where an earlier stage made them

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def texts(self) -> list[str]:
        return self.reads.texts(self.table)

    @cached_property
    def words(self) -> tokens.Tokens:
        return tokens.words(self.texts)

    def take(self, rows: np.ndarray) -> "Documents":
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        return Documents(self.table.take(rows.tolist()), self.reads, embeddings)


@dataclass(frozen=True)
class Context:
    """What fitting may need beyond the rows."""

    outputs: int
    vectors: "WordVectors | None" = None
    encoder: "Encoder | None" = None
    names: np.ndarray | None = None  # the outputs' names, as `embed_names` gives them
    beside: Names = ()  # the kinds of all blocks in the feature set


class Block(Tagged):
    """A frozen dataclass, which is saved field by field. Its `kind` is its key in params.yaml."""

    needs: ClassVar[str] = "split"  # the folder of data/ that it is fitted from
    reads_text: ClassVar[bool] = True  # or else the numeric and categorical columns

    @classmethod
    @abstractmethod
    def fit(cls, settings: Any, rows: Documents, context: Context) -> tuple[Self, Inputs]:
        """The block of these training rows, and their inputs."""

    @property
    def dense_width(self) -> int:
        return 0

    @property
    def sparse_width(self) -> int:
        """Only the first of `BLOCKS` may have sparse features."""
        return 0

    @abstractmethod
    def transform(self, rows: Documents) -> Inputs: ...

    @abstractmethod
    def explain(self, row: Documents) -> tuple[list[str], Inputs]:
        """Names for the parts of one row, and inputs for each. They add up to the row's own."""

    @abstractmethod
    def is_sound(self, reads: Columns) -> bool:
        """Whether a block read from a file is safe for kernels, which trust its indices."""

    # A block that refers to files overrides these.

    def stored(self, home: Path) -> Self:
        """For saving in the folder `home`."""
        return self

    def opened(self, home: Path) -> Self:
        """The inverse of `stored`."""
        return self

    def bundled(self, home: Path) -> Self:
        """With the files that it needs copied into `home`."""
        return self

    def bare(self) -> Self:
        """With no more than training asks of it."""
        return self


def is_vector(array: np.ndarray, dtype: type, length: int | None = None) -> bool:
    return array.dtype == dtype and array.ndim == 1 and length in (None, len(array))


def are_rows(rows: np.ndarray, count: int) -> bool:
    in_range = 0 <= rows.min(initial=0) <= rows.max(initial=0) < max(count, 1)
    return is_vector(rows, np.int32) and bool(in_range)
