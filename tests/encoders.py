"""Small encoders with random weights."""

import os
import string

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import BertWordPieceTokenizer

from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.files import write_json

needs_hub = pytest.mark.skipif(
    not os.environ.get("NEWSDESK_TEST_HUB"),
    reason="NEWSDESK_TEST_HUB does not allow downloading models",
)
WORDS = "bank shares fall film doctors trial a new cancer drug on patients query : Bank".split()  # noqa: SIM905
LETTERS = [*string.ascii_lowercase[1:], *(f"##{letter}" for letter in string.ascii_lowercase)]
PIECES = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *LETTERS]


def tiny_encoder(folder, seed=0, width=32, layers=2, positions=64):
    """A BERT as transformers saves one."""
    shapes = {
        "embeddings.word_embeddings": (len(PIECES), width),
        "embeddings.position_embeddings": (positions, width),
        "embeddings.token_type_embeddings": (2, width),
        "embeddings.LayerNorm": (width,),
    }
    square = ("self.query", "self.key", "self.value", "output.dense")
    parts = {f"attention.{part}": (width, width) for part in square} | {
        "attention.output.LayerNorm": (width,),
        "intermediate.dense": (2 * width, width),
        "output.dense": (width, 2 * width),
        "output.LayerNorm": (width,),
    }
    for layer in range(layers):
        shapes |= {f"encoder.layer.{layer}.{part}": shape for part, shape in parts.items()}
    random, tensors = np.random.default_rng(seed), {}
    for name, shape in shapes.items():
        tensors[f"{name}.weight"] = random.normal(1 if len(shape) == 1 else 0, 0.15, shape)
        if not name.endswith("_embeddings"):
            tensors[f"{name}.bias"] = random.normal(0, 0.05, shape[0])
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": width,
        "intermediate_size": 2 * width,
        "max_position_embeddings": positions,
        "num_attention_heads": 2,
        "num_hidden_layers": layers,
        "pad_token_id": 1,
        "vocab_size": len(PIECES),
    }
    write_json(folder / "config.json", config)
    tensors = {name: values.astype(np.float32) for name, values in tensors.items()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    vocabulary = {piece: row for row, piece in enumerate(PIECES)}
    BertWordPieceTokenizer(vocabulary).save(str(folder / "tokenizer.json"))
    return folder


def tiny_hub(cache):
    """Variables under which the default English model is a tiny one, and already downloaded."""
    model = cache / f"models--{ENGLISH.hub.replace('/', '--')}"
    folder = tiny_encoder(model / "snapshots" / ENGLISH.revision)
    write_json(folder / "modules.json", [])
    return {"HF_HUB_CACHE": str(cache)}
