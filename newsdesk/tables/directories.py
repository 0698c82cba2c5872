"""What a zip or a folder holds: a table among other files, or a folder of texts for each class."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from newsdesk import limits
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import EVIDENCE_BYTES, TextFile, detect_encoding, if_legacy
from newsdesk.tables.members import MemberError, as_parts
from newsdesk.tables.raw import Opener, RawFile, check_size, suffix_of

_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^./]|Thumbs\.db$|desktop\.ini$|$)")
_NOTES = re.compile(r"(^|/)(readme|licen[cs]e|citation)[^/]*$", re.IGNORECASE)
_WITH_MEMBERS = {".json", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
_TABLES = {".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet", *_WITH_MEMBERS}
_UNLABELLED = {"unsup", "unlabeled", "unlabelled"}
_BLOCK_FILES = 256


def choose_files(raw: RawFile, files: dict[str, Opener], is_zip: bool) -> RawFile:
    """The stated member, else the only table, else the texts of classes."""
    names = [name for name in files if not _HIDDEN.search(name)]
    member = raw.layout.member
    data = [name for name in names if not _NOTES.search(name)]
    tables = [name for name in data if suffix_of(name) in _TABLES]
    has_table = member in names or (tables if is_zip else as_parts(tables))
    if not has_table and (texts := _texts_of_classes(raw, names)):
        openers = {name: files[path] for name, path in texts.items()}
        return replace(raw, kind="classes", files=openers, open=partial(_joined, openers))

    data = tables or data
    if member in names:
        data, member = [member], None
    elif not is_zip and not as_parts(data):
        raise NewsdeskError(
            f"{raw.name} is a folder, but has no folder of text files for each class, and no file "
            "named like train.csv. Name the file in it that holds the table."
        )
    elif not names:
        raise NewsdeskError(f"{raw.name} holds no table.")
    elif member and not (len(data) == 1 and suffix_of(data[0]) in _WITH_MEMBERS):
        raise MemberError(f'{raw.name} has no member "{member}"', "files", names, raw.layout)
    elif len(data) != 1:
        problem = "holds several files" if data else "holds no table"
        raise MemberError(f"{raw.name} {problem}", "files", data or names, raw.layout)
    [name], layout = data, replace(raw.layout, member=member)
    return RawFile(f"{name} in {raw.name}", suffix_of(name), files[name], layout, packed=is_zip)


def read(raw: RawFile) -> Iterator[Table]:
    """A row for each file. A short file says little of its encoding, so they settle it together."""
    layout = replace(raw.layout, encoding=raw.layout.encoding or if_legacy(detect_encoding(raw)))
    names, size = iter(raw.files), 0
    while block := list(islice(names, _BLOCK_FILES)):
        texts = [
            _text(RawFile(f"{name} in {raw.name}", "", raw.files[name], layout)) for name in block
        ]
        size += sum(map(len, texts))
        check_size(size, raw.name)
        labels = [name.partition("/")[0] for name in block]
        labels = ["" if label.lower() in _UNLABELLED else label for label in labels]
        yield Table({"id": block, "text": texts, "label": labels}, raw.name)


def _text(raw: RawFile) -> str:
    with TextFile(raw, detect_encoding(raw)).open() as file:
        text = file.read(limits.TEXT_CHARACTERS + 1)
    if "\0" in text:
        raise NewsdeskError(f"{raw.name} is not a text file. Move it out of its class's folder.")
    return text if len(text) > limits.TEXT_CHARACTERS else text.lstrip("\ufeff").strip()


def _texts_of_classes(raw: RawFile, paths: list[str]) -> dict[str, str]:
    """The path of each text, under the name CLASS/FILE. Empty if these are not folders of texts."""
    texts = _below_shared_folder({path: path for path in sorted(paths)})
    if as_parts(folders := _top_folders(texts)) and any(name.count("/") > 1 for name in texts):
        member = raw.layout.member
        if member not in folders:
            problem = f'has no member "{member}"' if member else "holds several parts"
            raise MemberError(f"{raw.name} {problem}", "folders", folders, raw.layout)
        texts = _below(texts, member)
    elif len(as_parts(folders)) == len(folders) or not 1 < len(folders) < len(texts):
        return {}
    return {} if any(suffix_of(name) in _TABLES for name in texts) else texts


def _below_shared_folder(paths: dict[str, str]) -> dict[str, str]:
    while len(folders := _top_folders(paths)) == 1:
        paths = _below(paths, folders[0])
    return {name: path for name, path in paths.items() if "/" in name}


def _below(paths: dict[str, str], folder: str) -> dict[str, str]:
    """What the folders in `folder` hold. Files beside them are notes."""
    inner = {
        name.removeprefix(f"{folder}/"): path
        for name, path in paths.items()
        if name.startswith(f"{folder}/")
    }
    return {name: path for name, path in inner.items() if "/" in name}


def _top_folders(paths: dict[str, str]) -> list[str]:
    return sorted({name.partition("/")[0] for name in paths if "/" in name})


def _joined(files: dict[str, Opener]) -> io.BytesIO:
    """The start of the files, end to end."""
    joined = bytearray()
    for opener in files.values():
        with opener() as file:
            joined += file.read(EVIDENCE_BYTES) + b"\n"
        if len(joined) > EVIDENCE_BYTES:
            break
    return io.BytesIO(joined)
