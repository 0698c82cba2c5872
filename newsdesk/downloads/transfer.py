"""Bringing one file over HTTP. requests and urllib3 retry, redirect and decode; this resumes."""

import logging
import os
import re
import sys
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.client import responses
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry, exceptions

from newsdesk import files
from newsdesk.downloads.checksums import Expected, WrongFile, check_limit, verify
from newsdesk.progress import progress

TIMEOUTS = (5.0, 30.0)  # seconds to connect, and of silence
HEADWAY_BYTES = 2**20  # an attempt that gains this much restarts the count of retries
RETRY = Retry(
    total=4,
    backoff_factor=1,
    status_forcelist=(408, 425, 429, 500, 502, 503, 504),
    raise_on_status=False,
    retry_after_max=120,
)
# The text of these exceptions quotes the URL or a redirect's target. The first that fits is told.
_CAUSES = {
    requests.exceptions.SSLError: "no trusted TLS connection could be made",
    requests.exceptions.ProxyError: "the proxy cannot be reached or refused the request",
    requests.ConnectionError: "the server cannot be reached, or does not answer",
    requests.TooManyRedirects: "the server redirects in a loop",
    exceptions.DecodeError: "the server's Content-Encoding cannot be unpacked",
    ValueError: "the URL, a redirect or a header is not valid for HTTP",
    Exception: "the connection kept dropping",
}


def transfer(address: str, target: Path, expected: Expected) -> str | None:
    """Put the verified file at `target`, or return the cause of failure.

    The cause is returned so that no exception which quotes the address is chained to the user's.
    """
    logging.getLogger("urllib3").setLevel(logging.CRITICAL)  # it logs each path and query
    partial, note = target.with_name(".received"), target.with_name(".validator")
    try:
        _until_whole(address, partial, note, expected)
        partial.replace(target)
    except WrongFile as wrong:
        files.remove(partial)
        files.remove(note)
        return f"the file was refused because {wrong}"
    except requests.HTTPError as error:
        status = error.response.status_code
        return f"the server answered {status} {responses.get(status, '')}".strip()
    except (requests.RequestException, exceptions.HTTPError, ValueError) as error:
        return next(cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    files.remove(note)
    return None


def _until_whole(address: str, partial: Path, note: Path, expected: Expected) -> None:
    """urllib3 retries up to the headers. This retries a body that breaks off."""
    policy, drops, furthest = RETRY.new(connect=0, other=0), RETRY, 0  # no network: fail at once
    while True:
        with requests.Session() as session:
            session.adapters.update(
                dict.fromkeys(session.adapters, HTTPAdapter(max_retries=policy))
            )
            try:
                return _attempt(session, address, partial, note, expected)
            except (exceptions.ProtocolError, exceptions.TimeoutError, exceptions.SSLError):
                size = partial.stat().st_size if partial.exists() else 0
        drops = (RETRY if size >= furthest + HEADWAY_BYTES else drops).increment()
        policy, furthest = RETRY, max(furthest, size)
        print(f"{expected.name}: the download broke off; trying again", file=sys.stderr)
        drops.sleep()


def _attempt(
    session: requests.Session, address: str, partial: Path, note: Path, expected: Expected
) -> None:
    """Continue `partial` if the server still has the version that `note` names, or start again."""
    known = note.read_text() if note.exists() and partial.exists() else ""
    start = max(partial.stat().st_size - 1, 0) if known else 0  # an empty range would be refused
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers |= {"Range": f"bytes={start}-", "If-Range": known}
    with session.get(address, headers=headers, stream=True, timeout=TIMEOUTS) as response:
        rest = re.fullmatch(rf"bytes {start}-\d+/(\d+)", response.headers.get("Content-Range", ""))
        if response.status_code == 200:
            start, length = 0, response.raw.length_remaining
        elif rest and _validator(response) == known:  # some servers ignore If-Range
            length = int(rest[1])
        elif response.status_code in (206, 416):
            files.remove(note)
            raise exceptions.ProtocolError("another part than was asked for")
        else:
            raise requests.HTTPError(response=response)
        # On a .gz file, Content-Encoding describes the file itself.
        encoding = response.headers.get("Content-Encoding", "").lower()
        unpack = encoding in response.raw.CONTENT_DECODERS and not expected.is_gzip
        if not unpack and re.search(r"\b(br|zstd|compress)\b", encoding):
            raise exceptions.DecodeError(encoding)
        length = None if unpack else length
        check_limit(length or 0, "it has")
        with partial.open("ab") as file, progress(expected.name, length or expected.size) as report:
            done = file.truncate(start)
            files.write_text(note, "" if unpack else _validator(response))
            # read1 hands over what has arrived, where iter_content loses it to a stall.
            while block := response.raw.read1(2**20, decode_content=unpack):
                done += file.write(block)
                file.flush()
                check_limit(done, "it has")
                # A wrong file that is small is read to its end, to say what it is.
                if expected.size and done > 2**20 and (length or done) > expected.size:
                    raise WrongFile(f"it has more than the expected {expected.size:,} bytes")
                report(done, f"{done / 1e6:,.1f} MB")
            os.fsync(file.fileno())
    if length and done < length:
        raise exceptions.ProtocolError("the body ends early")
    try:
        verify(partial, expected, whole=length is not None or response.raw.chunked)
    except WrongFile:
        if not start:
            raise
        files.remove(note)
        raise exceptions.ProtocolError("the earlier bytes may be damaged") from None


def _validator(response: requests.Response) -> str:
    """A value for If-Range that is sure to change when the file does. Empty if there is none."""
    if tag := response.headers.get("ETag"):
        return "" if tag.startswith("W/") else tag
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        modified = response.headers["Last-Modified"]
        age = parsedate_to_datetime(response.headers["Date"]) - parsedate_to_datetime(modified)
        if age.total_seconds() >= 60:  # a newer file could change again under the same date
            return modified
    return ""
