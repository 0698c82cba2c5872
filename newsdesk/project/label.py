"""`newsdesk label`"""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from newsdesk import files
from newsdesk.cells import Names
from newsdesk.corpus.batches import Batch, read_batches
from newsdesk.corpus.collect import present_files
from newsdesk.corpus.rows import read_rows
from newsdesk.errors import NewsdeskError
from newsdesk.labelling.intake import Intake, take_in
from newsdesk.messages import excerpt, listing, plural
from newsdesk.project.own_table import bring_table
from newsdesk.records import flatten
from newsdesk.settings.params import read_params
from newsdesk.settings.paths import BATCHES, CORPUS, PARAMS
from newsdesk.tables.reader import read_table


def take_sheet(root: Path, path: Path, meant: Names) -> list[str]:
    """Returns what to tell the user."""
    corpus = read_params(root / PARAMS).corpus
    sheet = read_table(path, corpus.label)
    with chdir(root):
        bring_table(corpus.source)
        if not (sources := present_files(corpus.source, CORPUS)):
            raise NewsdeskError("The corpus is not here yet. Run dvc repro split.")
        earlier = read_batches(BATCHES)
        intake = take_in(sheet, read_rows(sources, corpus), corpus, earlier, meant)
        if not intake.batch.entries:
            return [f"Nothing changed: the answers in {path.name} were taken in already."]
        pointer = _record(intake.batch)
    undo = f"To undo it: dvc remove --outs {pointer.as_posix()}"
    return [*_changes(intake), undo, "Next: dvc repro"]


def _record(batch: Batch) -> Path:
    """A file for each sheet, so that branches merge. It counts once DVC's pointer is there."""
    from dvc.repo import Repo

    number = max((int(path.name[:4]) for path in BATCHES.glob("[0-9]*.dvc")), default=0) + 1
    path = BATCHES / f"{number:04}-{batch.answers}.json"
    files.write_json(path, flatten(batch, {}))
    logging.getLogger("dvc").setLevel(logging.ERROR)
    with Repo(".") as repo:
        repo.add(str(path))
    return Path(f"{path}.dvc")


def _changes(intake: Intake) -> Iterator[str]:
    entries = intake.batch.entries
    corrected = Counter((each.was, each.now) for each in entries if each.was)
    yield (
        f"Labelled {plural(len(entries) - corrected.total(), 'new row')}, corrected "
        f"{corrected.total():,}, and left {intake.unchanged:,} as they were."
    )
    if corrected:
        moves = (
            f"{excerpt(', '.join(was), 40)} to {excerpt(', '.join(now), 40)} ({count:,})"
            for (was, now), count in corrected.most_common()
        )
        yield f"  corrected: {listing(list(moves), 5)}"
    if intake.new:
        yield f"  new labels: {listing(intake.new)}"
