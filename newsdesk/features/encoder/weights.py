"""A transformer's weights under one set of names, whichever family of BERT it belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from safetensors.numpy import load_file

from newsdesk.errors import NewsdeskError
from newsdesk.files import read_json
from newsdesk.records import Arrays

Nonlinearity = Literal["gelu", "gelu_tanh", "relu"]
_NONLINEARITIES: dict[str, Nonlinearity] = {
    "gelu": "gelu",
    "gelu_new": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "relu": "relu",
}
_PARTS = ("query", "key", "value", "attended", "attended_norm", "up", "down", "down_norm")
_BERT = (
    "encoder.layer: attention.self.query attention.self.key attention.self.value "
    "attention.output.dense attention.output.LayerNorm "
    "intermediate.dense output.dense output.LayerNorm"
)
FAMILIES = dict.fromkeys(("bert", "camembert", "electra", "roberta", "xlm-roberta"), _BERT) | {
    "distilbert": "transformer.layer: attention.q_lin attention.k_lin attention.v_lin "
    "attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
    "mpnet": "encoder.layer: attention.attn.q attention.attn.k attention.attn.v "
    "attention.attn.o attention.LayerNorm intermediate.dense output.dense output.LayerNorm",
}
_POSITIONS_AFTER_PADDING = ("camembert", "mpnet", "roberta", "xlm-roberta")


@dataclass(frozen=True)
class Transformer:
    """`tensors` has `words`, `positions`, `norm`, MPNet's `relative`, and each layer's parts.

    A part such as `0.query` has a `.weight` of `(outputs, inputs)` and a `.bias`.
    """

    layers: int
    heads: int
    epsilon: float
    activation: Nonlinearity
    tensors: dict[str, np.ndarray]

    def attention_bias(self, tokens: int) -> np.ndarray | None:
        """`(heads, tokens, tokens)`: what MPNet adds to attention for the distance of a pair."""
        if "relative" not in self.tensors:
            return None
        ahead = np.arange(tokens) - np.arange(tokens)[:, None]
        distance = np.abs(ahead)
        # Each direction has 8 buckets for the nearest tokens, and 8 of half an octave each.
        far = np.minimum(2 + 2 * np.log2(np.maximum(distance, 8)), 15).astype(np.int64)
        buckets = np.where(distance < 8, distance, far) + np.where(ahead > 0, 16, 0)
        return np.ascontiguousarray(self.tensors["relative"][buckets].transpose(2, 0, 1))


def is_bert(config: dict[str, Any]) -> bool:
    """Whether this config.json describes a `Transformer`."""
    width = config.get("hidden_size") or config.get("dim")
    return (
        config.get("model_type") in FAMILIES
        and (config.get("hidden_act") or config.get("activation")) in _NONLINEARITIES
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("embedding_size", width) == width
        and not (config.get("is_decoder") or config.get("auto_map"))
    )


def read_transformer(folder: Path) -> Transformer:
    """The network of a Hugging Face folder, in float32. No pickle and no model's code is run."""
    config = read_json(folder / "config.json")
    family, activation = config["model_type"], config.get("hidden_act") or config["activation"]
    layers = config.get("num_hidden_layers") or config["n_layers"]

    stored, names = stored_tensors(folder), dict(_names(family, layers))
    if missing := [name for name in names.values() if name not in stored]:
        raise NewsdeskError(
            f"its weights lack {missing[0]} and {len(missing) - 1} more of the {len(names)} "
            f"that a {family} of {layers} layers has. Save it again with save_pretrained."
        )
    tensors = {ours: stored[name].astype(np.float32, copy=False) for ours, name in names.items()}
    if family in _POSITIONS_AFTER_PADDING:
        tensors["positions"] = tensors["positions"][config.get("pad_token_id", 1) + 1 :]
    if "types" in tensors:
        tensors["positions"] = tensors["positions"] + tensors.pop("types")[0]
    _check(tensors, config)
    heads = config.get("num_attention_heads") or config["n_heads"]
    epsilon = config.get("layer_norm_eps", 1e-12)
    return Transformer(layers, heads, epsilon, _NONLINEARITIES[activation], tensors)


