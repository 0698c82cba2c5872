import bz2
import gzip
import lzma
import os
import threading
import zipfile

import pytest

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.tables.reader import read_table, stream_table
from tests.tables import forms
from tests.tables.forms import CLEAN, WANTED, delimited, read, zipped

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"folder/data": content}),
}
WRITERS = {
    "csv": lambda: delimited().encode(),
    "tsv": lambda: delimited(separator="\t").encode("utf-16"),
    "jsonl": lambda: forms.json_lines().encode(),
    "xlsx": forms.xlsx,
    "parquet": forms.parquet,
}


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_is_read_inside_each_compression(tmp_path, suffix, packer):
    assert read(tmp_path, PACKERS[packer](WRITERS[suffix]()), f"data.{suffix}.{packer}") == CLEAN


def test_the_only_data_file_in_a_zip_is_chosen_and_nothing_is_unpacked(tmp_path):
    members = {
        "__MACOSX/._a.csv": "x",
        ".DS_Store": "x",
        "README.txt": "x",
        "../a.csv": delimited(),
    }
    (tmp_path / "inner").mkdir()
    assert read(tmp_path / "inner", zipped(members), "data.zip") == CLEAN
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["data.zip", "inner"]


def test_of_several_files_in_a_zip_one_must_be_named_exactly(tmp_path):
    content = zipped({"old/a.csv": "x,y\n", "a.csv": delimited()})
    assert read(tmp_path, content, member="a.csv") == CLEAN
    for member in (None, "b.csv"):
        with pytest.raises(NewsdeskError, match=r"are: old/a\.csv, a\.csv\. Set corpus\.member"):
            read(tmp_path, content, member=member)


@pytest.mark.parametrize("packer", PACKERS)
def test_a_truncated_archive_is_refused(tmp_path, packer):
    with pytest.raises(NewsdeskError, match="damaged or cut short"):
        read(tmp_path, PACKERS[packer](delimited().encode())[:-10])


@pytest.mark.parametrize("write", [forms.xlsx, forms.xls, forms.parquet])
def test_a_truncated_binary_table_is_refused(tmp_path, write):
    with pytest.raises(NewsdeskError, match="damaged"):
        read(tmp_path, write()[:400])


def test_a_wrong_checksum_is_refused_before_any_row_is_given(tmp_path):
    content = zipped({"a.csv": "text,label\n" + "a,x\n" * 600_000 + "last,x\n"}, zipfile.ZIP_STORED)
    (tmp_path / "a.zip").write_bytes(content.replace(b"last", b"lost"))
    with pytest.raises(NewsdeskError, match="CRC"):
        next(stream_table(tmp_path / "a.zip"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n \r\n", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"\n<!DOCTYPE html>\n<title>404</title>", "is an HTML page"),
        (gzip.compress(b"<html><body>", mtime=0), "is an HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Run git lfs pull"),
        (b"%PDF-1.7\n", "is a PDF document"),
        (b"a.csv".ljust(257, b"\0") + b"ustar\x0000", "is a tar archive"),
        (zipped({}), "holds no table"),
        (zipped({"a": zipped({"b": zipped({"c": zipped({"d": "x"})})})}), "archives within"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_named_for_what_it_is(tmp_path, content, message):
    with pytest.raises(NewsdeskError, match=message):
        read(tmp_path, content)


def test_a_folder_and_a_misspelt_name_are_refused(tmp_path):
    (tmp_path / "tickets.csv").touch()
    with pytest.raises(NewsdeskError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(NewsdeskError, match=r"does not exist\. Did you mean tickets\.csv"):
        read_table(tmp_path / "ticket.csv")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[delimited().encode()], daemon=True).start()
    assert read_table(pipe, WANTED).columns == CLEAN


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        *PACKERS.values(),
        lambda content: forms.xlsx(data=[WANTED, *[("a", "x")] * 2000]),
        lambda content: forms.parquet({"text": [content.decode()]}),
    ],
    ids=["plain", *PACKERS, "xlsx", "parquet"],
)
def test_unpacking_past_the_limit_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "TABLE_BYTES", 100_000)
    with pytest.raises(NewsdeskError, match="limit of 100,000 bytes"):
        read(tmp_path, pack(b"text,label\n" + b"a,x\n" * 30_000))


@pytest.mark.parametrize("write", [delimited, forms.json_lines, forms.xls])
def test_a_cell_may_be_as_long_as_the_limit_and_no_longer(tmp_path, monkeypatch, write):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 500)
    assert read(tmp_path, write([WANTED, ["a" * 500, "x"]]))["text"] == ["a" * 500]
    with pytest.raises(NewsdeskError, match="limit of 500 characters"):
        read(tmp_path, write([WANTED, ["a" * 501, "x"]]))


def test_a_line_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 500)
    with pytest.raises(NewsdeskError, match="line 2: this line is longer than the limit"):
        read(tmp_path, "text,label\n" + "a," * 2**21)


@pytest.mark.parametrize("write", [delimited, forms.json_lines, forms.xls])
def test_too_many_columns_are_refused(tmp_path, monkeypatch, write):
    monkeypatch.setattr(limits, "COLUMNS", 2)
    with pytest.raises(NewsdeskError, match="limit of 2 columns"):
        read(tmp_path, write([[*WANTED, "id"], ["a", "x", "1"]]))
