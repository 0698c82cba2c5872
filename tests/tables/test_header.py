from collections import Counter

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.tables.reader import read_table
from tests.tables.forms import CASES, CLEAN, ROWS, WANTED, delimited, read, xlsx

NUMBERED = {"1": CLEAN["text"], "2": CLEAN["label"]}


def test_columns_asked_for_by_number_mean_that_there_is_no_header(tmp_path):
    assert read(tmp_path, delimited(ROWS[1:]), wanted=("1", "2")) == NUMBERED


def test_a_first_row_whose_label_comes_again_is_data(tmp_path):
    assert read(tmp_path, "ham\ta\nham\tb\n", wanted=()) == {"1": ["ham", "ham"], "2": ["a", "b"]}


def test_a_first_row_of_measurements_is_data(tmp_path):
    assert read(tmp_path, "5.1,setosa\n7.0,other\n", wanted=())["1"] == ["5.1", "7.0"]


@pytest.mark.parametrize(
    "content",
    [
        delimited(),
        "width,height\n1.5,2\n2.5,3\n",
        "frase,idioma\nuno,es\ndos,es\none,en\ntwo,en\n",
        "0,1\nhello there,a\nbye,b\n",
    ],
)
def test_numbers_for_a_file_that_seems_to_have_a_header_are_questioned(tmp_path, content):
    with pytest.raises(NewsdeskError, match=r"may be a header.*corpus\.header"):
        read(tmp_path, content, wanted=("1", "2"))


def test_a_stated_header_is_skipped_or_kept_as_data(tmp_path):
    assert read(tmp_path, delimited(), wanted=("1", "2"), header=True) == NUMBERED
    assert read(tmp_path, delimited(), wanted=("1",), header=False)["1"] == ["text", *CLEAN["text"]]


def test_numbers_that_are_the_names_in_the_header_are_names(tmp_path):
    assert read(tmp_path, "1,2\nham,a\n", wanted=("2",)) == {"1": ["ham"], "2": ["a"]}
    assert read(tmp_path, "town,2020\nOslo,5\n", wanted=("2020",))["2020"] == ["5"]


def test_a_label_that_equals_the_wanted_number_does_not_make_its_row_a_header(tmp_path):
    with pytest.raises(NewsdeskError, match=r"corpus\.header"):
        read(tmp_path, "2,good film\n1,bad film\n", wanted=("2",))


def test_a_value_that_equals_the_wanted_name_does_not_make_its_row_a_header(tmp_path):
    with pytest.raises(NewsdeskError, match="Its first row is: body, kind"):
        read(tmp_path, "body,kind\na,image\nb,text\nc,image\n", wanted=("text",))


def test_one_found_name_is_enough_to_list_the_columns_for_the_other(tmp_path):
    assert list(read(tmp_path, "Title\n\ntext,team\na,b\n")) == ["text", "team"]


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        (ROWS[1:], None),
        (ROWS, None),
        ([row[::-1] for row in ROWS], None),
        ([["a", "b"], *ROWS[1:]], True),
    ],
    ids=["no header", "the same header", "the same names in another order", "another header"],
)
def test_stated_names_are_given_to_the_columns(tmp_path, rows, header):
    assert read(tmp_path, delimited(rows), columns=WANTED, header=header) == CLEAN


def test_too_many_stated_names_are_refused(tmp_path):
    with pytest.raises(NewsdeskError, match=r"line 1: .*has 3 columns.*corpus\.columns"):
        read(tmp_path, "a\tx\nb\ty\n", columns=("id", *WANTED))


@pytest.mark.parametrize("wanted", [WANTED, ("text",), ("text", "id"), ()])
def test_rows_above_a_header_that_was_sorted_with_them_are_data(wanted):
    table = read_table(CASES / "header_sorted_in.csv", wanted)
    assert sorted(map(int, table["id"])) == list(range(1, 61))
    assert list(Counter(table["label"]).values()) == [20, 20, 20]


@pytest.mark.parametrize("wanted", [WANTED, ("text",), ()])
@pytest.mark.parametrize("place", [1, 2, 30, 75, 90])
@pytest.mark.parametrize("write", [delimited, lambda rows: xlsx(data=rows)], ids=["csv", "xlsx"])
def test_a_header_is_found_wherever_sorting_has_put_it(tmp_path, write, place, wanted):
    rows = [[f"Ticket {at} is open", "abc"[at // 30]] for at in range(90)]
    columns = read(tmp_path, write([*rows[:place], WANTED, *rows[place:]]), wanted=wanted)
    assert list(map(list, zip(columns["text"], columns["label"], strict=True))) == rows


def test_a_lone_row_above_the_header_that_may_be_data_is_asked_about(tmp_path):
    rows = [["My card was declined", "cards"], *ROWS]
    with pytest.raises(NewsdeskError, match="header is on line 2, but line 1 looks like data"):
        read(tmp_path, delimited(rows))
    assert read(tmp_path, delimited([rows[0], [], *ROWS])) == CLEAN


def test_a_table_of_facts_above_the_header_is_not_data(tmp_path):
    facts = [["Exported by", "Ann"], ["Taken on", "Monday"], ["Source system", "desk"], []]
    assert read(tmp_path, delimited([*facts, *ROWS])) == CLEAN


@pytest.mark.parametrize("width", [1, 2])
def test_a_message_that_is_the_wanted_name_is_no_header(tmp_path, width):
    rows = [["body", "kind"], *[["call me later", "ham"]] * 5, ["Text", "ham"], ["ok then", "ham"]]
    with pytest.raises(NewsdeskError, match="Its first row is: body"):
        read(tmp_path, delimited([row[:width] for row in rows]), wanted=("text",))
