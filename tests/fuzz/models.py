"""The model loader, with checksums put right so that the damage gets past them."""

import json
import zlib

import numpy as np

from newsdesk import load
from tests.fuzz.driver import change_a_value, mutate
from tests.projects import ROOT

STORED = ROOT / "tests/model/format-1"
CHECKPOINT = "checkpoints/epoch-0001.safetensors"
ROWS = json.loads((STORED / "expected.json").read_text())["rows"]
VALUES = [
    None,
    True,
    0,
    -1,
    3,
    10**12,
    10**400,
    0.5,
    1e308,
    "",
    "none",
    "weights.bias0",
    "featurizer.words",
    [],
    [1],
    {},
]


def case(rng, folder):
    source = STORED / rng.choice(["hybrid", "multilabel", "regression"])
    description, arrays = (
        json.loads((source / "model.json").read_text()),
        (source / "model.safetensors").read_bytes(),
    )
    kind, path = rng.random(), folder
    if kind < 0.6:
        change_a_value(description, VALUES, rng)
    elif kind < 0.8:
        at = rng.randrange(len(arrays) if rng.random() < 0.5 else 1000) % len(arrays)
        arrays = arrays[:at] + rng.choice([b"0", b"9", b"I", b"\xff"]) + arrays[at + 1 :]
        description["crc32"] = zlib.crc32(arrays)
    elif kind < 0.9:
        (path := folder / CHECKPOINT).parent.mkdir(exist_ok=True)
        path.write_bytes(mutate((STORED / "regression" / CHECKPOINT).read_bytes(), rng))
    text = json.dumps(description).encode()
    (folder / "model.json").write_bytes(mutate(text, rng) if kind >= 0.9 else text)
    (folder / "model.safetensors").write_bytes(arrays)
    with np.errstate(all="ignore"):
        assert len(load(path).predict(ROWS)) == len(ROWS)
