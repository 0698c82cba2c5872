"""What a sentence-transformers folder says to do before and after its network."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from safetensors.numpy import load_file

from newsdesk.errors import NewsdeskError
from newsdesk.files import read_json

Pooling = Literal["cls", "max", "mean", "mean_sqrt_len_tokens"]
E5_PROMPT = "query: "
_E5 = re.compile(r"\be5-(small|base|large)(?!-instruct)", re.IGNORECASE)
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class Dense:
    weight: np.ndarray  # (outputs, inputs)
    bias: np.ndarray
    tanh: bool
    normalized: bool  # whether its input is scaled to length 1


@dataclass(frozen=True)
class Reading:
    most_tokens: int
    prompt: str = ""
    skipped: int = 0  # leading tokens that pooling leaves out
    pooling: tuple[Pooling, ...] = ("mean",)
    steps: tuple[Dense, ...] = ()
    kept: int | None = None  # how many of an embedding's numbers to keep

    def pool(self, states: np.ndarray) -> np.ndarray:
        """One text's states `(tokens, width)` to its embedding, of length 1."""
        states = states[self.skipped :]
        vector = np.concatenate([_pooled(states, mode) for mode in self.pooling])
        for step in self.steps:
            vector = (step.weight * (_unit(vector) if step.normalized else vector)).sum(axis=1)
            vector = np.tanh(vector + step.bias) if step.tanh else vector + step.bias
        return _unit(vector[: self.kept])


def optional_json(path: Path) -> Any:
    return read_json(path) if path.exists() else {}


def module_folders(folder: Path) -> list[tuple[str, Path]]:
    """The kind and the folder of each module. Without a list, there is the network alone."""
    modules = []
    for module in optional_json(folder / "modules.json"):
        library, kind = module["type"].split(".")[0], module["type"].split(".")[-1]
        if library != "sentence_transformers" or module["path"] != Path(module["path"]).name:
            raise NewsdeskError(f"its modules.json names {module['type']}, which is not its own.")
        modules.append((kind, folder / module["path"]))
    kinds = " ".join(kind for kind, _ in modules)
    if modules and not re.fullmatch("Transformer Pooling( Dense| Normalize| Dropout)*", kinds):
        raise NewsdeskError(
            f"its modules are {kinds}. newsdesk runs Transformer, Pooling, Dense and Normalize."
        )
    return modules or [("Transformer", folder)]


def read_pooling(folder: Path) -> tuple[tuple[Pooling, ...], bool]:
    """The ways to pool, and whether they take in the prompt's tokens."""
    config = read_json(folder / "config.json")
    flagged = [mode for flag, mode in _POOLING_FLAGS.items() if config.get(flag)]
    modes = config.get("pooling_mode") or flagged or "mean"
    modes = (modes,) if isinstance(modes, str) else tuple(modes)
    if not set(modes) <= set(get_args(Pooling)):
        raise NewsdeskError(
            f"it pools by {', '.join(modes)}. newsdesk pools by {', '.join(get_args(Pooling))}."
        )
    return modes, config.get("include_prompt", True)


def read_steps(modules: list[tuple[str, Path]]) -> tuple[Dense, ...]:
    steps, normalized = [], False
    for kind, folder in modules:
        normalized = normalized or kind == "Normalize"
        if kind == "Dense":
            steps.append(_dense(folder, normalized))
            normalized = False
    return tuple(steps)


def read_prompt(folder: Path, config: dict[str, Any]) -> str:
    """The default prompt. Only their model cards tell of the e5 models', so they go by name."""
    prompts = config.get("prompts") or {}
    if name := config.get("default_prompt_name"):
        return prompts[name]
    # The hub's cache keeps a model in models--owner--name/snapshots/commit.
    named = folder.parent.parent if folder.parent.name == "snapshots" else folder
    origin = optional_json(folder / "config.json").get("_name_or_path", "")
    is_e5 = prompts.get("query") == E5_PROMPT or _E5.search(f"{named.name} {origin}")
    return E5_PROMPT if is_e5 else ""


def _dense(folder: Path, normalized: bool) -> Dense:
    config = read_json(folder / "config.json")
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    ends = {config.get(f"module_{end}_name") or "sentence_embedding" for end in ("input", "output")}
    plain = ends == {"sentence_embedding"} and not config.get("use_residual")
    if activation not in ("Tanh", "Identity") or not plain:
        raise NewsdeskError(f"its {folder.name} is not a plain layer with tanh or no activation.")
    tensors = load_file(folder / "model.safetensors")
    weight = tensors["linear.weight"].astype(np.float32)
    bias = tensors["linear.bias"] if config.get("bias", True) else np.zeros(len(weight))
    return Dense(weight, bias.astype(np.float32), activation == "Tanh", normalized)


def _pooled(states: np.ndarray, mode: Pooling) -> np.ndarray:
    if mode == "cls":
        return states[0]
    if mode == "max":
        return states.max(axis=0)
    return states.sum(axis=0) / (len(states) if mode == "mean" else len(states) ** 0.5)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(np.sqrt(np.square(vector).sum()), 1e-12)
