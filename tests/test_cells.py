import csv
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.cells import Table, concatenate
from newsdesk.errors import NewsdeskError
from newsdesk.tables.clean import read_csv, write_csv

TICKETS = Table({"id": ["1", "2"], "body": ["a", "b"], "Équipe": ["x", "y"]}, "tickets.csv")
CELLS = st.text(st.sampled_from('a ,"\r\n\0\t\ufeffé😀'), max_size=5)


@pytest.mark.parametrize("wanted", ["Équipe", " ÉQUIPE ", "E\u0301quipe", "Éｑｕｉｐｅ"])
def test_a_column_is_found_whatever_its_case_spaces_and_unicode_form(wanted):
    assert TICKETS.find(wanted) == "Équipe"
    assert TICKETS[wanted] == ["x", "y"]


def test_a_missing_column_names_the_others_the_likely_spelling_and_the_setting():
    with pytest.raises(NewsdeskError) as error:
        TICKETS.find("bdy", "corpus.text")
    assert str(error.value) == (
        'tickets.csv has no column "bdy". Did you mean body? Its columns are: id, body, Équipe. '
        "Set corpus.text to one of them."
    )


def test_columns_that_differ_only_in_case_are_found_only_by_their_exact_names():
    table = Table({"text": ["a"], "Text": ["b"]})
    assert table["Text"] == ["b"]
    with pytest.raises(NewsdeskError, match='several columns like "TEXT": text, Text'):
        table.find("TEXT")


def test_take_keeps_the_given_order_and_the_name():
    taken = TICKETS.take(iter([1, 0, 1]))
    assert (taken["body"], len(taken), taken.name) == (["b", "a", "b"], 3, "tickets.csv")


def test_concatenate_matches_columns_by_name_and_leaves_missing_ones_empty():
    other = Table({"BODY ": ["c"], "extra": ["e"], "id": ["3"]})
    assert concatenate([TICKETS, other]).columns == {
        "id": ["1", "2", "3"],
        "body": ["a", "b", "c"],
        "Équipe": ["x", "y", ""],
        "extra": ["", "", "e"],
    }
    assert len(TICKETS) == 2
    assert len(concatenate([])) == 0


@given(names=st.lists(CELLS, min_size=1, max_size=3, unique=True), data=st.data())
def test_any_table_comes_back_from_its_file_and_is_standard_csv(tmp_path_factory, names, data):
    rows = data.draw(st.lists(st.lists(CELLS, min_size=len(names), max_size=len(names))))
    table = Table({name: [row[at] for row in rows] for at, name in enumerate(names)}, "t.csv")
    path = tmp_path_factory.getbasetemp() / "t.csv"
    write_csv(table, path)
    assert read_csv(path) == table
    with path.open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [names, *rows]


def test_the_clean_form_quotes_only_where_needed_and_ends_lines_in_lf(tmp_path):
    write_csv(Table({"text": ['a "b"', "é"], "n": ["1,5", ""]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == 'text,n\n"a ""b""","1,5"\né,\n'.encode()


def test_a_megabyte_long_cell_comes_back_and_only_the_named_columns_are_kept(tmp_path):
    write_csv(Table({"id": ["1"], "text": ["word\n" * 200_000]}), tmp_path / "t.csv")
    assert read_csv(tmp_path / "t.csv", only=["TEXT"]).columns == {"text": ["word\n" * 200_000]}


@pytest.mark.parametrize("content", [b"a,b\n1\n", b'a,b\n"1,2\n', b"a,b\n\xff,2\n"])
def test_an_edited_clean_file_is_refused(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(NewsdeskError, match="not as newsdesk wrote it"):
        read_csv(tmp_path / "t.csv")


def test_reading_text_imports_no_heavy_library(tmp_path):
    (tmp_path / "t.csv").write_text("text,label\nhello,a\n")
    script = (
        "import sys, pathlib; from newsdesk.tables.reader import read_table;"
        "read_table(pathlib.Path(sys.argv[1]));"
        "print({'numpy', 'pandas', 'pyarrow', 'python_calamine'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "t.csv"], text=True)
    assert output == "set()\n"
