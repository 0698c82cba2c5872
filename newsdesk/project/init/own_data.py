"""A project for the user's own table, with variants that suit it."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from newsdesk.cells import Names, Table, concatenate
from newsdesk.corpus.collect import UNLABELLED
from newsdesk.corpus.rows import clean_rows, layout_of, open_corpus
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing, plural
from newsdesk.project.init.blueprint import Blueprint, inline, params_with
from newsdesk.project.init.label_forms import tag_separator
from newsdesk.project.init.survey import Roles, assign_roles, choose_id, guess_task
from newsdesk.project.variants import proposals, write_variant
from newsdesk.records import flatten
from newsdesk.settings.check import check_section
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.paths import OWN_CORPUS
from newsdesk.settings.training import Training
from newsdesk.tables.decoding import if_legacy
from newsdesk.tables.reader import encoding_of
from newsdesk.tasks import TaskKind
from newsdesk.tasks.labels import Labels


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
    legacy = next(filter(if_legacy, _encodings(sources, draft)), None)
    draft = replace(draft, encoding=draft.encoding or legacy)
    blocks, left_out = open_corpus(sources, named.inputs + named.label, layout_of(draft))
    tables = {part: concatenate(each) for part, each in blocks.items()}
    if not len(tables["train"]):
        raise NewsdeskError(f"{tables['train'].name} has a header, but no rows.")

    spared = (str(overrides["split.group"]),) if overrides.get("split.group") else ()
    roles, reasons = assign_roles(tables["train"], named, draft.decimal, spared + tuple(draft.keep))
    task, separator = _task(tables["train"], roles.label, draft, stated.get("task"))
    if any("${" in name for name in roles.inputs + roles.label + roles.id):
        raise NewsdeskError("DVC does not allow ${ in params.yaml. Rename that column.")
    if len(sources) == 1 and not draft.unlabelled:
        source = f"data/{_plain_name(sources['train'])}"
        data = {source: sources["train"]}
    else:
        source = OWN_CORPUS.as_posix()
        data = {f"{source}/{part}{_ending(path)}": path for part, path in sources.items()}
    roles = replace(roles, id=choose_id(concatenate(tables.values()), roles))
    corpus = replace(draft, source=source, task=task, tag_separator=separator, **asdict(roles))

    rows = clean_rows({part: [table] for part, table in tables.items()}, corpus)
    labels = corpus.task_type.read(rows.table, corpus.labelling)
    notes = (
        *_findings(rows.table, [path.name for path in sources.values()], corpus, labels),
        *(f"  encoding: {encoding}" for encoding in _encodings(sources, corpus)),
        *left_out,
        *reasons,
        *rows.notes,
        *labels.notes,
    )
    if len(rows.unlabelled):
        notes += (f"Found {plural(len(rows.unlabelled), 'row')} with no label, for the pool.",)
    if corpus.unlabelled:
        path = Path(corpus.unlabelled)
        corpus = replace(corpus, unlabelled=f"{source}/{UNLABELLED}{_ending(path)}")
        data[str(corpus.unlabelled)] = path
    params = _params(corpus, len(rows.table))
    return Blueprint(params, dict(data), notes, rows.table, bool(corpus.text), rows.unlabelled)


def _task(
    table: Table, labels: Names, draft: Corpus, stated: TaskKind | None
) -> tuple[TaskKind, str | None]:
    """The task, and what joins the tags of a cell."""
    separator = draft.tag_separator
    if len(labels) == 1 and not separator and stated in (None, "multilabel"):
        separator = tag_separator(table, labels[0], draft.decimal, has_tags=bool(stated))
    if separator:
        return stated or "multilabel", separator
    return stated or guess_task(table, labels, draft.decimal), None


def _encodings(sources: dict[str, Path], corpus: Corpus) -> list[str]:
    """Those that the text files are read in, each once."""
    found = (encoding_of(path, layout_of(corpus)) for path in sources.values())
    return list(dict.fromkeys(filter(None, found)))


def _ending(path: Path) -> str:
    return "" if path.is_dir() else "".join(path.suffixes[-2:]) or ".txt"


def _plain_name(path: Path) -> str:
    """Names that would clash with a stage's output, or mean something to DVC, are changed."""
    if path.is_dir():
        return "corpus"
    name = path.name.replace("$", "_").lstrip(".")
    return name if "." in name and not name.endswith((".yaml", ".yml", ".dvc")) else f"{name}.txt"


def _findings(table: Table, files: list[str], corpus: Corpus, labels: Labels) -> list[str]:
    lines = [f"Found {plural(len(table), 'row')} in {listing(files)}."]
    unused = [
        name for name in table.columns if name not in corpus.inputs + corpus.label + corpus.id
    ]
    for role in ("text", "numeric", "categorical"):
        if names := getattr(corpus, role):
            lines.append(f"  {role}: {listing(names, 8)}")
    lines.append(f"  label: {listing(corpus.label, 8)} ({corpus.task}; --task changes that)")
    lines += [f"  {line}" for line in corpus.task_type.describe(labels)]
    lines.append(f"  id: {listing(corpus.id, 8)} (--id changes that)")
    return [*lines, f"  not used: {listing(unused, 8)}"] if unused else lines


def _params(corpus: Corpus, rows: int) -> Any:
    from jinja2 import Environment

    offered = proposals(corpus, rows)
    names = ("ngrams", "bow") if corpus.text else ("linear", "mlp")
    always = ("lr", "epochs", "batch_size", "weight_decay", "class_weights", "seed")
    plain, chosen = asdict(Training()), asdict(offered[names[0]].training)
    train = {key: value for key, value in chosen.items() if key in always or value != plain[key]}

    environment = Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters["yaml"] = lambda value: inline(flatten(value, {}))
    template = environment.from_string(Path(__file__).with_suffix(".yaml.jinja").read_text())
    params = params_with(template.render(corpus=corpus, train=train))
    for name in reversed(names):
        write_variant(params, name, offered[name])
    return params
