"""fastText's lines: a text, and a word that starts with `__label__`."""

import re
from collections.abc import Iterator

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing
from newsdesk.tables.decoding import Text
from newsdesk.tables.layout import BLOCK_ROWS

_LABEL = re.compile(r"(?<![^ \t])__label__([^ \t\n]+)[ \t]?")


def recognizes(text: Text) -> bool:
    label = _LABEL.search(text.head.lstrip().partition("\n")[0])
    return label is not None and not re.search("[,;].", label[1])  # else a cell of a CSV file


def read(text: Text) -> Iterator[Table]:
    number = 0
    for lines in text.lines():
        for start in range(0, len(lines), BLOCK_ROWS):
            labels, texts = [], []
            for line in lines[start : start + BLOCK_ROWS]:
                number += 1
                parts = _LABEL.split(line)
                if len(parts) > 3:
                    raise NewsdeskError(
                        f"{text.name}, line {number}: this text has several labels "
                        f"({listing(parts[1::2])}), but a text can have only one. Keep one."
                    )
                if line.strip():
                    labels.append("".join(parts[1::2]))
                    texts.append("".join(parts[::2]).strip(" \t\n"))
            yield Table({"label": labels, "text": texts}, text.name)
