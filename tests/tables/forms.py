"""One small table, and writers for the formats that it may be saved in."""

import csv
import io
import json
import struct
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from newsdesk.tables.layout import Layout
from newsdesk.tables.reader import read_table

CASES = Path(__file__).parent / "cases"
WANTED = ("text", "label")
ROWS = [
    ["text", "label"],
    ["Café prices rise, again", "business"],
    ['She said "no" to the señor', "arts"],
    ["Two lines\nof text", "arts"],
    ["NA", "007"],
    ["null; None", "1"],
]
CLEAN = {name: cells for name, *cells in zip(*ROWS, strict=True)}


def read(folder, content, name="data.csv", wanted=WANTED, **layout):
    """The columns that the reader finds in a file with this content."""
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(folder / name, wanted, Layout(**layout)).columns


def delimited(rows=ROWS, separator=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def records(rows=ROWS):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def json_lines(rows=ROWS):
    return "".join(json.dumps(record) + "\n" for record in records(rows))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def parquet(columns=CLEAN, **options):
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file, **options)
    return file.getvalue()


def xlsx(**sheets):
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in (sheets or {"data": ROWS}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def ods(rows=ROWS):
    def cell(text):
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = f'<office:spreadsheet><table:table table:name="data">{body}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": content + "</office:spreadsheet>",
        }
    )


def xls(rows=ROWS):
    """An Excel 97 workbook: BIFF8 records in a compound file with one stream of 4,096 bytes."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def begin(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def book(offset):
        return begin(5) + record(0x85, struct.pack("<I2xBx4s", offset, 4, b"data")) + record(0x0A)

    def entry(name, kind, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, child, start, size)
        return struct.pack("<64sHBx3i36xiQ", *fields)

    labels = b"".join(
        record(0x204, struct.pack("<4HB", y, x, 0, len(text), 1) + text.encode("utf-16-le"))
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    )
    stream = book(len(book(0))) + begin(0x10) + labels + record(0x0A)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    tables = header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + folder.ljust(512, b"\0")
    return tables + stream.ljust(4096, b"\0")
