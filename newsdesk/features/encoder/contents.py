"""All that an encoder consists of, from a model's own folder or from one that newsdesk wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder import pieces
from newsdesk.features.encoder.reading import (
    Reading,
    module_folders,
    optional_json,
    read_pooling,
    read_prompt,
    read_steps,
)
from newsdesk.features.encoder.weights import (
    FAMILIES,
    Transformer,
    is_bert,
    read_transformer,
    stored_tensors,
)
from newsdesk.files import read_json
from newsdesk.records import load_record, save_record

FORMAT_1_TOKENS = 256
GRAPH = "onnx/model.onnx"
_SAVED = "encoder.safetensors"
_TOKEN_TABLES = ("word_embeddings", "tok_embeddings", "embed_tokens", "wte", "shared")


@dataclass(frozen=True)
class Contents:
    reading: Reading
    network: Transformer | np.ndarray  # or the bytes of the ONNX graph of another kind of model


def read_contents(folder: Path, format_1: bool = False) -> tuple[Tokenizer, Contents]:
    with refusing(folder):
        if (folder / _SAVED).exists():
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            return tokenizer, load_record(folder / _SAVED, Contents)

        (_, home), *modules = [("", folder)] if format_1 else module_folders(folder)
        (network, positions), tokenizer = _network(home), pieces.read_tokenizer(home)
        if tokenizer.get_vocab_size() > read_json(home / "config.json")["vocab_size"]:
            raise NewsdeskError("its tokenizer has more tokens than its weights. Add its own.")
        config = optional_json(home / "tokenizer_config.json")
        most = int(min(config.get("model_max_length") or positions, positions))
        if format_1:
            reading = Reading(min(most, FORMAT_1_TOKENS))
        else:
            config = optional_json(home / "sentence_bert_config.json")
            if config.get("do_lower_case"):
                pieces.lower_case(tokenizer)
            most = min(config.get("max_seq_length") or most, positions)
            reading = _reading(folder, modules, tokenizer, most)
        tokenizer.enable_truncation(reading.most_tokens)
        return tokenizer, Contents(reading, network)


def write_contents(folder: Path, tokenizer: Tokenizer, contents: Contents) -> None:
    save_record(folder / _SAVED, contents)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def token_table(folder: Path) -> tuple[list[str], np.ndarray]:
    """A model's subwords, those inside a word marked by ##, and their input embeddings."""
    with refusing(folder):
        subwords, tensors = pieces.subwords(pieces.read_tokenizer(folder)), stored_tensors(folder)
        names = [name for name in tensors if name.split(".")[-2:][0] in _TOKEN_TABLES]
        if not names:
            raise NewsdeskError("its weights have no table of tokens.")
        return list(subwords.values()), tensors[names[0]][list(subwords)].astype(np.float32)


@contextmanager
def refusing(folder: Path) -> Iterator[None]:
    """Blame the folder for what goes wrong."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # tokenizers and ONNX Runtime raise nothing narrower
        cause = str(error).strip().partition("\n")[0]
        if isinstance(error, KeyError):
            cause = f"its files lack {cause}."
        raise NewsdeskError(f"{folder} is not a usable encoder: {cause}") from None


def _network(folder: Path) -> tuple[Transformer | np.ndarray, int]:
    """The network, and how many tokens it can read."""
    config = read_json(folder / "config.json")
    if is_bert(config):
        transformer = read_transformer(folder)
        return transformer, len(transformer.tensors["positions"])
    if not (folder / GRAPH).exists():
        raise NewsdeskError(
            f"it is a {config.get('model_type')}, and not a plain {', '.join(sorted(FAMILIES))}. "
            f"Such a model needs its network in {GRAPH}, which `optimum-cli export onnx --task "
            "feature-extraction` writes."
        )
    return np.fromfile(folder / GRAPH, np.uint8), config.get("max_position_embeddings", 512)


def _reading(
    folder: Path, modules: list[tuple[str, Path]], tokenizer: Tokenizer, most_tokens: int
) -> Reading:
    config = optional_json(folder / "config_sentence_transformers.json")
    prompt = read_prompt(folder.absolute(), config)
    if not modules:
        return Reading(most_tokens, prompt)
    pooling, with_prompt = read_pooling(modules[0][1])
    skipped = 0 if with_prompt else pieces.prompt_tokens(tokenizer, prompt)
    steps = read_steps(modules)
    return Reading(most_tokens, prompt, skipped, pooling, steps, config.get("truncate_dim"))
