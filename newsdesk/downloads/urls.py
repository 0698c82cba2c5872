"""A source's URL: filling in its variables, and keeping its secrets out of sight."""

import os
import re
from urllib.parse import quote, unquote, urlsplit

from newsdesk.errors import NewsdeskError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# urlsplit rejects or misreads a mistyped URL, whose password must be hidden all the same.
_PARTS = re.compile(
    r"""(?P<scheme>[^/?#@]*:/+)?
        (?:(?P<userinfo>[^/?#]* | [^/?#:\[]*:(?!\d+[/?]).*)@)?
        (?P<place>[^?#]*)
        (?:\?(?P<query>[^#]*))?""",
    re.VERBOSE | re.DOTALL,
)
_SECRET_NAME = re.compile(
    r"(token|secret|password|passwd|pwd|signature|credentials?|authorization|auth|jwt|hmac"
    r"|key|key[-_]?id|(^|[-_])(sig|pass))$",
    re.IGNORECASE,
)
_DATA_SUFFIXES = re.compile(r"(\.(csv|tsv|txt|jsonl?|parquet|xlsx?|bin|vec|zip|gz|bz2|xz))*$")


def has_secret(url: str) -> bool:
    """Whether a password, token, key or signature is written out rather than a ${VARIABLE}."""
    parts = _parts(url)
    user, _, password = parts["userinfo"].partition(":")
    pairs = (item.partition("=") for item in re.split("[&;]", parts["query"]))
    values = [value for name, _, value in pairs if _SECRET_NAME.search(unquote(name))]
    return any(value and not _VARIABLE.search(value) for value in [password or user, *values])


def redact(url: str) -> str:
    """The URL without its user, password, query values and fragment."""
    parts = _parts(url)
    items = [item.partition("=") for item in parts["query"].split("&") if item]
    query = "&".join(f"{name}=***" if value.strip("=") else "***" for name, _, value in items)
    return parts["scheme"] + parts["place"] + (f"?{query}" if query else "")


def expand(url: str) -> str:
    """The address to request. It may hold secrets, so messages use `redact(url)` instead."""
    if unset := [name for name in _VARIABLE.findall(url) if not os.environ.get(name)]:
        raise NewsdeskError(
            f"{redact(url)} needs a variable that is not set. "
            f"Set {' and '.join(dict.fromkeys(unset))} in the environment."
        )
    address = _VARIABLE.sub(_escaped_value, url.strip())
    if not _is_http(address):
        raise NewsdeskError(
            f"{redact(url)} is not a valid http:// or https:// URL. Check its host and port."
        )
    return address


def file_name(url: str) -> str:
    """The URL's last segment as a plain file name, with each variable's name for its value."""
    segment = _last_segment(url)
    name = _VARIABLE.sub(r"\1", segment)
    if segment.endswith("}") and (suffixes := _DATA_SUFFIXES.search(_last_segment(expand(url)))):
        name += suffixes[0]  # they tell the format
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", name)
    return name.encode(errors="replace")[-200:].decode(errors="ignore").strip(". ") or "download"


def _parts(url: str) -> dict[str, str]:
    match = _PARTS.match(url.strip())
    assert match, "every part is optional"
    return match.groupdict("")


def _last_segment(url: str) -> str:
    return re.split(r"[/\\]", unquote(_parts(url)["place"].rstrip("/")))[-1]


def _escaped_value(variable: re.Match[str]) -> str:
    """A password or a query value may hold characters that mean something else in a URL."""
    value = os.environ[variable[1]]
    before, after = variable.string[: variable.start()], variable.string[variable.end() :]
    if re.fullmatch(r"[^/]*//[^/?#]*", before) and re.match(r"[^/?#]*@", after):
        return quote(os.fsencode(value), safe="")
    if re.search(r"\?.*=[^&]*$", before):
        return quote(os.fsencode(value), safe="%")  # a signature is often handed out escaped
    return value


def _is_http(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
