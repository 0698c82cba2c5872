"""Models on the Hugging Face hub, which its client keeps in a cache of its own."""

import re
import threading
from contextlib import suppress
from pathlib import Path

from newsdesk.errors import NewsdeskError

SECONDS_TO_ANSWER = 4
NETWORK = ("config.json", "model*.safetensors*", "tokenizer*.json", "vocab.txt")
MODULES = (*NETWORK, "modules.json", "*sentence_*.json", "?_*/*.json", "?_*/*.safetensors")
_COMMIT = re.compile("[0-9a-f]{40}")


def snapshot(name: str, revision: str | None, files: tuple[str, ...] = MODULES) -> Path:
    """The downloaded model's folder, which is named by its commit."""
    if revision and (folder := downloaded(name, revision, files)):
        return folder
    try:
        return _fetch(name, revision, files, local_files_only=False)
    except Exception as error:  # the hub client raises those of its HTTP library too
        cause = str(error).strip().partition("\n")[0]
        raise NewsdeskError(f"Cannot download the model {name}: {cause}") from None


def downloaded(name: str, commit: str, files: tuple[str, ...] = MODULES) -> Path | None:
    """The model's folder, if it is known to be whole. Other programs fetch only some files."""
    if _COMMIT.fullmatch(commit):
        with suppress(OSError, ValueError):
            folder = _fetch(name, commit, files, local_files_only=True)
            telling = {"model*.safetensors*", "modules.json", "onnx/model.onnx"} & set(files)
            if all(any(folder.glob(pattern)) for pattern in telling):
                return folder
    return None


def reachable(name: str, revision: str | None) -> bool:
    """Whether the hub offers the model within a few seconds."""
    from huggingface_hub import model_info

    answers = []

    def ask() -> None:
        with suppress(Exception):
            answers.append(model_info(name, revision=revision, timeout=SECONDS_TO_ANSWER))

    # The client's timeout does not cover looking up the host's name.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(SECONDS_TO_ANSWER)
    return bool(answers)


def _fetch(name: str, revision: str | None, files: tuple[str, ...], local_files_only: bool) -> Path:
    from huggingface_hub import snapshot_download

    options = {"allow_patterns": list(files), "local_files_only": local_files_only}
    return Path(snapshot_download(name, revision=revision, **options))
