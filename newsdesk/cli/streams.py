"""Streaming rows through a model, with one answer for each."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from newsdesk import limits
from newsdesk.cells import Columns, Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing
from newsdesk.tables.layout import Layout

BLOCK_BYTES = 2**20


def argument_rows(arguments: Sequence[str], reads: Columns) -> Table:
    """A row for each text; or one row of COLUMN=VALUE, for a model that reads more than a text."""
    if reads.is_one_text:
        return Table({reads.text[0]: list(arguments)})
    pairs = [argument.partition("=") for argument in arguments]
    if len(pairs) != len(reads.inputs) or not all(equals for _, equals, _ in pairs):
        raise NewsdeskError(
            f"Give this model one COLUMN=VALUE for each of: {listing(reads.inputs)}."
        )
    given = Table({name: [value] for name, _, value in pairs}, "The input")
    return Table({name: given[name] for name in reads.inputs})


def line_rows(stream: Any, name: str, reads: Columns, encoding: str | None) -> Iterator[Table]:
    """A row for each line. What has arrived is answered at once, so a program can converse."""
    if not reads.is_one_text:
        raise NewsdeskError(
            f"This model reads the columns {listing(reads.inputs)}. Give it a table with --input."
        )
    try:
        "".encode(encoding or "utf-8")  # refuses codecs that are not for text
        decoder = codecs.getincrementaldecoder(encoding or "utf-8-sig")()
    except LookupError:
        raise NewsdeskError(f"--encoding: {encoding} is not an encoding.") from None
    unfinished, done = "", 0
    while True:
        data = stream.read1(BLOCK_BYTES)
        try:
            *lines, unfinished = (unfinished + decoder.decode(data, not data)).split("\n")
        except UnicodeError:
            raise NewsdeskError(
                f"{name} is not {encoding or 'UTF-8'} text after line {done:,}. Set --encoding."
            ) from None
        if max(len(unfinished), *map(len, lines[:1]), 0) > limits.TEXT_CHARACTERS:
            raise NewsdeskError(
                f"{name} has a line past the limit of {limits.TEXT_CHARACTERS:,} characters."
            )
        if unfinished and not data:
            lines.append(unfinished)
        if lines or not (data or done):
            yield Table({reads.text[0]: [line.removesuffix("\r") for line in lines]})
        done += len(lines)
        if not data:
            return


def stated_layout(
    columns: str | None,
    header: bool | None,
    separator: str | None,
    quoting: bool | None,
    encoding: str | None,
    member: str | None,
) -> Layout:
    named, encoding = tuple(columns.split(",")) if columns else None, encoding or project_encoding()
    return Layout(named, header, separator, quoting, encoding, member, as_flags=True)


def project_encoding() -> str | None:
    """The legacy encoding of the current project's corpus, which a short file may not show."""
    from newsdesk.settings.documents import parse_yaml
    from newsdesk.settings.paths import PARAMS, find_root
    from newsdesk.tables.decoding import if_legacy

    if not (root := find_root()) or b"encoding" not in (text := (root / PARAMS).read_bytes()):
        return None
    match parse_yaml(text, str(PARAMS)):
        case {"corpus": {"encoding": str(encoding)}}:
            return if_legacy(encoding)
    return None


def file_rows(
    path: Path,
    reads: Columns,
    column: str | None,
    keep: Sequence[str],
    layout: Layout,
    option: str = "--keep",
) -> Iterator[Table]:
    """The model's columns under the names that it knows them by, and those to `keep`."""
    from newsdesk.tables.reader import stream_lines, stream_table

    if column and len(reads.text) != 1:
        raise NewsdeskError(f"This model finds its columns by name: {listing(reads.inputs)}.")
    sources = {name: name for name in reads.inputs} | ({reads.text[0]: column} if column else {})
    is_txt = ".txt" in map(str.lower, path.suffixes)
    may_be_lines = reads.is_one_text and is_txt and not (column or keep)
    blocks = may_be_lines and stream_lines(path, reads.text[0], layout)
    for block in blocks or stream_table(path, [*sources.values(), *keep], layout, keep_empty=True):
        kept = {block.find(name, option): block[name] for name in keep}
        setting = "--column" if reads.is_one_text else ""
        yield Table(
            kept | {name: block[block.find(each, setting)] for name, each in sources.items()},
            block.name,
        )
