"""The encoder that suits a corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder import hub
from newsdesk.features.encoder.encoder import Encoder

_SAMPLE = 1000
_NO_LANGUAGE = "zxx"


@dataclass(frozen=True)
class Offer:
    hub: str
    revision: str
    megabytes: int
    reads: str

    def encoder(self) -> Encoder:
        return Encoder(self.hub, self.revision)


ENGLISH = Offer("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", 134, "English")
MULTILINGUAL = Offer(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    480,
    "some 50 languages",
)


def choose_offer(texts: Sequence[str]) -> Offer:
    """English, unless more than a tenth of the texts whose language is clear are in another."""
    ordered = sorted(set(texts))  # so that the order of the rows does not matter
    sample = ordered[:: len(ordered) // _SAMPLE + 1]
    readable = [text[:500].lower().encode(errors="replace") for text in sample]
    guesses = [_identifier().classify(text) for text in readable]
    clear = [code for code, chance in guesses if chance > 0.5 and code != _NO_LANGUAGE]
    return ENGLISH if clear.count("en") >= 0.9 * len(clear) else MULTILINGUAL


def choose_encoder(texts: Sequence[str]) -> Encoder:
    return choose_offer(texts).encoder()


def named_encoder(name: str | Path, texts: Sequence[str]) -> Encoder:
    """`name` is `auto`, a folder, or a hub model, which is pinned to its present commit."""
    if name == "auto":
        return choose_encoder(texts)
    if (folder := Path(name).expanduser()).is_dir():
        return Encoder(folder=str(folder.resolve()))
    if isinstance(name, Path) or not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name):
        raise NewsdeskError(f'The encoder {name} is not a folder, a hub name or "auto".')
    return Encoder(name, hub.snapshot(name, None).name)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
