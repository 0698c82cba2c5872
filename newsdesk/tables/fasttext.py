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
    """Several labels make a JSON list."""
    has_commas = all(map(_BEFORE_COMMA.match, _labelled_lines(text)))
    split, number = _split_at_comma if has_commas else _split, 0
    for lines in text.lines():
        for start in range(0, len(lines), BLOCK_ROWS):
            cells, texts = [], []
            for line in lines[start : start + BLOCK_ROWS]:
                number += 1
                if not line.strip():
                    continue
                labels, words = split(line)
                if has_commas and not labels:
                    raise NewsdeskError(
                        f"{text.name}, line {number}: this line does not start with a label and a "
                        "comma, as the others do. Put each text on one line, after its label."
                    )
                cells.append(
                    json.dumps(labels, ensure_ascii=False) if labels[1:] else "".join(labels)
                )
                texts.append(words.strip(" \t\n"))
            yield Table({"label": cells, "text": texts}, text.name)


def _first_line(text: TextFile) -> str:
    return text.head.lstrip().partition("\n")[0]


def _labelled_lines(text: TextFile) -> list[str]:
    lines = [line for line in text.head.split("\n")[:-1] if "__label__" in line]
    return lines[:100] or [_first_line(text)]


def _split(line: str) -> tuple[list[str], str]:
    parts = _LABEL.split(line)
    return parts[1::2], "".join(parts[::2])


def _split_at_comma(line: str) -> tuple[list[str], str]:
    if not (found := _BEFORE_COMMA.match(line)):
        return [], line
    quoted = _QUOTED.fullmatch(found[2])
    return re.findall(r"__label__([^\s,;]+)", found[1]), quoted[1].replace(
        '""', '"'
    ) if quoted else found[2]
