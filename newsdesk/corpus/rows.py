"""The usable rows of a corpus: read, filtered, and with the incomplete ones left out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from newsdesk.cells import Names, Table, concatenate
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing, plural
from newsdesk.settings.corpus import Corpus
from newsdesk.tables.layout import Layout
from newsdesk.tables.reader import stream_lines, stream_parts, stream_table


@dataclass(frozen=True)
class UsableRows:
    table: Table
    origin: np.ndarray  # (rows,) where each came from: all, train, valid, test or a sheet
    unlabelled: Table
    withheld: Table  # the rows with no label in a file for valid or test
    notes: tuple[str, ...]  # what the user should hear about


def layout_of(corpus: Corpus) -> Layout:
    return Layout(
        corpus.columns,
        corpus.header,
        corpus.separator,
        corpus.quoting,
        corpus.encoding,
        corpus.member,
    )


def read_rows(sources: dict[str, Path], corpus: Corpus) -> UsableRows:
    wanted = (*corpus.inputs, *corpus.label, *corpus.keep)
    blocks, notes = open_corpus(sources, wanted, layout_of(corpus))
    rows = clean_rows(blocks, corpus)
    return replace(rows, notes=(*notes, *rows.notes))


def open_corpus(
    sources: dict[str, Path], wanted: Names, layout: Layout
) -> tuple[dict[str, Iterator[Table]], list[str]]:
    """Each part's blocks, and notes. The first source may hold parts, which the others replace."""
    (name, path), *others = sources.items()
    parts, unused = stream_parts(path, wanted, layout)
    parts = {name: parts["all"]} if "all" in parts else parts
    unused += [part for part, _ in others if part in parts]
    parts |= {part: stream_table(file, wanted, layout) for part, file in others}
    return parts, [f"{path.name}: did not read {listing(unused)}."] if unused else []


def clean_rows(sources: Mapping[str, Iterable[Table]], corpus: Corpus) -> UsableRows:
    """`sources` has the blocks of each file."""
    tables: list[Table] = []
    unlabelled, withheld, notes = [], [], []
    for part, blocks in sources.items():
        table, no_label = corpus.task_type.completed(_filter(blocks, corpus), corpus.labelling)
        no_input = table.blank(corpus.inputs).all(axis=0)
        if count := no_input.sum():
            what = _input_name(corpus)
            notes.append(f"{table.name}: left out {plural(count, 'row')} with no {what}.")
        spare = table.take(np.flatnonzero(no_label & ~no_input).tolist())
        if part in ("all", "train"):
            unlabelled.append(spare)
        elif len(spare):
            withheld.append(spare)
            notes.append(f"{table.name}: left out {plural(len(spare), 'row')} with no label.")
        if (unusable := no_label | no_input).any():
            table = table.take(np.flatnonzero(~unusable).tolist())
        if not len(table):
            raise NewsdeskError(f"{table.name} has no row with {_input_name(corpus)} and a label.")
        if tables:
            corpus.task_type.check_held_out(tables[0], table, corpus.labelling)
        tables.append(table)
    if corpus.unlabelled:
        unlabelled.append(_read_unlabelled(Path(corpus.unlabelled), corpus, tables[0], notes))
    origin = np.repeat(np.array(list(sources), "S5"), [len(table) for table in tables])
    table = concatenate(tables) if len(tables) > 1 else tables[0]
    return UsableRows(table, origin, concatenate(unlabelled), concatenate(withheld), tuple(notes))


def _read_unlabelled(path: Path, corpus: Corpus, like: Table, notes: list[str]) -> Table:
    """It needs only the inputs. Columns that the corpus lacks would change what names a row."""
    layout, path = Layout(encoding=corpus.encoding), path.expanduser()
    is_list = corpus.is_one_text and path.suffix.lower() == ".txt"
    lines = stream_lines(path, corpus.text[0], layout) if is_list else None
    layout = replace(layout_of(corpus), member=None) if corpus.columns else layout
    table = concatenate(lines or stream_table(path, corpus.inputs, layout))
    table = _kept(table, {name: each for name, each in corpus.keep.items() if table.has(name)})
    table = table.take(np.flatnonzero(~table.blank(corpus.inputs).all(axis=0)).tolist())
    if not table.blank(filter(table.has, corpus.label)).all():
        notes.append(f"{table.name}: its labels are not used, since it is corpus.unlabelled.")
    labels = set(map(like.find, corpus.label))
    names = [name for name in like.columns if table.has(name) and name not in labels]
    return Table({name: table[name] for name in names}, table.name)


def _filter(blocks: Iterable[Table], corpus: Corpus) -> Table:
    """The rows that `corpus.keep` lets through, filtered as they stream in."""
    filtered = []
    for block in blocks:
        for setting in ("text", "numeric", "categorical", "label", "keep"):
            for column in getattr(corpus, setting):
                block.find(column, f"corpus.{setting}")
        filtered.append(_kept(block, corpus.keep))
    table = concatenate(filtered)
    if corpus.keep and not len(table):
        asked = "; ".join(f"{column}: {listing(values)}" for column, values in corpus.keep.items())
        raise NewsdeskError(f"No row of {table.name} matches corpus.keep ({asked}).")
    return table


def _kept(table: Table, keep: Mapping[str, Names]) -> Table:
    for column, values in keep.items():
        kept = set(values)
        table = table.take(row for row, cell in enumerate(table[column]) if cell.strip() in kept)
    return table


def _input_name(corpus: Corpus) -> str:
    return "text" if corpus.inputs == corpus.text else "input"
