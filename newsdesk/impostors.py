"""Recognizing what a failed download leaves under a data file's name."""

import re

_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html|head)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def impostor(head: bytes) -> str | None:
    """What a file that starts with these bytes is instead of data, or None if it may be data."""
    if head.startswith(b"version https://git-lfs.github.com/spec/"):
        return "a Git LFS pointer"
    if _HTML.match(head[:4096]):
        return "an HTML page"
    return None
