"""From a path to the bytes of one table, through any compression. Nothing is unpacked to disk."""

import bz2
import io
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

from isal import igzip, isal_zlib

from newsdesk import limits
from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.impostors import impostor
from newsdesk.messages import listing

CHUNK_BYTES = 2**20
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
_DATA_NAME = re.compile(r"\.(csv|tsv|tab|jsonl?|ndjson|parquet|xls[xmb]?|ods)(\.(gz|bz2|xz))?$")
_NOTES_NAME = re.compile(r"readme|licen[cs]e|citation")
# zipfile raises RuntimeError for a method that it lacks, and ValueError for a wrong offset.
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    lzma.LZMAError,
    zlib.error,
    isal_zlib.error,
)


@dataclass(frozen=True)
class Source:
    """Bytes that can be read more than once."""

    name: str  # for messages
    suffix: str  # in lower case, without that of any compression
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    kind: Literal["text", "workbook", "parquet"] = "text"
    member: str | None = None  # the stated member, unless a zip has used it
    packed: bool = False

    def chunks(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from _limited(file, self.name)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read from their end, which a decompressor does slowly."""
        if self.packed:
            sum(map(len, self.chunks()))  # refuses too much before holding any of it
            yield io.BytesIO(b"".join(self.chunks()))
        else:
            with self.open() as file:
                yield file


def check_size(size: int, name: str) -> None:
    if size > limits.TABLE_BYTES:
        raise NewsdeskError(
            f"{name} holds more than the limit of {limits.TABLE_BYTES:,} bytes, once unpacked. "
            "Use fewer rows or columns."
        )


@contextmanager
def open_source(path: Path, member: str | None) -> Iterator[Source]:
    """The table that `path` is or holds. A file is known by its first bytes, not by its name."""
    if path.is_dir():
        raise NewsdeskError(f"{path} is a folder. Name the file in it that holds the table.")
    if not path.exists():
        siblings = [sibling.name for sibling in path.parent.glob("*")]
        raise NewsdeskError(f"{path} does not exist.{did_you_mean(path.name, siblings)}")
    with ExitStack() as stack:
        stored = path
        if not path.is_file():  # a pipe can be read only once
            stored = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "piped"
            with path.open("rb") as pipe, stored.open("wb") as copy:
                copy.writelines(_limited(pipe, path.name))
        check_size(stored.stat().st_size, path.name)
        yield _unpack(
            Source(path.name, _suffix(path.name), lambda: stored.open("rb"), member=member)
        )


def _unpack(source: Source) -> Source:
    for _ in range(_LAYERS + 1):
        with source.open() as file:
            head = file.read(4096)
        codec = next((use for magic, use in _COMPRESSIONS.items() if re.match(magic, head)), None)
        if codec:
            source = replace(source, open=partial(_decompress, source, codec), packed=True)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with _archive(source) as archive:
                entries = archive.infolist()
            if _WORKBOOK_PARTS.intersection(entry.filename for entry in entries):
                check_size(sum(entry.file_size for entry in entries), source.name)
                return replace(source, kind="workbook")
            entry = _choose_member(source, entries)
            name = f"{entry.filename} in {source.name}"
            check_size(entry.file_size, name)
            opener = partial(_open_member, source, entry)
            source = Source(name, _suffix(entry.filename), opener, packed=True)
        else:
            return _identify(source, head)
    raise NewsdeskError(f"{source.name} has archives within archives. Unpack it first.")


def _identify(source: Source, head: bytes) -> Source:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return replace(source, kind="workbook")
    if head.startswith(b"PAR1") and (source.suffix == ".parquet" or b"\x00" in head):
        return replace(source, kind="parquet")
    if what := impostor(head):
        remedy = "Run git lfs pull" if "LFS" in what else "Download or export the data itself"
        raise NewsdeskError(f"{source.name} is {what}, not a table. {remedy}.")
    for magic, what in _OTHER_FORMATS.items():
        if re.match(magic, head):
            raise NewsdeskError(
                f"{source.name} is {what}, which newsdesk does not read. Save or unpack the table "
                "as CSV, TSV, Excel, JSON Lines or Parquet."
            )
    return source


def _choose_member(source: Source, entries: list[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    files = {
        entry.filename: entry
        for entry in entries
        if not re.search(r"(^|/)(__MACOSX/|\.[^./]|$)", entry.filename)
    }
    names = list(files)
    if source.member is None:
        data = [name for name in names if not _NOTES_NAME.match(PurePosixPath(name.lower()).name)]
        data = [name for name in data if _DATA_NAME.search(name.lower())] or data
        problem = "holds several files" if data else "holds no table"
    else:
        data = [source.member] if source.member in files else []
        problem = f'has no member "{source.member}"'
    if len(data) != 1:
        choices = f" Its files are: {listing(names)}. Set corpus.member to one of them."
        raise NewsdeskError(f"{source.name} {problem}.{choices if names else ''}")
    if files[data[0]].flag_bits & 1:
        raise NewsdeskError(f"{source.name} is protected by a password. Unpack it first.")
    return files[data[0]]


def _suffix(name: str) -> str:
    return PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def _limited(file: IO[bytes], name: str) -> Iterator[bytes]:
    size = 0
    while chunk := file.read(CHUNK_BYTES):
        size += len(chunk)
        check_size(size, name)
        yield chunk


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except NewsdeskError:
        raise
    except _DAMAGE as error:
        raise NewsdeskError(
            f"{name} is damaged or cut short ({error}). Download or save it again."
        ) from None


@contextmanager
def _decompress(source: Source, codec: Callable[[IO[bytes]], Any]) -> Iterator[IO[bytes]]:
    with source.open() as packed, _reporting_damage(source.name), codec(packed) as file:
        yield file


@contextmanager
def _archive(source: Source) -> Iterator[zipfile.ZipFile]:
    with (
        source.seekable() as file,
        _reporting_damage(source.name),
        zipfile.ZipFile(file) as archive,
    ):
        yield archive


@contextmanager
def _open_member(source: Source, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with _archive(source) as archive, archive.open(entry) as file:
        yield file
