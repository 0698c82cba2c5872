"""`newsdesk suggest`"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.cells import Table, concatenate
from newsdesk.corpus.batches import read_batches
from newsdesk.corpus.identity import handles
from newsdesk.corpus.parts import load_part, load_pool, load_targets
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import from_spreadsheet
from newsdesk.features.embeddings import Embedded, Embeddings
from newsdesk.labelling.choice import choose_rows, sketch
from newsdesk.labelling.sheet import check_output, new_sheet, save_sheet
from newsdesk.messages import listing, plural
from newsdesk.project.models import open_model
from newsdesk.records import load_record
from newsdesk.settings.params import Params, read_params
from newsdesk.settings.paths import BATCHES, EMBEDDED, PARAMS, SPLIT, SUSPECTS
from newsdesk.tables.clean import read_csv
from newsdesk.training.embedding import embed_rows


def write_suggestions(
    root: Path, name: str | None, count: int, output: Path, suspects: bool = False
) -> str:
    """Returns what to tell the user."""
    params = read_params(root / PARAMS)
    check_output(output, params.corpus.naming)
    if suspects and name:
        raise NewsdeskError("--suspects come from the audit's own model. Name no other.")
    sheet = _suspects(root, count) if suspects else _from_pool(root, params, name, count)
    save_sheet(sheet, output)
    return (
        f"Wrote {plural(len(sheet), 'row')} to {output}. Fill in {listing(params.corpus.label)}"
        f"{' where it is wrong' if suspects else ''}."
    )


def _suspects(root: Path, count: int) -> Table:
    if not (root / SUSPECTS).exists():
        raise NewsdeskError("The audit has not run here. Run dvc repro audit.")
    columns = read_csv(root / SUSPECTS).columns.items()
    return Table(
        {
            from_spreadsheet(name): list(map(from_spreadsheet, cells[:count]))
            for name, cells in columns
        }
    )


def _from_pool(root: Path, params: Params, name: str | None, count: int) -> Table:
    corpus, preferred = params.corpus, ("encoder", "ngrams", *params.models)
    model = open_model(name or next(each for each in preferred if each in params.models))
    if not (root / SPLIT).exists():
        raise NewsdeskError(f"{SPLIT} is not here. Run dvc repro or dvc pull.")
    pool = found.table if (found := load_pool(root / SPLIT)) else Table({})
    if len(pool) and (batches := read_batches(root / BATCHES)):  # the split may be older than they
        done = {entry.row for batch in batches for entry in batch.entries}
        pool = pool.take(
            at for at, row in enumerate(handles(pool, corpus.naming)) if row not in done
        )
    if not len(pool):
        raise NewsdeskError(
            "There is no row to label. Add rows with an empty label to the table, or set "
            "corpus.unlabelled to a file of them, and run dvc repro."
        )

    parts = load_targets(root / SPLIT).learnt
    block = model.featurizer.find(Embeddings)
    if params.encoder.source and (root / EMBEDDED).exists():
        embedded = load_record(root / EMBEDDED, Embedded)
        encoder = embedded.encoder
        if encoder.folder:
            encoder = replace(encoder, folder=str(files.absolute(encoder.folder, root)))
        places, _ = embed_rows(encoder, corpus.texts(pool), params.train.device)
        known = np.concatenate([embedded.parts[part] for part in parts])
        is_same = block and not block.encoder.adapters and block.encoder == encoder
        inputs = model.featurizer.transform(pool, places if is_same else None)
    else:
        inputs = model.featurizer.transform(pool)
        train = concatenate(load_part(root / SPLIT, part) for part in parts)
        places, known = (
            sketch(each, model.featurizer.sparse_width)
            for each in (inputs, model.featurizer.transform(train))
        )
    predicted = model.apply(inputs)
    rows = choose_rows(places, known, model.task.indecision(predicted), count)
    said = model.task.labels(predicted.decided[rows])
    return new_sheet(pool.take(rows.tolist()), corpus.naming, said)
