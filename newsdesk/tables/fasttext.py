"""fastText's lines: a text, and words that start with `__label__`."""

import json
import re
from collections.abc import Iterator, Sequence

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.tables.decoding import TextFile
from newsdesk.tables.header import are_numbers
from newsdesk.tables.layout import BLOCK_ROWS

_LABEL = re.compile(r"(?<![^ \t])__label__([^ \t\n]+)[ \t]?")
_BEFORE_COMMA = re.compile(r"\s*((?:__label__[^\s,;]++[ ,]*?)+) ?[,;] ?+(?!__label__)(.*)")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def recognizes(text: TextFile, wanted: Sequence[str] = ()) -> bool:
    first = _first_line(text)
    if _BEFORE_COMMA.match(first) and not are_numbers(wanted):
        return True
    label = _LABEL.search(first)
    return label is not None and not re.search("[,;].", label[1])  # else a cell of a CSV file


def read(text: TextFile) -> Iterator[Table]:
    has_commas = all(map(_BEFORE_COMMA.match, _labelled_lines(text)))
    number = 0
    for lines in text.lines():
        for start in range(0, len(lines), BLOCK_ROWS):
            labels, texts = [], []
            for line in lines[start : start + BLOCK_ROWS]:
                number += 1
                parts = _split_at_comma(line, text, number) if has_commas else _LABEL.split(line)
                if len(parts) == 3:
                    labels.append(parts[1])
                    texts.append((parts[0] + parts[2]).strip(" \t\n"))
                elif line.strip():  # several labels make a JSON list
                    labels.append(json.dumps(parts[1::2], ensure_ascii=False) if parts[1:] else "")
                    texts.append("".join(parts[::2]).strip(" \t\n"))
            yield Table({"label": labels, "text": texts}, text.name)


def _first_line(text: TextFile) -> str:
    return text.head.lstrip().partition("\n")[0]


def _labelled_lines(text: TextFile) -> list[str]:
    lines = [line for line in text.head.split("\n")[:-1] if "__label__" in line]
    return lines[:100] or [_first_line(text)]


def _split_at_comma(line: str, text: TextFile, number: int) -> list[str]:
    """Text and labels by turns, as `_LABEL.split` gives them."""
    if found := _BEFORE_COMMA.match(line):
        quoted = _QUOTED.fullmatch(found[2])
        labels = _LABEL.split(found[1].replace(",", " "))
        return [*labels[:-1], quoted[1].replace('""', '"') if quoted else found[2]]
    if line.strip():
        raise NewsdeskError(
            f"{text.name}, line {number}: this line does not start with a label and a comma, as "
            "the others do. Put each text on one line, after its label."
        )
    return [line]
