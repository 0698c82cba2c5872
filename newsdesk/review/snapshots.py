"""What Git tracks about a project's results, in the workspace or in a revision."""

import csv
import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from newsdesk.errors import NewsdeskError
from newsdesk.review.changes import Settings, settings_of, try_settings
from newsdesk.review.comparison.answers import Predictions, read_predictions
from newsdesk.review.lock import LOCK, Lock, read_lock
from newsdesk.review.revisions import Revision, read_files
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.paths import PARAMS, PLOTS

_TRACKED = [PARAMS, LOCK, PLOTS / "*/predictions.csv", PLOTS / "*/curves.csv"]
Curves = dict[str, list[float]]


@dataclass(frozen=True)
class Snapshot:
    settings: Settings | None  # None where this newsdesk cannot read a revision's params.yaml
    lock: Lock
    predictions: dict[str, Predictions]  # for each variant that has been evaluated
    curves: dict[str, Curves]


def read_workspace(root: Path) -> Snapshot:
    paths = (path for pattern in _TRACKED for path in root.glob(str(pattern)))
    texts = {path.relative_to(root): path.read_bytes().decode(errors="replace") for path in paths}
    settings = settings_of(parse_yaml(texts[PARAMS], str(PARAMS)))
    try:
        return _snapshot(texts, settings)
    except NewsdeskError as error:
        raise NewsdeskError(
            f"{error} Restore it with Git, or delete it and run dvc repro."
        ) from None


def read_revision(revision: Revision, root: Path) -> Snapshot:
    texts = read_files(revision, root, _TRACKED)
    try:
        settings = try_settings(parse_yaml(texts.get(PARAMS, ""), str(PARAMS)))
    except NewsdeskError:
        settings = None
    try:
        return _snapshot(texts, settings)
    except NewsdeskError as error:
        raise NewsdeskError(f"In {revision.name}, {error} Choose another revision.") from None


def _snapshot(texts: Mapping[Path, str], settings: Settings | None) -> Snapshot:
    evaluated = {path.parent.name: path for path in texts if path.name == "predictions.csv"}
    # A variant that left params.yaml may have left its results behind.
    names = list(settings.params.models if settings else evaluated)
    paths = {name: evaluated[name] for name in names if name in evaluated}
    kind, order = (
        (settings.params.corpus.task, settings.params.report.classes) if settings else (None, ())
    )
    return Snapshot(
        settings,
        read_lock(texts.get(LOCK, ""), str(LOCK)),
        {
            name: read_predictions(texts[path], str(path), kind, order)
            for name, path in paths.items()
        },
        {
            name: _curves(texts.get(path.with_name("curves.csv"), ""))
            for name, path in paths.items()
        },
    )


def _curves(text: str) -> Curves:
    """Empty for a damaged file, since no verdict rests on it."""
    try:
        columns = zip(*csv.reader(io.StringIO(text)), strict=True)
        curves = {name: [float(cell or "nan") for cell in cells] for name, *cells in columns}
    except (csv.Error, ValueError):
        return {}
    return {name: each for name, each in curves.items() if each and all(map(math.isfinite, each))}
