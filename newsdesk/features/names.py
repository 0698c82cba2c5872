"""Embeddings of what the outputs are called. With few labels, a class's name says much."""

import re

import numpy as np

from newsdesk.cells import Names
from newsdesk.features.encoder.encoder import Encoder

_LETTERS = re.compile(r"[^\W\d_]+")
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def embed_names(encoder: Encoder, names: Names, cached: bool = True) -> np.ndarray | None:
    """`(names, width)`, centred on each other, with zeros for a name that says nothing.

    None if the names do not tell the outputs apart, as `0` and `1` or `LABEL_0` and `LABEL_1`.
    """
    letters = ["".join(_LETTERS.findall(name)) for name in names]
    # One letter is no word, though one Chinese character is.
    said = [at for at, each in enumerate(letters) if len(each.encode()) > 2 or len(each) > 1]
    if len({letters[at] for at in said}) < 2:
        return None
    values = encoder.embed([_JOINT.sub(" ", names[at]) for at in said], cached)
    found = np.zeros((len(names), values.shape[1]), np.float32)
    found[said] = values - values.mean(axis=0)
    return found
