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
from newsdesk.features.encoder.weights import Transformer, read_transformer, unrounded
from newsdesk.records import load_record, save_record

FORMAT_1_TOKENS = 256
_SAVED = "encoder.safetensors"


@dataclass(frozen=True)
class Contents:
    reading: Reading
    transformer: Transformer


def read_contents(folder: Path, format_1: bool = False) -> tuple[Tokenizer, Contents]:
    with refusing(folder):
        if (folder / _SAVED).exists():
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            return tokenizer, load_record(folder / _SAVED, Contents)

        (_, network), *modules = [("", folder)] if format_1 else module_folders(folder)
        transformer, tokenizer = read_transformer(network), pieces.read_tokenizer(network)
        if tokenizer.get_vocab_size() > len(transformer.tensors["words"]):
            raise NewsdeskError("its tokenizer has more tokens than its weights. Add its own.")
        positions = len(transformer.tensors["positions"])
        config = optional_json(network / "tokenizer_config.json")
        most = int(min(config.get("model_max_length") or positions, positions))
        if format_1:
            reading = Reading(min(most, FORMAT_1_TOKENS))
        else:
            config = optional_json(network / "sentence_bert_config.json")
            if config.get("do_lower_case"):
                pieces.lower_case(tokenizer)
            most = min(config.get("max_seq_length") or most, positions)
            reading = _reading(folder, modules, tokenizer, most)
        tokenizer.enable_truncation(reading.most_tokens)
        return tokenizer, Contents(reading, transformer)


def write_contents(folder: Path, tokenizer: Tokenizer, contents: Contents) -> None:
    save_record(folder / _SAVED, contents)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def token_table(folder: Path) -> tuple[list[str], np.ndarray]:
    """A model's subwords, those inside a word marked by ##, and their input embeddings."""
    tokenizer, contents = read_contents(folder)
    subwords = pieces.subwords(tokenizer)
    return list(subwords.values()), unrounded(contents.transformer.tensors)["words"][list(subwords)]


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
