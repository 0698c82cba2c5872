"""Sentence embeddings from a frozen encoder."""

import shutil
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from newsdesk import files
from newsdesk.bounds import Positive
from newsdesk.cells import Columns
from newsdesk.features import hub
from newsdesk.features.block import Block, Context, Documents
from newsdesk.features.inputs import Inputs, dense_inputs
from newsdesk.features.scaling import Scaling, fit_scaling, unit_rows
from newsdesk.progress import progress

MOST_TOKENS = 256  # the encoder reads only this much of a text
MOST_CHARACTERS = 20 * MOST_TOKENS
BATCH_TOKENS = 2048
BUNDLED = "encoder"  # its folder in an export
_one_at_a_time = threading.Lock()  # a tokenizer cannot be shared between threads


@dataclass(frozen=True)
class EmbeddingSettings:
    length: Positive = 0.4


@dataclass(frozen=True)
class Encoder:
    """A hub model at one commit, or else a folder."""

    hub: str | None = None
    revision: str | None = None
    folder: str | None = None

    def path(self) -> Path:
        return hub.snapshot(self.hub, self.revision) if self.hub else Path(str(self.folder))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """`(texts, width)`: the mean of the last layer over each text's tokens, at length 1."""
        distinct: dict[str, int] = {}
        shortened = (unicodedata.normalize("NFKC", text[:MOST_CHARACTERS]) for text in texts)
        rows = [distinct.setdefault(text, len(distinct)) for text in shortened]
        with _one_at_a_time:
            return _embed(self.path(), list(distinct))[rows]


@dataclass(frozen=True)
class Embeddings(Block):
    encoder: Encoder
    scaling: Scaling

    kind = needs = "embeddings"

    @classmethod
    def fit(
        cls, settings: EmbeddingSettings, rows: Documents, context: Context
    ) -> tuple[Self, Inputs]:
        assert context.encoder
        values = context.encoder.embed(rows.texts) if rows.embeddings is None else rows.embeddings
        block = cls(context.encoder, fit_scaling(values, settings.length))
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

    def stored(self, home: Path) -> Self:
        folder = self.encoder.folder
        return self._at(files.relative(folder, home)) if folder else self

    def opened(self, home: Path) -> Self:
        folder = self.encoder.folder
        return self._at(files.absolute(folder, home)) if folder else self

    def bundled(self, home: Path) -> Self:
        shutil.copytree(self.encoder.path(), home / BUNDLED, ignore=shutil.ignore_patterns(".*"))
        return self._at(home / BUNDLED)

    def _at(self, folder: str | Path) -> Self:
        return replace(self, encoder=Encoder(folder=str(folder)))


@dataclass(frozen=True)
class Embedded:
    """What the embed stage stores."""

    encoder: Encoder
    parts: dict[str, np.ndarray]


def _embed(folder: Path, texts: list[str]) -> np.ndarray:
    import torch

    tokenizer, network = hub.open_encoder(folder)
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    network.to(device)
    result = np.zeros((len(texts), network.config.hidden_size), np.float32)
    if not texts:
        return result
    most = min(MOST_TOKENS, tokenizer.model_max_length)
    readable = [text.encode(errors="replace").decode() for text in texts]
    pieces = tokenizer(readable, truncation=True, max_length=most)["input_ids"]
    lengths = np.array([len(each) for each in pieces])
    done = 0
    with torch.inference_mode(), progress("embedding", len(texts)) as report:
        for length in np.unique(lengths[lengths > 0]).tolist():  # equal lengths need no padding
            alike, size = np.flatnonzero(lengths == length), BATCH_TOKENS // length
            for batch in np.split(alike, range(size, len(alike), size)):
                ids = torch.tensor([pieces[row] for row in batch], device=device)
                states = network(input_ids=ids, attention_mask=torch.ones_like(ids))
                result[batch] = states.last_hidden_state.mean(dim=1).cpu().numpy()
                report(done := done + len(batch), f"{done:,} texts")
    return unit_rows(result)
