"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TextIO

from charset_normalizer import CharsetMatch, from_bytes

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.tables.archives import CHUNK_BYTES, Source
from newsdesk.tables.layout import BLOCK_CHARACTERS

# With more candidates, a file with few accents is often taken for the wrong one.
_CANDIDATES = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932"]
_MOST_CHAOS = 0.3  # Russian or Chinese read as cp1252 scores more
_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE, codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF8)
_SAMPLE_BYTES = 2**11  # small, so that a bad byte further on is an error and not evidence
_HEAD_CHARACTERS = 2**18
_NOT_TEXT = re.compile(r"(?:[^\0\n]{0,3}\0){4}")  # binary, or UTF-16 with no byte-order mark
_REMEDY = "Save it as UTF-8, or set corpus.encoding (such as cp1252, cp932 or utf-16-le)."


def longest_record() -> int:
    """Characters in one row: a cell at the limit, with room for its escapes and its neighbours."""
    return 8 * limits.TEXT_CHARACTERS


@dataclass(frozen=True)
class Text:
    """A source with a known encoding. Every kind of line end is read as LF."""

    source: Source
    encoding: str
    head: str = ""  # the start, for working out the format
    has_quotes: bool = True

    @property
    def name(self) -> str:
        return self.source.name

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with self.source.open() as file:
            try:
                yield io.TextIOWrapper(file, self.encoding)
            except UnicodeError:
                raise NewsdeskError(
                    f"{self.name}, line {self._undecodable_line()}: this is not {self.encoding} "
                    f"text. {_REMEDY}"
                ) from None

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

    def _undecodable_line(self) -> int:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        line = 1
        for chunk in self.source.chunks():
            for part in chunk.splitlines(keepends=True):
                try:
                    line += decoder.decode(part).count("\n")
                except UnicodeError:
                    return line
        return line


def as_text(source: Source, encoding: str | None) -> Text:
    """Go through the bytes once, so that damage or excess is refused before any row is used."""
    sample, has_quotes = bytearray(), False
    unfinished = b""
    for number, chunk in enumerate(source.chunks()):
        has_quotes = has_quotes or b'"' in chunk
        if number == 0 and chunk.startswith(_MARKS):
            sample += next(mark for mark in _MARKS if chunk.startswith(mark))
        if encoding is None and len(sample) < _SAMPLE_BYTES and not sample.startswith(_MARKS):
            unfinished = _add_to_sample(sample, unfinished + chunk)
    if not sample:
        _add_to_sample(sample, unfinished + b"\n")
    text = Text(source, _checked(encoding) if encoding else _detect(sample, source.name))
    head = ""
    for piece in text.pieces():
        if head := piece.lstrip("\n")[:_HEAD_CHARACTERS]:
            break
    if not head.strip():
        raise NewsdeskError(f"{source.name} is empty.")
    if _NOT_TEXT.match(head):
        raise NewsdeskError(f"{source.name} is not {text.encoding} text. {_REMEDY}")
    return replace(text, head=head, has_quotes=has_quotes)


def _add_to_sample(sample: bytearray, data: bytes) -> bytes:
    """Add the lines that are not ASCII, which alone show the encoding. Returns a cut last line."""
    if data.isascii():
        return data[-_SAMPLE_BYTES:].rpartition(b"\n")[2]
    *lines, unfinished = data.replace(b"\r", b"\n").split(b"\n")
    if len(unfinished) > CHUNK_BYTES:  # no candidate has a space or a comma inside a character
        end = max(unfinished.rfind(b" "), unfinished.rfind(b",")) + 1
        end = end or len(unfinished) * (len(unfinished) > longest_record())
        lines, unfinished = [*lines, unfinished[:end]], unfinished[end:]
    for line in lines:
        if len(sample) < _SAMPLE_BYTES and not line.isascii():
            sample += line + b"\n"
    return unfinished


def _detect(sample: bytearray, name: str) -> str:
    matches = from_bytes(
        sample, cp_isolation=_CANDIDATES, preemptive_behaviour=False, threshold=float("inf")
    )
    best = min(matches, key=_doubt, default=None)
    if best is None or _doubt(best) > _MOST_CHAOS:
        raise NewsdeskError(f"{name} is not text in an encoding that newsdesk can tell. {_REMEDY}")
    return codecs.lookup(best.encoding).name


def _doubt(match: CharsetMatch) -> float:
    if match.encoding == "utf_8":
        return -1  # emoji score badly, but other encodings almost never make valid UTF-8
    # A lone curly apostrophe and its next letter are a valid kanji, so a few prove nothing.
    return match.chaos + (0.1 - match.multi_byte_usage if match.encoding == "cp932" else 0)


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        raise NewsdeskError(
            f'corpus.encoding: "{encoding}" is not an encoding. Use one such as utf-8, cp1252, '
            "cp932 or utf-16."
        ) from None
    return encoding
