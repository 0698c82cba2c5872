"""The download cache: a URL in, a verified file out.

A copy placed by hand lies at the top of the cache. A download has a folder of its own, named by
a hash of its URL, so that two URLs which end alike never share a file. Beside a file that passed
its checks lies a receipt, which lapses when the file changes.
"""

import hashlib
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from newsdesk import files
from newsdesk.downloads.checksums import Expected, WrongFile, verify
from newsdesk.downloads.urls import expand, file_name, redact
from newsdesk.errors import NewsdeskError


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
        cause: str | None = f"the cache {cache} is read-only. Set NEWSDESK_CACHE to another folder"
        if _is_writable(cache):
            from filelock import FileLock

            from newsdesk.downloads.transfer import transfer

            print(f"Downloading {shown}, or waiting for a process that does.", file=sys.stderr)
            with FileLock(target.with_name(".lock")):
                if _is_usable(target, expected, url_hash, shown):
                    return target  # another process held the lock and fetched it
                if not (cause := transfer(address, target, expected)):
                    _keep_receipt(target, url_hash, expected, downloaded=True)
                    return target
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
    receipt: dict[str, Any] = {}
    with suppress(OSError, ValueError, TypeError, KeyError):
        stored = files.read_json(path.with_name(f".{path.name}.checked"))
        receipt = stored if stored["stamp"] == _stamp(path) else {}
    owner, downloaded = receipt.get("url_hash", url_hash), receipt.get("downloaded", False)
    if owner != url_hash and not (expected.md5 or expected.sha256):
        return False  # it was placed for another URL, and nothing shows that they are the same
    if receipt.get("expected") != asdict(expected):
        try:
            verify(path, expected)
        except WrongFile as wrong:
            if downloaded or owner != url_hash:
                return False
            raise NewsdeskError(
                f"{path} cannot stand for {shown}: {wrong}. "
                "Replace it, or move it away so that the file is downloaded."
            ) from None
        _keep_receipt(path, owner, expected, downloaded)
    return True


def _keep_receipt(path: Path, url_hash: str, expected: Expected, downloaded: bool) -> None:
    """One that cannot be written only costs another check."""
    receipt = {"url_hash": url_hash, "expected": asdict(expected), "downloaded": downloaded}
    if _is_writable(files.cache_folder()):
        with suppress(OSError):
            files.write_json(
                path.with_name(f".{path.name}.checked"), receipt | {"stamp": _stamp(path)}
            )


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _is_writable(folder: Path) -> bool:
    """The mode counts too, because os.access lets root write into a folder marked read-only."""
    return not folder.exists() or (os.access(folder, os.W_OK) and folder.stat().st_mode & 0o222 > 0)
