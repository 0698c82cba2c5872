"""The table reader and the number parser."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from contextlib import suppress
from functools import cache

import numpy as np

from newsdesk.cells import concatenate
from newsdesk.errors import NewsdeskError
from newsdesk.numerals import decimal_mark, parse_numbers
from newsdesk.tables.clean import read_csv, write_csv
from newsdesk.tables.layout import Layout
from newsdesk.tables.reader import stream_lines, stream_table
from tests.fuzz.driver import mutate, never_refused
from tests.tables import forms

NUMBERS = ["1,234", "1.234,5", "−3.5e2", "($1,200.50)", "12 %", "NA", "007", "１２円", "inf", ""]
WANTED = [(), ("text", "label"), ("text",), ("2", "1"), ("1",)]
STATED = {
    "columns": [("text",), ("text", "label"), ("a", "a"), ("", "")],
    "header": [True, False],
    "separator": [",", "\t", " ", ";"],
    "quoting": [True, False],
    "encoding": ["utf-8", "cp932", "utf-16", "latin-1"],
    "member": ["data", "data.csv", "train"],
}
PACKERS = [
    lambda content: gzip.compress(content, mtime=0),
    bz2.compress,
    lambda content: lzma.compress(content, preset=0),
    lambda content: forms.zipped({"data.csv": content}),
]


@cache
def samples():
    texts = [
        *(forms.delimited(separator=separator) for separator in ",;\t"),
        "sep=;\r\nTitle;\r\n;\r\n" + forms.delimited(separator=";", end="\r\n"),
        forms.delimited([["text", "label"], *zip(NUMBERS, reversed(NUMBERS), strict=True)]),
        'ham\t"opens\nspam\tcloses"\nham\tplain\n',
        "text\none\n\ntwo, three\n",
        "__label__a one\n__label__b two\n",
        "__label__a,one\n__label__a __label__b,two\n",
        forms.delimited(quotechar="'") + r'"say \"no\"",a',
        forms.delimited([*forms.ROWS[1:4], forms.ROWS[0], *forms.ROWS[4:]], "@"),
        json.dumps({"train": forms.ROWS, "test": [{"a": {"text": "b"}}]}),
        json.dumps(json.loads((forms.CASES / "nested_export.json").read_text())[:2]),
        forms.json_lines(),
        json.dumps([{"text": [1.5, {"a": None}], "label": True}, {"Text": "b"}], indent=1),
    ]
    binary = [forms.xlsx(), forms.ods(), forms.xls(), forms.parquet(compression="none")]
    binary.append(forms.zipped({"a/1.txt": "one", "a/2.txt": "two", "b/1.txt": "three"}))
    return [text.encode() for text in texts] * 2 + [texts[0].encode("utf-16"), *binary]


def make_file(content, rng):
    if content.startswith(b"PK"):  # change a part of the workbook, under a right checksum
        with zipfile.ZipFile(io.BytesIO(content)) as book:
            parts = {name: book.read(name) for name in book.namelist() if "docProps" not in name}
        name = rng.choice(list(parts))
        content = forms.zipped(parts | {name: mutate(parts[name], rng)})
    else:
        content = mutate(content, rng)
    if rng.random() < 0.15:
        content = mutate(rng.choice(PACKERS)(content), rng)
    return content


def check_table(path, wanted, layout, keep_empty):
    blocks = list(stream_table(path, wanted, layout, keep_empty=keep_empty))
    assert len({tuple(block.columns) for block in blocks}) == 1
    table = concatenate(blocks)
    for cells in table.columns.values():
        assert len(cells) == len(table)
        assert all(type(cell) is str for cell in cells)
        check_numbers(cells, None)
    with never_refused():
        write_csv(table, path)
        assert read_csv(path).columns == table.columns


def check_numbers(cells, mark):
    with suppress(NewsdeskError):
        assert decimal_mark(cells, "x", mark) in (".", ",", None)
    with suppress(NewsdeskError):
        values = parse_numbers(cells, "x", mark)
        assert values.shape == (len(cells),)
        assert not np.isinf(values).any()


def case(rng, folder):
    path = folder / ("data" + rng.choice([".csv", ".csv", ".tsv", ".txt", ".txt", ".json"]))
    path.write_bytes(make_file(rng.choice(samples()), rng))
    layout = Layout(**{k: rng.choice(v) for k, v in STATED.items() if rng.random() < 0.1})
    cells = [mutate(n.encode(), rng).decode(errors="ignore") for n in rng.sample(NUMBERS, 2)]
    check_numbers(cells, rng.choice([None, ".", ","]))
    if rng.random() < 0.1:
        list(stream_lines(path, "text", layout) or ())
    check_table(path, rng.choice(WANTED), layout, rng.random() < 0.5)