def adapted(tensors: Arrays, adapters: Arrays) -> Arrays:
    """With what fine-tuning learned: a change of low rank to the weights of some parts.

    That of `0.up` is the product of `0.up.in`, `(inputs, rank)`, and `0.up.out`, `(rank, outputs)`.
    """
    if not adapters:
        return tensors
    result = unrounded(tensors)
    for part in {name.rpartition(".")[0] for name in adapters}:
        change = adapters[f"{part}.out"].T @ adapters[f"{part}.in"].T
        result[f"{part}.weight"] = result[f"{part}.weight"] + change
    return result


def rounded(tensors: Arrays) -> Arrays:
    """The large matrices as int8, each with a `.scale` for its rows. Rounded ones stay."""
    result = dict(tensors)
    for name, values in tensors.items():
        if values.ndim == 2 and values.dtype != np.int8 and name not in ("positions", "relative"):
            scale = np.maximum(np.maximum(values.max(axis=1), -values.min(axis=1)), 1e-12) / 127
            steps = values / scale[:, None]
            result[name] = np.rint(steps, out=steps).astype(np.int8)
            result[f"{name}.scale"] = scale.astype(np.float32)
    return result


def unrounded(tensors: Arrays) -> Arrays:
    """All in float32."""
    return {
        name: values * tensors[f"{name}.scale"][:, None] if values.dtype == np.int8 else values
        for name, values in tensors.items()
        if not name.endswith(".scale")
    }


def _names(family: str, layers: int) -> Iterator[tuple[str, str]]:
    """Our name and the family's, for each tensor."""
    yield "words", "embeddings.word_embeddings.weight"
    yield "positions", "embeddings.position_embeddings.weight"
    if family == "mpnet":
        yield "relative", "encoder.relative_attention_bias.weight"
    elif family != "distilbert":
        yield "types", "embeddings.token_type_embeddings.weight"
    stack, _, parts = FAMILIES[family].partition(":")
    for kind in ("weight", "bias"):
        yield f"norm.{kind}", f"embeddings.LayerNorm.{kind}"
        for layer in range(layers):
            for ours, theirs in zip(_PARTS, parts.split(), strict=True):
                yield f"{layer}.{ours}.{kind}", f"{stack}.{layer}.{theirs}.{kind}"


def stored_tensors(folder: Path) -> Arrays:
    """The folder's tensors, named as those of a model with no task's head on top."""
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)

    index = folder / "model.safetensors.index.json"
    shards = ["model.safetensors"]
    if not (folder / shards[0]).exists():
        if not index.exists():
            raise NewsdeskError(
                "it has no model.safetensors. Pickled weights are never read: save the model "
                "again with save_pretrained."
            )
        shards = sorted(set(read_json(index)["weight_map"].values()))
    stored = {}
    for shard in shards:
        for name, values in load_file(folder / Path(shard).name).items():
            base, _, rest = name.partition(".")
            name = rest if base in FAMILIES else name
            stored[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = values
    return stored


def _check(tensors: Arrays, config: dict[str, Any]) -> None:
    width = config.get("hidden_size") or config["dim"]
    if len(tensors["words"]) != config["vocab_size"]:
        raise NewsdeskError(f"its weights are not for {config['vocab_size']:,} tokens.")
    for name, values in tensors.items():
        sizes = values.shape[-1:] if name in ("words", "positions") else values.shape
        if width not in sizes and name != "relative" and not name.endswith("up.bias"):
            raise NewsdeskError(f"the shape of its {name} does not fit a width of {width}.")
        if not np.isfinite(values.sum()):
            raise NewsdeskError(f"its {name} holds values that are not finite numbers.")
