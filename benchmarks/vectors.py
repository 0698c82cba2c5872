"""Reading word vectors at the real size of GoogleNews, beside gensim."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.corpora import shared
from benchmarks.measure import command, duration, table, times
from benchmarks.projects import init_news, scratch

_GENSIM = """
import sys, gensim
gensim.models.KeyedVectors.load_word2vec_format(sys.argv[1], binary=sys.argv[2] == "binary")
"""
_CONVERT = """
import sys, pathlib
from newsdesk.features.vectors.convert import convert
convert(*map(pathlib.Path, sys.argv[1:]))
"""


def run() -> str:
    path = Path(os.environ.get("NEWSDESK_FULL_VECTORS") or scratch() / "stand-in.bin.gz")
    if not path.exists():
        command(sys.executable, shared("tools/full_size_vectors.py"), path)
    gensim, root = (
        command(sys.executable, "-c", _GENSIM, path, "binary"),
        init_news("full size", path),
    )
    command("dvc", "repro", "download_vectors", cwd=root)
    script = command("python", "-m", "stages.vectors", cwd=root)
    shutil.rmtree(root / "data/vectors")
    stage = command("dvc", "repro", "vectors", cwd=root)
    rest = command("dvc", "repro", cwd=root)

    text = scratch() / "words.vec"
    values = np.random.default_rng(0).standard_normal((100_000, 300))
    np.savetxt(
        text,
        np.column_stack([np.arange(len(values)), values]),
        ["w%d"] + ["%.4f"] * 300,
        header="100000 300",
        comments="",
    )
    as_text = command(sys.executable, "-c", _CONVERT, text, scratch() / "store")
    gensim_text = command(sys.executable, "-c", _GENSIM, text, "text")

    pairs = {
        "The vectors stage, 3,000,000 × 300, gzipped": (script, gensim),
        "The same as `dvc repro vectors`, which also hashes the store": (stage, gensim),
        "A text file, 100,000 × 300": (as_text, gensim_text),
    }
    rows = [
        [
            title,
            duration(ours.seconds),
            f"{ours.megabytes:,.0f}",
            duration(theirs.seconds),
            f"{theirs.megabytes:,.0f}",
            times(theirs.seconds / ours.seconds),
        ]
        for title, (ours, theirs) in pairs.items()
    ]
    sizes = []
    for variant in ("linear", "hybrid", "mlp"):
        command("newsdesk", "export", variant, scratch() / "folded", cwd=root)
        size = sum(each.stat().st_size for each in (scratch() / "folded").iterdir())
        sizes.append(f"`{variant}` {size / 1e6:.0f} MB")
    shutil.rmtree(root)
    after = f"The other stages then take {duration(rest.seconds)}. Exports: {', '.join(sizes)}."
    return (
        table(["Reading", "newsdesk", "Peak MB", "gensim", "Peak MB", "Ratio"], rows)
        + "\n\n"
        + after
    )
