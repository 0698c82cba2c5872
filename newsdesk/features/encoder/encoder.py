"""A sentence encoder, as a model stores it."""

from __future__ import annotations

import logging
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder import hub

if TYPE_CHECKING:  # models with no encoder need none of its libraries
    from newsdesk.features.encoder.pieces import Pieces
    from newsdesk.features.encoder.reading import Reading
    from newsdesk.features.encoder.runner import Runner
    from newsdesk.features.encoder.weights import Transformer

_FORMAT_1_CHARACTERS = 5120
_opening = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """A hub model at one commit, or else a folder."""

    hub: str | None = None
    revision: str | None = None
    folder: str | None = None
    precision: Literal["int8", "float32"] = "int8"
    format_1: bool = False  # the mean of 256 tokens in float32, whatever the folder says
    adapters: dict[str, np.ndarray] = field(default_factory=dict, repr=False)  # see `adapted`

    def path(self) -> Path:
        from newsdesk.features.encoder.contents import GRAPH
        from newsdesk.features.encoder.reading import optional_json
        from newsdesk.features.encoder.weights import is_bert

        if not self.hub:
            return Path(str(self.folder))
        files = hub.NETWORK if self.format_1 else hub.MODULES
        folder = hub.snapshot(self.hub, self.revision, files)
        if not is_bert(optional_json(folder / "config.json")):
            hub.snapshot(self.hub, folder.name, (GRAPH,))
        return folder

    def embed(self, texts: Sequence[str], cached: bool = False) -> np.ndarray:
        """`(texts, width)`, each row of length 1. `cached` keeps them on disk for the next time.

        A row's bytes depend neither on the other texts nor on the cache.
        """
        values, cut = self.runner.embed(self._prepared(texts), cached)
        if cut:
            said = "%d of %d texts were cut to the encoder's %d tokens."
            logging.getLogger("newsdesk").warning(said, cut, len(texts), self.reading().most_tokens)
        return values

    def tokenize(self, texts: Sequence[str]) -> Pieces:
        from newsdesk.features.encoder.pieces import tokenize

        return tokenize(self.runner.tokenizer, self.reading(), self._prepared(texts))

    def reading(self) -> Reading:
        return self.runner.contents.reading

    def transformer(self) -> Transformer:
        """The network in float32."""
        from newsdesk.features.encoder.contents import read_contents
        from newsdesk.features.encoder.weights import Transformer, adapted, unrounded

        base = read_contents(self.path(), self.format_1)[1].network
        if not isinstance(base, Transformer):
            raise NewsdeskError(
                f"{self.hub or self.folder} is not of the BERT family, so it cannot be fine-tuned."
            )
        return replace(base, tensors=unrounded(adapted(base.tensors, self.adapters)))

    def save(self, folder: Path) -> Encoder:
        """The same encoder in a folder that stands alone, with its weights as they are run."""
        from newsdesk.features.encoder.contents import write_contents

        write_contents(folder, self.runner.tokenizer, self.runner.contents)
        return Encoder(folder=str(folder), precision=self.precision, format_1=self.format_1)

    @cached_property
    def runner(self) -> Runner:
        from newsdesk.features.encoder.runner import open_runner

        folder, exact = self.path().absolute(), self.format_1 or self.precision == "float32"
        with _opening:
            if self.adapters:
                return open_runner(folder, self.format_1, exact, self.adapters)
            files = sorted(folder.glob("*.*")) + sorted(folder.glob("*/*.*"))
            stamp = tuple((file, file.stat().st_mtime_ns) for file in files if file.exists())
            return _open_shared(folder, self.format_1, exact, stamp)

    def __getstate__(self) -> dict[str, Any]:
        """A copy, such as scikit-learn makes of an estimator, opens the model anew."""
        return {name: value for name, value in vars(self).items() if name != "runner"}

    def _prepared(self, texts: Sequence[str]) -> Sequence[str]:
        if not self.format_1:
            return texts
        return [unicodedata.normalize("NFKC", text[:_FORMAT_1_CHARACTERS]) for text in texts]


@lru_cache(maxsize=2)
def _open_shared(folder: Path, format_1: bool, exact: bool, stamp: object) -> Runner:
    """Models on one encoder share it, until `stamp` says that its files have changed."""
    from newsdesk.features.encoder.runner import open_runner

    return open_runner(folder, format_1, exact, {})
