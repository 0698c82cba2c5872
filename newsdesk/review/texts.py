"""The text of held-out rows, where the workspace has the split."""

from pathlib import Path

from newsdesk.corpus.parts import load_part
from newsdesk.corpus.split import row_keys
from newsdesk.errors import NewsdeskError
from newsdesk.evaluation.predictions import row_key
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.paths import SPLIT


def read_texts(root: Path, part: str, corpus: Corpus) -> dict[str, str]:
    """By row key. Rows with no text are shown by their columns.

    Keys come from the cells themselves, so a split from another commit cannot mislabel a row.
    """
    try:
        table = load_part(root / SPLIT, part)
        keys = row_keys(table, tuple(map(table.find, corpus.label))).tolist()
        if corpus.text:
            texts = corpus.texts(table)
        else:
            cells = [[f"{name}={cell}" for cell in table[name]] for name in corpus.inputs]
            texts = list(map(", ".join, zip(*cells, strict=True)))
    except (FileNotFoundError, NewsdeskError):
        return {}
    return dict(zip(map(row_key, keys), texts, strict=True))
