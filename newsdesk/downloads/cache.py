"""The download cache: a URL in, a verified file out.

A copy placed by hand lies at the top of the cache. A download has a folder of its own, named by
a hash of its URL, so that two URLs which end alike never share a file.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from newsdesk import files
from newsdesk.downloads.checksums import Expected, Flaw, verify
from newsdesk.downloads.urls import expand, file_name, has_secret, redact
from newsdesk.errors import NewsdeskError

__all__ = ["fetch", "has_secret", "redact"]


@dataclass(frozen=True)
class Receipt:
    """The note beside a file that passed its checks. It lapses when the file changes."""

    stamp: list[int]
    url_hash: str
    expected: dict[str, object]
    downloaded: bool = False


def fetch(
    url: str, *, md5: str | None = None, sha256: str | None = None, size: int | None = None
) -> Path:
    """The verified file in the cache, which is downloaded only if it is not there."""
    address, shown = expand(url), redact(url)
    expected = Expected(file_name(url), md5, sha256, size)
    url_hash = hashlib.sha256(os.fsencode(address.partition("#")[0])).hexdigest()[:16]
    cache = files.cache_folder()
    target, by_hand = cache / "by-url" / url_hash / expected.name, cache / expected.name
    try:
        for path in (target, by_hand):
            if _is_usable(path, expected, url_hash, shown):
                return path
        if not _is_writable(cache):
            cause = f"the cache {cache} is read-only. Set NEWSDESK_CACHE to a writable folder"
        else:
            with _lock(target):
                if _is_usable(target, expected, url_hash, shown):
                    return target  # another process held the lock and fetched it
                from newsdesk.downloads.transfer import transfer

                if (failure := transfer(address, target, expected)) is None:
                    _keep(target, Receipt(_stamp(target), url_hash, asdict(expected), True))
                    return target
                cause = failure
    except OSError as error:
        raise NewsdeskError(
            f"Cannot keep {shown} in the cache {cache}: {error.strerror or error}. "
            "Make room or grant access there, or set NEWSDESK_CACHE to another folder."
        ) from None
    raise NewsdeskError(
        f"Cannot download {shown}: {cause}.\n"
        f"A copy downloaded by hand goes at {target if by_hand.exists() else by_hand}\n"
        "To try newsdesk with no download, run `make demo`."
    )


def _is_usable(path: Path, expected: Expected, url_hash: str, shown: str) -> bool:
    """Whether `path` holds the file. A wrong one that only its owner can replace is an error."""
    if not path.is_file():
        return False
    stamp = _stamp(path)
    receipt = _receipt(path, stamp)
    if receipt and receipt.url_hash != url_hash and not expected.digests:
        return False  # it was placed for another URL, and nothing shows that they are the same
    if receipt and receipt.expected == asdict(expected):
        return True
    try:
        verify(path, expected)
    except Flaw as flaw:
        if receipt and (receipt.downloaded or receipt.url_hash != url_hash):
            return False
        raise NewsdeskError(
            f"{path} cannot stand for {shown}: {flaw}. "
            "Replace it, or move it away so that the file is downloaded."
        ) from None
    _keep(path, replace(receipt or Receipt(stamp, url_hash, {}), expected=asdict(expected)))
    return True


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _receipt_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.checked")


def _receipt(path: Path, stamp: list[int]) -> Receipt | None:
    with suppress(OSError, ValueError, TypeError):
        receipt = Receipt(**files.read_json(_receipt_path(path)))
        if receipt.stamp == stamp:
            return receipt
    return None


def _keep(path: Path, receipt: Receipt) -> None:
    """A receipt that cannot be written only costs another check."""
    if _is_writable(files.cache_folder()):
        with suppress(OSError):
            files.write_json(_receipt_path(path), asdict(receipt))


def _is_writable(folder: Path) -> bool:
    """The mode counts too, because os.access lets root write into a folder marked read-only."""
    if not folder.exists():
        return True
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)


@contextmanager
def _lock(target: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(".lock"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print(f"{target.name}: waiting for another process to download it", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield
