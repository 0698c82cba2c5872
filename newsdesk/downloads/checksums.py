"""Whether a file is the one that was asked for, and all of it."""

import gzip
import hashlib
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from newsdesk import limits
from newsdesk.impostors import impostor

GZIP_MAGIC = b"\x1f\x8b"
GZIP_SUFFIXES = (".gz", ".tgz")
_ZIP_MAGIC = b"PK\x03\x04"


class Flaw(Exception):
    """What is wrong with a file, as a clause: "it is empty"."""


@dataclass(frozen=True)
class Expected:
    """What is known of a file before it arrives."""

    name: str
    md5: str | None = None
    sha256: str | None = None
    size: int | None = None

    @property
    def digests(self) -> dict[str, str]:
        known = {"md5": self.md5, "sha256": self.sha256}
        return {algorithm: value.lower() for algorithm, value in known.items() if value}


def verify(path: Path, expected: Expected, *, whole: bool = False) -> None:
    """Raise Flaw for a wrong file. `whole` says that a server vouched for its length."""
    start, size = head(path), path.stat().st_size
    if not size:
        raise Flaw("it is empty")
    if kind := impostor(start):
        raise Flaw(f"it is {kind}, not the data")
    if expected.size not in (None, size):
        raise Flaw(f"it has {size:,} bytes instead of {expected.size:,}")
    for algorithm, wanted in expected.digests.items():
        if (found := _digest(path, algorithm)) != wanted:
            raise Flaw(f"its {algorithm} is {found} instead of {wanted}")
    if expected.digests:
        return

    name = expected.name.lower()
    if start.startswith(_ZIP_MAGIC) or name.endswith(".zip"):
        _verify_zip(path)
    elif not start.startswith(GZIP_MAGIC):
        if name.endswith(GZIP_SUFFIXES):
            raise Flaw("it is not a gzip file")
    elif not whole and expected.size is None:
        for _ in gunzip(path):
            pass


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def gunzip(path: Path) -> Iterator[bytes]:
    """The unpacked blocks of a gzip file, whose trailer is checked after the last one."""
    from isal import igzip, isal_zlib

    try:
        with igzip.open(path) as file:
            while block := file.read(2**20):
                check_limit(file.tell(), "it unpacks to")
                yield block
    except (EOFError, gzip.BadGzipFile, isal_zlib.error):
        raise Flaw("it is a gzip file that is cut short or damaged") from None


def check_limit(size: int, subject: str) -> None:
    if size > limits.DOWNLOAD_BYTES:
        raise Flaw(f"{subject} more than the limit of {limits.DOWNLOAD_BYTES:,} bytes")


def _digest(path: Path, algorithm: str) -> str:
    digest = hashlib.new(algorithm, usedforsecurity=False)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def _verify_zip(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            check_limit(sum(member.file_size for member in archive.infolist()), "it unpacks to")
            damaged = archive.testzip()
    except RuntimeError:
        raise Flaw("it is a zip archive that is encrypted or packed in an unknown way") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError):
        raise Flaw("it is not a whole zip archive") from None
    if damaged is not None:
        raise Flaw(f"its member {damaged!r} fails the zip's CRC check")
