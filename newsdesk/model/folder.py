"""The model format: model.json beside model.safetensors. docs/models.md describes it."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors import numpy as safetensors

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.featurizer import Featurizer
from newsdesk.fingerprint import PACKAGE
from newsdesk.model.cascade import Cascade
from newsdesk.model.decision import Decision
from newsdesk.model.familiarity import Familiarity
from newsdesk.model.integrity import check_fit
from newsdesk.model.migrations import model_from_1
from newsdesk.model.model import Model
from newsdesk.model.network import Shape, Tensors, new_network
from newsdesk.model.summary import Summary
from newsdesk.model.threshold import read_threshold
from newsdesk.records import Arrays, build, flatten, load_record
from newsdesk.tasks.task import Task

FORMAT = 2
DESCRIPTION, ARRAYS = "model.json", "model.safetensors"
INSTALLED = PACKAGE / "installed"  # where pip puts the model of a package
DAMAGE = (
    ValueError,
    OverflowError,
    KeyError,
    TypeError,
    IndexError,
    AttributeError,
    SafetensorError,
    RecursionError,
)


@dataclass(frozen=True)
class Saved:
    task: Task
    decision: Decision
    about: dict[str, Any]
    shape: Shape
    weights: Tensors
    featurizer: Featurizer
    cascade: Cascade | None = None
    familiarity: Familiarity | None = None
    summary: Summary | None = None


@dataclass(frozen=True)
class Checkpoint:
    """Training after `epoch` epochs: all that it takes to go on, or to predict."""

    epoch: int
    weights: Tensors
    optimizer: Tensors
    shuffle: dict[str, Any]  # the state of NumPy's generator
    history: Tensors  # "curves": (epochs, 4) train loss, train accuracy, valid loss, valid accuracy
    format: int = FORMAT


def write_model(model: Model, folder: Path) -> None:
    featurizer, network = model.featurizer.stored(folder), model.network
    saved = Saved(
        model.task,
        model.decision,
        model.about,
        network.shape,
        network.tensors(),
        featurizer,
        model.cascade,
        model.familiarity,
        model.summary,
    )
    arrays: Arrays = {}
    description = flatten(saved, arrays)
    data = safetensors.save(arrays)
    files.write_bytes(folder / ARRAYS, data)
    files.write_json(
        folder / DESCRIPTION, {"format": FORMAT, "crc32": zlib.crc32(data), **description}
    )


def load(path: str | Path) -> Model:
    """Open a model's folder, or one of the files in its checkpoints folder.

    An installed package also knows its model by the variant's name.
    """
    path = Path(path)
    if not (path / DESCRIPTION).exists() and (INSTALLED / path / DESCRIPTION).exists():
        path = INSTALLED / path
    is_checkpoint = path.suffix == ".safetensors" and path.parent.name == "checkpoints"
    folder = path.parent.parent if is_checkpoint else path
    if not path.exists() or not (folder / DESCRIPTION).is_file():
        cause = f"it has no {DESCRIPTION}" if path.exists() else "it does not exist"
        raise NewsdeskError(f"{path} is not a newsdesk model: {cause}.")
    try:
        saved = _read(folder)
        checkpoint, decision = read_checkpoint(path) if is_checkpoint else None, saved.decision
        weights = (checkpoint or saved).weights
        is_chosen = not checkpoint or checkpoint.epoch == saved.about.get("epoch")
        if is_chosen and (abstention := read_threshold(folder)):
            decision = replace(decision, abstention=abstention)
        featurizer = saved.featurizer.opened(folder)
        parts = saved.cascade, saved.familiarity, saved.summary
        if checkpoint and (block := featurizer.find(Embeddings)) and block.encoder.adapters:
            featurizer = featurizer.having(block.with_tuning(weights))
            weights = {name: weights[name] for name in saved.weights}
        check_fit(saved.task, featurizer, saved.shape, weights, decision, *parts)
        network = new_network(saved.shape, weights)
    except NewsdeskError:
        raise
    except (*DAMAGE, FileNotFoundError) as error:
        raise NewsdeskError(
            f"The model {path} is damaged ({type(error).__name__}: {error}). Copy, pull or export "
            "it again."
        ) from None
    return Model(saved.task, featurizer, network, decision, saved.about, *parts)


def checkpoint_name(epoch: int) -> str:
    return f"epoch-{epoch:04}.safetensors"


def read_checkpoint(path: Path) -> Checkpoint:
    checkpoint = load_record(path, Checkpoint)
    _check_format(checkpoint.format, path)
    return checkpoint


def _read(folder: Path) -> Saved:
    description = files.read_json(folder / DESCRIPTION)
    _check_format(version := description.pop("format"), folder)
    data = (folder / ARRAYS).read_bytes()
    if zlib.crc32(data) != description.pop("crc32"):
        raise ValueError(f"{ARRAYS} does not have the checksum that {DESCRIPTION} records")
    if version == 1:
        description = model_from_1(description)
    return build(Saved, description, safetensors.load(data))


def _check_format(version: int, path: Path) -> None:
    if version > FORMAT:
        raise NewsdeskError(
            f"{path} has format version {version}, and this newsdesk reads up to {FORMAT}. "
            "Upgrade newsdesk."
        )
    if version < 1:
        raise ValueError(f"there is no format version {version}")
