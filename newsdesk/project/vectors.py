"""The three places that vectors come from: a file, a hub model, or the training rows."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from newsdesk import files
from newsdesk.downloads.descriptors import Word2VecSettings, describe
from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder import hub
from newsdesk.features.keys import hash_strings
from newsdesk.features.vectors.store import WordVectors, open_store, write_store
from newsdesk.training.word2vec import train_vectors

_RECIPE = "train.json"


def download_vectors(source: str) -> dict[str, object]:
    """Bring the vectors into the machine's cache. The answer changes whenever they do."""
    descriptor = describe(source, "vectors")
    if descriptor is None:
        return {"file": source}
    if descriptor.url:
        path = descriptor.download()
        if descriptor.md5 or descriptor.sha256:
            return {"file": path.name, "checksum": descriptor.sha256 or descriptor.md5}
        with path.open("rb") as file:
            return {"file": path.name, "checksum": hashlib.file_digest(file, "sha256").hexdigest()}
    if descriptor.hub:
        return {
            "hub": descriptor.hub,
            "revision": hub.snapshot(descriptor.hub, descriptor.revision, hub.NETWORK).name,
        }
    return {"train": True}


def store_vectors(source: str, folder: Path) -> WordVectors | None:
    """Fill `folder`. Vectors to be trained wait for `featurize`, which has the training rows."""
    from newsdesk.features.encoder.contents import token_table
    from newsdesk.features.vectors.convert import convert

    descriptor = describe(source, "vectors")
    if descriptor is None:
        return convert(Path(source), folder)
    if descriptor.url:
        return convert(descriptor.download(), folder)
    if descriptor.hub:
        words, values = token_table(hub.snapshot(descriptor.hub, descriptor.revision, hub.NETWORK))
        return write_store(folder, [(hash_strings(words), values)], pieces=True)
    assert descriptor.train
    with files.atomic(folder) as scratch:
        files.write_json(scratch / _RECIPE, asdict(descriptor.train))
    return None


def vectors_for(folder: Path, train_texts: Sequence[str], tokenizer: str) -> WordVectors:
    """The vectors that `store_vectors` left in `folder`, or described there."""
    if (folder / _RECIPE).exists():
        return train_vectors(
            train_texts, tokenizer, Word2VecSettings(**files.read_json(folder / _RECIPE))
        )
    return open_store(folder)


def cached_store(path: Path) -> WordVectors:
    """A vectors file outside a project, converted once for each machine."""
    from filelock import FileLock

    from newsdesk.features.vectors.convert import convert

    if not path.exists():
        raise NewsdeskError(f"The vectors file {path} does not exist.")
    if (path / "store.json").exists():
        return open_store(path)
    stamp = f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}"
    folder = files.cache_folder() / "vectors" / hashlib.sha256(stamp.encode()).hexdigest()[:16]
    with FileLock(f"{folder}.lock"):
        return open_store(folder) if folder.exists() else convert(path, folder)
