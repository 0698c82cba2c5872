"""Reading what a server answered, and what requests raised, in words that hold no URL."""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from http.client import responses

import requests
from urllib3 import Retry, exceptions

# ValueError covers a malformed redirect, which requests passes on from urllib.
REQUEST_ERRORS = (requests.RequestException, exceptions.HTTPError, ValueError)
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)


@dataclass
class Setback(Exception):
    """Why an attempt failed, and whether another could do better."""

    cause: str
    retry: bool = True
    wait: float = 0  # seconds, as the server asked
    unreachable: bool = False


def from_error(error: Exception) -> Setback:
    """The text of these exceptions quotes the URL or a redirect's target, so none of it is used."""
    if isinstance(error, requests.exceptions.SSLError):
        return Setback("no trusted TLS connection could be made", unreachable=True)
    if isinstance(error, requests.exceptions.ProxyError):
        return Setback("the proxy cannot be reached or refused the request", unreachable=True)
    if error.args and isinstance(error.args[0], exceptions.MaxRetryError):
        return Setback("the server cannot be reached", unreachable=True)
    if isinstance(error, requests.Timeout | exceptions.TimeoutError):
        return Setback("the server stopped sending")
    if isinstance(error, requests.TooManyRedirects):
        return Setback("the server redirects in a loop", retry=False)
    if isinstance(error, ValueError):
        return Setback("the URL, a redirect or a header is not valid for HTTP", retry=False)
    return Setback("the connection dropped")


def from_status(response: requests.Response) -> Setback:
    status, wait = response.status_code, 0.0
    with suppress(exceptions.InvalidHeader, ValueError):
        wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    cause = f"the server answered {status} {responses.get(status, '')}".strip()
    return Setback(cause, retry=status in _PASSING_STATUSES, wait=wait)


def validator(response: requests.Response) -> str | None:
    """A value for If-Range that is sure to change when the file does, if there is one."""
    headers = response.headers
    if tag := headers.get("ETag"):
        return None if tag.startswith("W/") else tag
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        modified = headers["Last-Modified"]
        age = parsedate_to_datetime(headers["Date"]) - parsedate_to_datetime(modified)
        if age.total_seconds() >= 60:  # a newer file could change again under the same date
            return modified
    return None


def span(response: requests.Response) -> tuple[int | None, int | None]:
    """Where in the file the body starts, and the length of the file. None is for unknown."""
    if response.status_code == 200:
        return 0, response.raw.length_remaining
    header = response.headers.get("Content-Range", "")
    found = re.fullmatch(r"bytes (\d{1,20})-\d+/(\d{1,20})", header)
    return (int(found[1]), int(found[2])) if found else (None, None)


def is_gzipped(response: requests.Response) -> bool:
    """Whether the body is labelled as gzip, though no compression was asked for."""
    encoding = response.headers.get("Content-Encoding", "").lower()
    if other := re.search(r"\b(br|deflate|zstd|compress)\b", encoding):
        raise Setback(f"the server insists on Content-Encoding {other[0]}", retry=False)
    return "gzip" in encoding
