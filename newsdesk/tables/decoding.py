"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TextIO

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.tables.layout import BLOCK_CHARACTERS
from newsdesk.tables.raw import RawFile

EVIDENCE_BYTES = 2**21
_LONGEST_CHARACTER = 4  # bytes
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
# Given DOS, Mac and mainframe code pages too, chardet takes English with a £ or a ’ for one.
_LEGACY = (
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5hkscs", "euc-jp", "koi8-r", "iso8859-2"),
)
_HEAD_CHARACTERS = 2**18
_NOT_TEXT = re.compile(r"(?:[^\0\n]{0,3}\0){4}")  # binary, or UTF-16 with no byte-order mark


def longest_record() -> int:
    """Characters in one row: a cell at the limit, with room for its escapes and its neighbours."""
    return 8 * limits.TEXT_CHARACTERS


def detect_encoding(raw: RawFile) -> str:
    """A stated encoding is for files that are not Unicode, so saving one as UTF-8 is safe."""
    head, stated = raw.head(EVIDENCE_BYTES + _LONGEST_CHARACTER), raw.layout.encoding
    if stated:
        check_encoding(stated, raw.layout.spell("encoding"))
    if head[:EVIDENCE_BYTES].isascii():  # nothing to tell, and chardet takes 0.1 s to load
        return stated or "utf-8"
    import chardet

    found = chardet.detect(
        head,
        max_bytes=EVIDENCE_BYTES + _LONGEST_CHARACTER,
        include_encodings=_UNICODE if stated else _UNICODE + _LEGACY,
        no_match_encoding=None,
        compat_names=False,
    )
    return found["encoding"] or stated or "utf-8"


def check_encoding(encoding: str, setting: str) -> None:
    try:
        "".encode(encoding)
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        raise NewsdeskError(
            f'{setting}: "{encoding}" is not an encoding. Use one such as utf-8, cp1252 or cp932.'
        ) from None


def if_legacy(encoding: str | None) -> str | None:
    """The encoding, unless it is one of Unicode's, which a file shows by itself."""
    return None if not encoding or encoding.lower().startswith("utf") else encoding


@dataclass(frozen=True)
class TextFile:
    """A file with a known encoding. Every kind of line end is read as LF."""

    raw: RawFile
    encoding: str
    head: str = ""  # the start, for working out the format
    has_quotes: bool = True
    has_backslashes: bool = True

    @property
    def name(self) -> str:
        return self.raw.name

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with self.raw.open() as file:
            try:
                yield io.TextIOWrapper(file, self.encoding)
            except UnicodeError:
                raise self.misfit(self._undecodable_line()) from None

    def pieces(self) -> Iterator[str]:
        """The text in pieces of bounded size, without a byte-order mark."""
        with self.open() as file:
            yield file.read(BLOCK_CHARACTERS).lstrip("\ufeff")
            while piece := file.read(BLOCK_CHARACTERS):
                yield piece

    def lines(self) -> Iterator[list[str]]:
        """The lines, with their ends, in lists of bounded size."""
        unfinished, count = "", 0
        for piece in self.pieces():
            lines = io.StringIO(piece).readlines() or [""]
            lines[0] = unfinished + lines[0]
            if len(lines[0]) > longest_record():
                raise NewsdeskError(
                    f"{self.name}, line {count + 1}: this line is longer than the limit of "
                    f"{limits.TEXT_CHARACTERS:,} characters a cell. Shorten or split that text."
                )
            unfinished = "" if lines[-1].endswith("\n") else lines.pop()
            count += len(lines)
            yield lines
        if unfinished:
            yield [unfinished]

    def misfit(self, line: int) -> NewsdeskError:
        return NewsdeskError(
            f"{self.name}, line {line}: this is not {self.encoding} text. If the lines above are, "
            f"correct this one. Otherwise set {self.raw.layout.spell('encoding')} (such as cp1252, "
            "cp932 or utf-16-le), or save the file as UTF-8."
        )

    def _undecodable_line(self) -> int:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        line = 1
        for chunk in self.raw.chunks():
            for part in chunk.splitlines(keepends=True):
                try:
                    line += decoder.decode(part).count("\n")
                except UnicodeError:
                    return line
        return line


def as_text(raw: RawFile) -> TextFile:
    """Go through the bytes once, so that damage or excess is refused before any row is used."""
    marks = [(b'"' in chunk, b"\\" in chunk) for chunk in raw.chunks()]
    text = TextFile(raw, detect_encoding(raw))
    head = next(filter(None, (piece.lstrip("\n") for piece in text.pieces())), "")
    if not head.strip():
        raise NewsdeskError(f"{raw.name} is empty.")
    if _NOT_TEXT.match(head):
        raise text.misfit(1)
    quotes, backslashes = map(any, zip(*marks, strict=True))
    return replace(
        text, head=head[:_HEAD_CHARACTERS], has_quotes=quotes, has_backslashes=backslashes
    )
