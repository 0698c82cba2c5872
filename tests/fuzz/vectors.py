"""The readers of word vector files."""

import gzip

import numpy as np

from newsdesk.features.vectors.convert import convert
from tests.fuzz.driver import mutate, never_refused
from tests.tables.forms import zipped
from tests.vectors import as_binary, as_text

WORDS = ["the", "Café", "at home", "##", "1.5"]
VALUES = np.random.default_rng(0).standard_normal((5, 4)).astype(np.float32)
TEXT = as_text(WORDS, VALUES)
SAMPLES = [
    as_binary(WORDS, VALUES),
    as_binary(WORDS, VALUES.round(), b"\n"),
    TEXT,
    TEXT.partition(b"\n")[2],
]


def case(rng, folder):
    content = mutate(rng.choice(SAMPLES), rng)
    if rng.random() < 0.3:
        content = mutate(rng.choice([gzip.compress(content, mtime=0), zipped({"v": content})]), rng)
    (folder / "vectors").write_bytes(content)
    store = convert(folder / "vectors", folder / "store")
    with never_refused():
        assert np.isfinite(store.take(store.rows)).all()
        assert store.find(WORDS).max() < len(store.rows)
