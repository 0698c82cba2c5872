"""A project for the user's own table, with variants that suit it."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk.cells import Table
from newsdesk.corpus.labels import Labels, read_labels
from newsdesk.corpus.rows import clean_rows, layout_of
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt, listing, plural
from newsdesk.project.init.blueprint import Blueprint, inline, params_with
from newsdesk.project.init.survey import Roles, assign_roles, guess_task
from newsdesk.settings.check import check_section
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.recommended import column_training, ngram_training
from newsdesk.settings.training import Training
from newsdesk.tables.reader import read_table

BASELINE_EPOCHS, BASELINE_STEPS = 30, 3_000_000


def from_data(sources: dict[str, Path], named: Roles, overrides: dict[str, Any]) -> Blueprint:
    """`sources` has the file for `train`, and any ready-made `valid` and `test`."""
    given = {
        key.removeprefix("corpus."): value
        for key, value in overrides.items()
        if key.startswith("corpus.")
    }
    stated = {key: value for key, value in given.items() if "." not in key}
    draft: Corpus = check_section(
        Corpus, {"source": "", "label": "label", "task": "classification"} | stated, "--set corpus"
    )
    named = replace(
        named,
        **{role.name: getattr(draft, role.name) for role in fields(Roles) if role.name in stated},
    )
    tables = {
        part: read_table(path, named.inputs + named.label, layout_of(draft))
        for part, path in sources.items()
    }

    spared = (str(overrides["split.group"]),) if overrides.get("split.group") else ()
    roles = assign_roles(tables["train"], named, draft.decimal, spared + tuple(draft.keep))
    task = stated.get("task") or guess_task(tables["train"], roles.label, draft.decimal)
    if any("${" in name for name in roles.inputs + roles.label):
        raise NewsdeskError("DVC does not allow ${ in params.yaml. Rename that column.")
    if len(sources) == 1:
        source = f"data/{_plain_name(sources['train'])}"
        data = {source: sources["train"]}
    else:
        source = "data/corpus"
        data = {
            f"{source}/{part}{''.join(path.suffixes[-2:]) or '.txt'}": path
            for part, path in sources.items()
        }
    corpus = replace(draft, source=source, task=task, **asdict(roles))

    rows = clean_rows({part: [table] for part, table in tables.items()}, corpus)
    labels = read_labels(rows.table, corpus)
    notes = (
        *_findings(rows.table, [path.name for path in sources.values()], corpus, labels),
        *rows.notes,
        *labels.notes,
    )
    return Blueprint(params_with(_sections(corpus, len(rows.table))), dict(data), notes)


def _plain_name(path: Path) -> str:
    """Names that would clash with a stage's output, or mean something to DVC, are changed."""
    name = path.name.replace("$", "_").lstrip(".")
    return name if "." in name and not name.endswith((".yaml", ".yml", ".dvc")) else f"{name}.txt"


def _findings(table: Table, files: list[str], corpus: Corpus, labels: Labels) -> list[str]:
    lines = [f"Found {plural(len(table), 'row')} in {listing(files)}."]
    unused = [name for name in table.columns if name not in corpus.inputs + corpus.label]
    for role in ("text", "numeric", "categorical"):
        if names := getattr(corpus, role):
            lines.append(f"  {role}: {listing(names, 8)}")
    lines.append(f"  label: {listing(corpus.label, 8)} ({corpus.task}; --task changes that)")
    if corpus.task == "classification":
        counts = np.bincount(labels.values[:, 0].astype(int))
        shown = [
            f"{excerpt(labels.spellings[0][at], 40)} ({counts[at]:,})"
            for at in np.argsort(-counts, kind="stable")
        ]
        lines.append(f"  {plural(len(shown), 'class')}: {listing(shown, 5)}")
    return lines + [f"  not used: {listing(unused, 8)}"] * bool(unused)


def _sections(corpus: Corpus, rows: int) -> str:
    from jinja2 import Environment

    measured = len(corpus.numeric + corpus.categorical)
    if corpus.text:
        training = ngram_training(corpus.task)
        epochs = int(np.clip(BASELINE_STEPS // rows, 3, BASELINE_EPOCHS))
        baseline = replace(
            training,
            lr=0.02 if corpus.task == "regression" else 0.1,
            bias_rate=1.0,
            rare_lift=0.0,
            epochs=epochs,
            select="best",
        )
        baseline = (
            replace(baseline, loss="cross_entropy") if corpus.task == "classification" else baseline
        )
    else:
        training = baseline = column_training(corpus.task, measured)
        training = replace(
            training, epochs=int(np.clip(BASELINE_STEPS // rows, 5, training.epochs))
        )

    always = ("lr", "epochs", "batch_size", "weight_decay", "class_weights", "seed")
    plain, chosen = asdict(Training()), asdict(training)
    environment = Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters["yaml"] = lambda value: inline(
        list(value) if isinstance(value, tuple) else value
    )
    return environment.from_string(
        (Path(__file__).parent / "own_data.yaml.jinja").read_text()
    ).render(
        corpus=corpus,
        measured=measured,
        train={key: value for key, value in chosen.items() if key in always or value != plain[key]},
        baseline={key: value for key, value in asdict(baseline).items() if value != chosen[key]},
    )
