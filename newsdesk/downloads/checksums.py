"""Whether a file is the one that was asked for, and all of it."""

import gzip
import hashlib
import lzma
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from newsdesk import limits
from newsdesk.impostors import impostor

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


class WrongFile(Exception):
    """What is wrong with a file, as a clause: "it is empty"."""


@dataclass(frozen=True)
class Expected:
    """What is known of a file before it arrives."""

    name: str
    md5: str | None = None
    sha256: str | None = None
    size: int | None = None

    @property
    def is_gzip(self) -> bool:
        return self.name.lower().endswith((".gz", ".tgz"))


def verify(path: Path, expected: Expected, *, whole: bool = False) -> None:
    """Raise WrongFile for a wrong file. `whole` says that a server vouched for its length."""
    with path.open("rb") as file:
        head, size = file.read(4096), path.stat().st_size
    if not size:
        raise WrongFile("it is empty")
    if kind := impostor(head):
        raise WrongFile(f"it is {kind}, not the data")
    if expected.size not in (None, size):
        raise WrongFile(f"it has {size:,} bytes instead of {expected.size:,}")
    for algorithm, wanted in (("md5", expected.md5), ("sha256", expected.sha256)):
        with path.open("rb") as file:
            if (
                wanted
                and (found := hashlib.file_digest(file, algorithm).hexdigest()) != wanted.lower()
            ):
                raise WrongFile(f"its {algorithm} is {found} instead of {wanted}")
    if expected.md5 or expected.sha256:
        return
    try:
        if head.startswith(b"PK\x03\x04") or expected.name.lower().endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                check_limit(sum(each.file_size for each in archive.infolist()), "it unpacks to")
                if damaged := archive.testzip():
                    raise WrongFile(f"its member {damaged!r} fails the zip's CRC check")
        elif head.startswith(b"\x1f\x8b") or expected.is_gzip:
            with gzip.open(path) as unpacked:  # which checks the trailer when it gets there
                while unpacked.read(2**20) and not (whole or expected.size):
                    check_limit(unpacked.tell(), "it unpacks to")
    except RuntimeError:
        raise WrongFile("it is an archive that is encrypted or packed in an unknown way") from None
    except _DAMAGE:
        raise WrongFile("it is not a whole zip or gzip file") from None


def check_limit(size: int, subject: str) -> None:
    if size > limits.DOWNLOAD_BYTES:
        raise WrongFile(f"{subject} more than the limit of {limits.DOWNLOAD_BYTES:,} bytes")
