"""`newsdesk pin`: bringing a project up to the installed library."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from newsdesk import __version__, files
from newsdesk.corpus.identity import id_columns
from newsdesk.corpus.parts import load_part
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import write_sheet
from newsdesk.messages import listing
from newsdesk.model.folder import FORMAT
from newsdesk.project.init.blueprint import dump, editable, inline, params_with
from newsdesk.project.pipeline import pin_text, replace_pipeline
from newsdesk.project.sharing import add_rules, release_table
from newsdesk.project.upgrade_tags import tags_from_1
from newsdesk.review.comparison.answers import read_predictions
from newsdesk.settings.check import check_section
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.paths import PARAMS, PIN, PLOTS, SPLIT
from newsdesk.settings.pin import read_pin
from newsdesk.settings.training import Training


def upgrade(root: Path) -> Iterator[str]:
    """Says what it changed. The pin moves last, so that an interrupted upgrade can be run again."""
    if not (root / PIN).exists():
        raise NewsdeskError(f"There is no {PIN} here. newsdesk's own checkout needs none.")
    version = int(read_pin(root).get("format", 1))
    if version > FORMAT:
        raise NewsdeskError(
            f"This project has format version {version}, and this newsdesk reads up to {FORMAT}. "
            "Upgrade newsdesk."
        )
    if version == 1:
        corpus: Corpus = check_section(
            Corpus, read_yaml(root / PARAMS).get("corpus"), f"{PARAMS}: corpus"
        )
        yield from release_table(root, corpus.source)
        yield from add_rules(root)
        yield from _params_from_1(root, corpus)
        yield from _predictions_from_1(root)
        yield from tags_from_1(root)
    yield from replace_pipeline(root)
    files.write_text(root / PIN, pin_text())
    yield f"Pinned newsdesk {__version__}. Next: dvc repro"


def _params_from_1(root: Path, corpus: Corpus) -> list[str]:
    written = (root / PARAMS).read_text("utf-8")
    params, notes = editable(written), []
    if not corpus.id and (root / SPLIT / "train.csv").exists():
        # These are the cells that format 1 hashed, so review can pair rows across the upgrade.
        columns = id_columns(load_part(root / SPLIT, "train"), corpus)
        params["corpus"].insert(1, "id", editable(inline(list(columns))))
        notes.append(f"Set corpus.id to {listing(columns, 8)}, so that every row keeps its part.")
    elif not corpus.id:
        notes.append(
            f"Left corpus.id unset, as {SPLIT} is not here. Set it to the table's present columns "
            "but the labels, or a new column will give every row a new identity."
        )
    sections = {"train": params.get("train") or {}} | {
        f"models.{name}": each for name, each in params["models"].items()
    }
    for name, section in sections.items():
        for key in corpus.task_type.refused():
            if section.get(key, getattr(Training, key)) != getattr(Training, key):
                del section[key]
                notes.append(f"Removed {name}.{key}, which did nothing for {corpus.task}.")
    if "decision" not in params:
        params["decision"] = params_with("")["decision"]
        notes.append("Added the section decision, with nothing set.")
    files.write_text(root / PARAMS, dump(params))
    return notes


def _predictions_from_1(root: Path) -> Iterator[str]:
    """They held each number to predict."""
    for path in sorted((root / PLOTS).glob("*/predictions.csv")):
        name, text = path.relative_to(root).as_posix(), path.read_text("utf-8")
        parts = read_predictions(text, name)
        if "actual" in text.partition("\n")[0] and any(each.private for each in parts.values()):
            header, *lines = csv.reader(io.StringIO(text))
            errors = np.concatenate([each.predicted.T.ravel() for each in parts.values()]).tolist()
            rows = ([*line[:-2], error] for line, error in zip(lines, errors, strict=True))
            write_sheet(path, [*header[:-2], "error"], rows)
            yield f"Took the targets out of {name}. Earlier commits still hold them."
