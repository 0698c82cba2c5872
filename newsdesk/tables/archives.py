"""From a path to the bytes of one table, through any compression. Nothing is unpacked to disk."""

import bz2
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.impostors import impostor
from newsdesk.tables.directories import choose_files
from newsdesk.tables.layout import Layout
from newsdesk.tables.raw import Opener, RawFile, check_size, reporting_damage, suffix_of

_LAYERS = 3  # a workbook in a zip in a gzip
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": igzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff": "an image",
    rb"SQLite format 3\x00": "an SQLite database",
    rb"ARROW1\x00": "an Arrow file",
    rb"\x80[\x02-\x05]": "a pickle",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive",
    rb"(?s).{257}ustar[\x00 ][0 ][0\x00]": "a tar archive",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_DAMAGE = (zipfile.BadZipFile, lzma.LZMAError, zlib.error, isal_zlib.error)


@contextmanager
def open_raw(path: Path, layout: Layout) -> Iterator[RawFile]:
    """The table that `path` is or holds. A file is known by its first bytes, not by its name."""
    if not path.exists():
        siblings = [sibling.name for sibling in path.parent.glob("*")]
        raise NewsdeskError(f"{path} does not exist.{did_you_mean(path.name, siblings)}")
    raw = RawFile(path.name or str(path), suffix_of(path.name), _opener(path), layout)
    with ExitStack() as stack:
        if path.is_dir():
            files = {each.relative_to(path).as_posix(): each for each in path.rglob("*")}
            openers = {name: _opener(each) for name, each in files.items() if each.is_file()}
            raw = choose_files(raw, openers, is_zip=False)
        elif path.is_file():
            check_size(path.stat().st_size, raw.name)
        else:  # a pipe can be read only once
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "piped"
            with copy.open("wb") as file:
                file.writelines(raw.chunks())
            raw = replace(raw, open=_opener(copy))
        yield _unpack(raw, stack)


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _unpack(raw: RawFile, stack: ExitStack) -> RawFile:
    for _ in range(_LAYERS + 1):
        if raw.kind != "text":
            return raw
        head = raw.head(4096)
        codec = next((use for magic, use in _COMPRESSIONS.items() if re.match(magic, head)), None)
        if codec:
            raw = replace(raw, open=partial(_decompress, raw, codec), packed=True)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with reporting_damage(raw.name, *_DAMAGE):
                archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(raw.seekable())))
            raw = _inside(archive, raw)
        else:
            return _identify(raw, head)
    raise NewsdeskError(f"{raw.name} has archives within archives. Unpack it first.")


def _inside(archive: zipfile.ZipFile, raw: RawFile) -> RawFile:
    entries = {entry.filename: entry for entry in archive.infolist()}
    if _WORKBOOK_PARTS.intersection(entries):
        check_size(sum(entry.file_size for entry in entries.values()), raw.name)
        return replace(raw, kind="workbook")
    files: dict[str, Opener] = {
        name: partial(_open_entry, archive, entry, raw.name) for name, entry in entries.items()
    }
    chosen = choose_files(replace(raw, packed=True), files, is_zip=True)
    if chosen.kind == "classes":
        check_size(sum(entry.file_size for entry in entries.values()), raw.name)
    return chosen


def _identify(raw: RawFile, head: bytes) -> RawFile:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return replace(raw, kind="workbook")
    if head.startswith(b"PAR1") and (raw.suffix == ".parquet" or b"\x00" in head):
        return replace(raw, kind="parquet")
    if what := impostor(head):
        remedy = "Run git lfs pull" if "LFS" in what else "Download or export the data itself"
        raise NewsdeskError(f"{raw.name} is {what}, not a table. {remedy}.")
    for magic, what in _OTHER_FORMATS.items():
        if re.match(magic, head):
            raise NewsdeskError(
                f"{raw.name} is {what}, which newsdesk does not read. Save or unpack the table "
                "as CSV, TSV, Excel, JSON Lines or Parquet."
            )
    return raw


@contextmanager
def _decompress(raw: RawFile, codec: Callable[[IO[bytes]], Any]) -> Iterator[IO[bytes]]:
    with raw.open() as packed, reporting_damage(raw.name, *_DAMAGE), codec(packed) as file:
        yield file


@contextmanager
def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
    if entry.flag_bits & 1:
        raise NewsdeskError(f"{name} is protected by a password. Unpack it first.")
    check_size(entry.file_size, name)
    with reporting_damage(name, *_DAMAGE), archive.open(entry) as file:
        yield file
