"""The tokenizers and the line reader, through a model that uses them all."""

import io
from functools import cache

import numpy as np

from newsdesk import load
from newsdesk.cells import Columns
from newsdesk.cli.streams import line_rows
from newsdesk.model.explain import explain
from tests.fuzz.driver import mutate, never_refused
from tests.fuzz.models import ROWS, STORED

TEXT = "\n".join(row["text"] for row in ROWS) + " U.S. long-term it’s 1.5 ﷺ ǅ\r\n"


@cache
def model():
    return load(STORED / "hybrid")


def case(rng, _):
    data = mutate(TEXT.encode(), rng)
    texts = data.decode(errors="surrogateescape").split("\n")
    texts.append(
        "".join(
            chr(rng.randrange(rng.choice([128, 0x3000, 0x110000])))
            for _ in range(rng.randrange(30))
        )
    )
    rows = [ROWS[0] | {"text": text} for text in texts]
    with never_refused():
        assert np.isfinite(model().predict_proba(rows)).all()
        found = explain(model(), rng.choice(rows))
    assert np.allclose(found.contributions.sum(axis=0) + found.baseline, found.scores, atol=1e-3)
    blocks = line_rows(
        io.BytesIO(data), "input", Columns(("text",)), rng.choice([None, None, "utf-16", "hex"])
    )
    assert sum(map(len, blocks)) <= data.count(b"\n") + 1
