"""Models from the Hugging Face hub or a local folder. They need the `encoder` extra."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk.errors import NewsdeskError

_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "vocab.*",
    "merges.txt",
    "*.model",
    "special_tokens_map.json",
]
_WORD_STARTS = ("▁", "Ġ")  # how SentencePiece and byte-level BPE mark the start of a word


def snapshot(name: str, revision: str | None) -> Path:
    """The downloaded model's folder, which is named by its commit."""
    _need_extra()
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:  # the hub client raises those of its HTTP library too
        raise NewsdeskError(f"Cannot download the model {name}: {_first_line(error)}") from None


@lru_cache(maxsize=1)
def open_encoder(folder: Path) -> tuple[Any, Any]:
    """The tokenizer and the network. Neither pickled weights nor the model's own code is run."""
    _need_extra()
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    safely = {"local_files_only": True, "trust_remote_code": False}
    try:
        network = AutoModel.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, **safely
        )
        return AutoTokenizer.from_pretrained(folder, **safely), network.eval()
    except Exception as error:
        raise NewsdeskError(f"{folder} is not a usable encoder: {_first_line(error)}") from None


def token_table(folder: Path) -> tuple[list[str], np.ndarray]:
    """A model's subwords, those inside a word marked by ##, and their input embeddings."""
    tokenizer, network = open_encoder(folder)
    pieces, rows = zip(
        *sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]), strict=True
    )
    if any(piece.startswith(_WORD_STARTS) for piece in pieces):
        pieces = tuple(p[1:] if p.startswith(_WORD_STARTS) else f"##{p}" for p in pieces)
    return list(pieces), network.get_input_embeddings().weight.detach().numpy()[list(rows)]


def _need_extra() -> None:
    if find_spec("transformers") is None:
        raise NewsdeskError(
            "Hub models need the encoder extra. In newsdesk's checkout, run: "
            "pip install '.[encoder]'"
        )


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
