"""A feature set on disk, and featurizers that refer to large files elsewhere in the project."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.inputs import Inputs
from newsdesk.features.vectors.store import open_store
from newsdesk.records import load_record, save_record

_FEATURIZER, _CHECKSUM = "featurizer.safetensors", "checksum.txt"


def save_features(folder: Path, featurizer: Featurizer, parts: dict[str, Inputs]) -> None:
    save_record(folder / _FEATURIZER, detach(featurizer, folder))
    for part, inputs in parts.items():
        save_record(folder / f"{part}.safetensors", inputs)
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    files.write_text(folder / _CHECKSUM, digest.hexdigest() + "\n")


def load_featurizer(folder: Path) -> Featurizer:
    return attach(load_record(folder / _FEATURIZER, Featurizer), folder)


def load_inputs(folder: Path, part: str) -> Inputs:
    return load_record(folder / f"{part}.safetensors", Inputs)


def features_checksum(folder: Path) -> bytes:
    return (folder / _CHECKSUM).read_bytes()


def detach(featurizer: Featurizer, home: Path) -> Featurizer:
    """For saving in `home`: a store or an encoder's folder becomes a relative path."""

    def relative(folder: str) -> str:
        return Path(os.path.relpath(folder, home)).as_posix()

    mean, sentences = featurizer.mean, featurizer.sentences
    if mean and mean.vectors.folder:
        vectors = replace(mean.vectors.detached(), folder=relative(mean.vectors.folder))
        mean = replace(mean, vectors=vectors)
    if sentences and sentences.encoder.folder:
        encoder = replace(sentences.encoder, folder=relative(sentences.encoder.folder))
        sentences = replace(sentences, encoder=encoder)
    return replace(featurizer, mean=mean, sentences=sentences)


def attach(featurizer: Featurizer, home: Path) -> Featurizer:
    """The inverse of `detach`."""

    def absolute(folder: str) -> Path:
        return Path(os.path.normpath(home.absolute() / folder))

    mean, sentences = featurizer.mean, featurizer.sentences
    if mean and mean.vectors.folder:
        vectors = open_store(absolute(mean.vectors.folder))
        if vectors.checksum != mean.vectors.checksum:
            raise NewsdeskError(f"{home} was made with other word vectors. Run dvc repro.")
        mean = replace(mean, vectors=vectors)
    if sentences and sentences.encoder.folder:
        encoder = replace(sentences.encoder, folder=str(absolute(sentences.encoder.folder)))
        sentences = replace(sentences, encoder=encoder)
    return replace(featurizer, mean=mean, sentences=sentences)
