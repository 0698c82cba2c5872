"""Telling what kind of vectors file this is, from its bytes rather than its name."""

import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import IO

from isal import igzip, isal_zlib

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.features.vectors.binary import read_binary
from newsdesk.features.vectors.store import VectorChunk, WordVectors, write_store
from newsdesk.features.vectors.text import is_fraction, read_text
from newsdesk.impostors import impostor
from newsdesk.progress import progress

LONGEST_LINE = limits.WORD_BYTES + 32 * limits.VECTOR_DIMENSIONS
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(\d{1,18}) +(\d{1,18})\s*")
_NUMBER = re.compile(rb"[-+]?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_BROKEN_ARCHIVE = (EOFError, igzip.BadGzipFile, isal_zlib.error, zlib.error, zipfile.BadZipFile)


def convert(path: Path, folder: Path) -> WordVectors:
    """Read a vectors file once, into a store."""
    if path.is_dir():
        raise NewsdeskError(f"{path} is a folder. Name the vectors file in it.")
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(path.open("rb"))
            report = stack.enter_context(progress(path.name, path.stat().st_size))
            blocks = stack.enter_context(closing(_blocks(_unpacked(raw, path.name), path.name)))

            def reported() -> Iterator[VectorChunk]:
                for block in blocks:
                    report(raw.tell(), "reading vectors")
                    yield block

            return write_store(folder, reported())
    except _BROKEN_ARCHIVE as error:
        raise NewsdeskError(
            f"{path.name} is cut off or damaged ({error}). Download it again."
        ) from None


def _unpacked(raw: IO[bytes], name: str) -> IO[bytes]:
    magic = raw.read(4)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return igzip.open(raw)
    if magic == b"PK\x03\x04":
        try:
            archive = zipfile.ZipFile(raw)
            members = [each for each in archive.namelist() if not re.search("^__MACOSX|/$", each)]
            if len(members) == 1:
                return archive.open(members[0])
        except (
            OSError,
            RuntimeError,
            ValueError,
            OverflowError,
        ) as error:  # zipfile's other words for it
            raise zipfile.BadZipFile(error) from None
        raise NewsdeskError(f"{name} holds {len(members)} files. Unpack it, and name one.")
    return raw


def _blocks(file: IO[bytes], name: str) -> Generator[VectorChunk, None, None]:
    head = file.read(2 * LONGEST_LINE)
    file.seek(0)
    if fake := impostor(head):
        raise NewsdeskError(f"{name} is {fake}, not word vectors. Download the real file again.")
    first = file.readline(LONGEST_LINE)
    lines = iter(lambda: file.readline(LONGEST_LINE), b"")

    if header := _HEADER.fullmatch(first):
        words, dimensions = int(header[1]), int(header[2])
        _check_size(name, words, dimensions)
        if _is_text(head[len(first) :], dimensions):
            yield from read_text(lines, name, words, dimensions)
        else:
            yield from read_binary(file, name, words, dimensions)
    elif (dimensions := _count_numbers(first)) and any(map(is_fraction, first.split()[1:])):
        _check_size(name, 1, dimensions)
        first = first.removeprefix(b"\xef\xbb\xbf")
        yield from read_text(chain([first], lines), name, None, dimensions)
    else:
        raise NewsdeskError(
            f"{name} is not word vectors: it starts with neither a line like `3000000 300` nor "
            "a word and its numbers. Use a word2vec, GloVe or fastText .vec file."
        )


def _count_numbers(line: bytes) -> int:
    """How many numbers end the line."""
    fields = line.rstrip().split(b" ")[:0:-1]
    is_number = (_NUMBER.fullmatch(field) for field in fields)
    return next((at for at, match in enumerate(is_number) if not match), len(fields))


def _is_text(body: bytes, dimensions: int) -> bool:
    """Whether the first record is written out. Packed floats all but never spell two numbers."""
    return _count_numbers(body.lstrip(b"\r\n").partition(b"\n")[0]) >= min(2, dimensions)


def _check_size(name: str, words: int, dimensions: int) -> None:
    if not (0 < words <= limits.VECTOR_WORDS and 0 < dimensions <= limits.VECTOR_DIMENSIONS):
        raise NewsdeskError(
            f"{name} promises {words:,} vectors of {dimensions:,} numbers. The limits are 1 to "
            f"{limits.VECTOR_WORDS:,} vectors of 1 to {limits.VECTOR_DIMENSIONS:,} numbers."
        )
