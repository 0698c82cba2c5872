"""Bringing one file over HTTP, through interruptions."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

from newsdesk import files
from newsdesk.downloads import checksums, responses
from newsdesk.downloads.checksums import Expected, Flaw
from newsdesk.downloads.partial import Partial, Version
from newsdesk.downloads.responses import Setback
from newsdesk.progress import progress

CONNECT_SECONDS = 5.0
STALL_SECONDS = 30.0
ATTEMPTS = 5  # in a row that gain less than HEADWAY_BYTES
HEADWAY_BYTES = 2**20
BACKOFF_SECONDS = 1.0  # doubled after each failure
LONGEST_WAIT_SECONDS = 120.0
_ERROR_PAGE_BYTES = 2**20  # a wrong file this small is read to its end, to say what it is


def transfer(address: str, target: Path, expected: Expected) -> str | None:
    """Put the verified file at `target`, or return the cause of failure.

    The cause is returned so that no exception from requests, which would quote the address, is
    chained to the user's error. The caller holds the lock on the target's folder.
    """
    partial = Partial(target)
    failures, furthest, reached = 0, partial.size(), False
    while True:
        try:
            with _without_urllib3_logs():
                _attempt(address, partial, target, expected)
            return None
        except Setback as error:
            setback = error
        except responses.REQUEST_ERRORS as error:
            setback = responses.from_error(error)
        except Flaw as flaw:
            partial.discard()
            return f"the file was refused because {flaw}"

        reached = reached or not setback.unreachable
        failures = 1 if partial.size() >= furthest + HEADWAY_BYTES else failures + 1
        furthest = max(furthest, partial.size())
        if not (setback.retry and reached):
            return setback.cause
        if failures >= ATTEMPTS:
            return f"{setback.cause} ({ATTEMPTS} attempts)"
        wait = min(max(setback.wait, BACKOFF_SECONDS * 2 ** (failures - 1)), LONGEST_WAIT_SECONDS)
        print(f"{target.name}: {setback.cause}; trying again in {wait:.0f} s", file=sys.stderr)
        time.sleep(wait)


def _attempt(address: str, partial: Partial, target: Path, expected: Expected) -> None:
    earlier = partial.resume()
    headers = {"Accept-Encoding": "identity"}
    if earlier:
        headers |= {"Range": f"bytes={partial.size()}-", "If-Range": str(earlier.validator)}
    timeout = (CONNECT_SECONDS, STALL_SECONDS)
    with requests.get(address, headers=headers, stream=True, timeout=timeout) as response:
        version = _accept(response, partial, earlier)
        _receive(response, partial, version, expected)

    whole = version.length is not None or response.raw.chunked
    try:
        if version.gzipped and _undo_gzip(partial, expected.name):
            whole = True
        checksums.verify(partial.path, expected, whole=whole)
    except Flaw as flaw:
        if whole and response.status_code == 200:
            raise
        partial.discard()  # an unnoticed drop or damaged earlier bytes may be to blame
        raise Setback(f"the file was refused because {flaw}") from None
    with partial.path.open("ab") as file:
        os.fsync(file.fileno())
    partial.path.replace(target)
    partial.discard()


def _accept(response: requests.Response, partial: Partial, earlier: Version | None) -> Version:
    """Make `partial` ready for the body of the response, which starts or continues the file."""
    if response.status_code not in (200, 206, 416):
        raise responses.from_status(response)
    start, length = responses.span(response)
    version = Version(responses.validator(response), length, responses.is_gzipped(response))
    # Some servers ignore If-Range, so the version is compared here as well.
    continues = (
        earlier is not None
        and start == partial.size()
        and version == Version(earlier.validator, earlier.length or length, earlier.gzipped)
    )
    if not continues:
        partial.discard()
        if start != 0:
            raise Setback("the server did not send the part of the file that was asked for")
    partial.label(version)
    return version


def _receive(
    response: requests.Response, partial: Partial, version: Version, expected: Expected
) -> None:
    done = partial.size()
    total = version.length or (None if version.gzipped else expected.size)
    is_wrong_size = not version.gzipped and expected.size not in (None, total)
    checksums.check_limit(total or 0, "it has")
    with partial.path.open("ab") as file, progress(expected.name, total) as report:
        # read1 hands over what has arrived, where iter_content loses it to a stall.
        while block := response.raw.read1(2**20, decode_content=False):
            done += len(block)
            checksums.check_limit(done, "it has")
            file.write(block)
            file.flush()
            report(done, f"{done / 1e6:,.1f} MB")
            if is_wrong_size and done > _ERROR_PAGE_BYTES:
                raise Flaw(f"it has {total:,} bytes instead of {expected.size:,}")
            if total is not None and done > max(total, _ERROR_PAGE_BYTES):
                raise Flaw(f"it has more than the expected {total:,} bytes")
    if version.length is not None and done < version.length:
        raise Setback("the connection dropped")


def _undo_gzip(partial: Partial, name: str) -> bool:
    """Unpack a gzip Content-Encoding, unless the label is false or describes a .gz file itself."""
    if not checksums.head(partial.path).startswith(checksums.GZIP_MAGIC):
        return False
    is_packed_twice = next(checksums.gunzip(partial.path), b"").startswith(checksums.GZIP_MAGIC)
    if name.lower().endswith(checksums.GZIP_SUFFIXES) and not is_packed_twice:
        return False
    with files.atomic(partial.path) as scratch:
        with scratch.open("wb") as file:
            file.writelines(checksums.gunzip(partial.path))
        partial.discard()
    return True


@contextmanager
def _without_urllib3_logs() -> Iterator[None]:
    """These loggers write out each request's path and query."""
    loggers = [logging.getLogger(f"urllib3.{name}") for name in ("connection", "connectionpool")]

    def drop(record: logging.LogRecord) -> bool:
        return False

    for logger in loggers:
        logger.addFilter(drop)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(drop)
