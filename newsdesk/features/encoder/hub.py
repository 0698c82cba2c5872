"""Models on the Hugging Face hub, which its client keeps in a cache of its own."""

import re
from contextlib import suppress
from pathlib import Path

from newsdesk.errors import NewsdeskError

SECONDS_TO_ANSWER = 3
_FILES = ["*.json", "model*.safetensors", "*_Dense/model.safetensors", "vocab.txt"]
_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*"]
_COMMIT = re.compile("[0-9a-f]{40}")


def snapshot(name: str, revision: str | None) -> Path:
    """The downloaded model's folder, which is named by its commit."""
    if revision and (folder := downloaded(name, revision)):
        return folder
    try:
        return _fetch(name, revision, local_files_only=False)
    except Exception as error:  # the hub client raises those of its HTTP library too
        cause = str(error).strip().partition("\n")[0]
        raise NewsdeskError(f"Cannot download the model {name}: {cause}") from None


def downloaded(name: str, commit: str) -> Path | None:
    """The model's folder, if that is whole without asking the hub."""
    if _COMMIT.fullmatch(commit):
        with suppress(OSError, ValueError):
            folder = _fetch(name, commit, local_files_only=True)
            if (folder / "modules.json").exists() and any(folder.glob("model*.safetensors")):
                return folder
    return None


def reachable(name: str, revision: str | None) -> bool:
    """Whether the hub offers the model. It takes a few seconds at most."""
    from huggingface_hub import model_info

    try:
        model_info(name, revision=revision, timeout=SECONDS_TO_ANSWER)
    except Exception:
        return False
    return True


def _fetch(name: str, revision: str | None, local_files_only: bool) -> Path:
    from huggingface_hub import snapshot_download

    folder = snapshot_download(
        name,
        revision=revision,
        allow_patterns=_FILES,
        ignore_patterns=_OTHER_FORMATS,
        local_files_only=local_files_only,
    )
    return Path(folder)
