"""`newsdesk pin` for a format-1 project of tags, whose results and split had other forms."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.corpus.collect import corpus_files
from newsdesk.corpus.ledger import Ledger
from newsdesk.corpus.parts import PARTS, load_targets
from newsdesk.corpus.split import ledger_rule
from newsdesk.escapes import write_sheet
from newsdesk.review.comparison.answers import Predictions, read_predictions
from newsdesk.settings.params import Params, read_params
from newsdesk.settings.paths import LEDGER, PARAMS, PLOTS, SPLIT


def tags_from_1(root: Path) -> Iterator[str]:
    params = read_params(root / PARAMS)
    for path in sorted((root / PLOTS).glob("*/predictions.csv")):
        name = path.relative_to(root).as_posix()
        parts = read_predictions(
            path.read_text("utf-8"), name, params.corpus.task, params.report.classes
        )
        lines: list[tuple[object, ...]] = []
        for part, each in parts.items():
            if cells := each.task.cells_from_1(each.actual, each.predicted, each.confidence):
                columns = [each.keys, each.groups, *(values[:, 0] for values in cells.values())]
                lines += [
                    (part, *line) for line in zip(*(one.tolist() for one in columns), strict=True)
                ]
        if not lines:
            continue
        if not (root / LEDGER).exists():
            files.write_bytes(root / LEDGER, _ledger(root, params, parts).to_bytes())
            yield f"Wrote {LEDGER}, so that rows keep their parts now that the split goes by tag."
        write_sheet(path, ["part", "row", "group", *cells], lines)
        yield f"Rewrote {name} with one line for each row."


def _ledger(root: Path, params: Params, predictions: Predictions) -> Ledger:
    """Where the split is not here, the results still tell which rows were held out."""
    keys = {
        part: np.array([int(key, 16) for key in each.keys], np.uint64)
        for part, each in predictions.items()
    }
    if (root / SPLIT / "train.csv").exists():
        keys = {name: part.keys for name, part in load_targets(root / SPLIT).parts.items()}
    given = corpus_files(root / params.corpus.source).keys() - {"train"}
    ledger = Ledger(ledger_rule(params.corpus, params.split, given))
    for part in (part for part in keys if part not in given):
        ledger = ledger.extended(keys[part], np.full(len(keys[part]), PARTS.index(part)))
    return ledger
