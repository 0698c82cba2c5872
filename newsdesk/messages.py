"""Wording that errors and notes share."""

from collections.abc import Sequence


def excerpt(text: str, length: int = 60) -> str:
    """The start of a cell or a line, on one line and safe to print."""
    start = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:length])
    return start + ("..." if len(text) > length else "")


def listing(names: Sequence[str], most: int = 30) -> str:
    """Names or cells for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(excerpt, names[:most])) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")
