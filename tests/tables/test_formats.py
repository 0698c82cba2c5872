import datetime
import json

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.errors import NewsdeskError
from newsdesk.tables.reader import stream_table
from tests.tables import forms
from tests.tables.forms import CLEAN, ROWS, WANTED, read


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        ("xlsx", forms.xlsx),
        ("xls", forms.xls),
        ("ods", forms.ods),
        ("parquet", forms.parquet),
        ("jsonl", forms.json_lines),
        ("json", lambda: json.dumps(forms.records())),
        ("json", lambda: json.dumps(forms.records(), indent=2)),
    ],
)
def test_each_format_gives_the_clean_table_whatever_the_file_is_called(tmp_path, suffix, write):
    assert read(tmp_path, write(), f"data.{suffix}") == CLEAN
    assert read(tmp_path, write(), "misnamed.csv") == CLEAN


def test_excel_cells_are_as_typed(tmp_path):
    values = [1, 2.5, 12345678901, True, "007", datetime.datetime(2024, 3, 1), None]
    content = forms.xlsx(data=[WANTED, *[("a", value) for value in values]])
    assert read(tmp_path, content)["label"] == [
        "1",
        "2.5",
        "12345678901",
        "TRUE",
        "007",
        "2024-03-01",
        "",
    ]


def test_a_sheet_with_a_title_a_margin_and_gaps_equals_the_clean_one(tmp_path):
    table = [[None, None, *row] for row in [*ROWS[:3], [], *ROWS[3:]]]
    assert read(tmp_path, forms.xlsx(data=[[], ["Tickets"], [], *table])) == CLEAN


def test_the_sheet_with_the_wanted_columns_is_chosen(tmp_path):
    assert read(tmp_path, forms.xlsx(notes=[["About"]], empty=[], data=ROWS)) == CLEAN


def test_of_several_fitting_sheets_one_must_be_named(tmp_path):
    content = forms.xlsx(train=ROWS, test=ROWS[:2])
    for member in (None, "valid"):
        with pytest.raises(NewsdeskError, match=r"sheets are: train, test\. Set corpus\.member"):
            read(tmp_path, content, member=member)
    assert read(tmp_path, content, member="Test")["label"] == ["business"]


def test_parquet_values_are_as_typed(tmp_path):
    columns = {
        "whole": [1, None, 2**60 + 1],
        "real": [1.0, float("nan"), 0.1],
        "kind": pyarrow.array(["nan", None, "b"]).dictionary_encode(),
        "flag": [True, False, None],
        "tags": [["a"], [], None],
        "__index_level_0__": [4, 5, 6],
    }
    assert read(tmp_path, forms.parquet(columns)) == {
        "whole": ["1", "", "1152921504606846977"],
        "real": ["1", "", "0.1"],
        "kind": ["nan", "", "b"],
        "flag": ["true", "false", ""],
        "tags": ['["a"]', "[]", ""],
    }


def test_a_parquet_file_with_no_rows_keeps_its_columns(tmp_path):
    assert read(tmp_path, forms.parquet({"text": pyarrow.array([], "string")})) == {"text": []}


def test_json_values_are_as_typed(tmp_path):
    typed = ["1", "1.0", "1e3", "12345678901234567890", "true", '[1.50, {"a": null}]']
    content = "".join(f'{{"text": "a", "label": {value}}}\n' for value in [*typed, "null", "NaN"])
    assert read(tmp_path, content)["label"] == [*typed, "", ""]


def test_json_keys_may_be_missing_reordered_or_in_another_case(tmp_path):
    content = '{"text": "a"}\n\n{"label": "x", "Text": "b"}\n{}\n'
    assert read(tmp_path, content) == {"text": ["a", "b"], "label": ["", "x"]}


def test_a_key_that_first_comes_late_is_a_column_of_every_block(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"id": 1}\n' * 20_001 + '{"text": "late"}\n')
    blocks = list(stream_table(tmp_path / "t.jsonl"))
    assert [list(block.columns) for block in blocks] == [["id", "text"]] * 2
    assert blocks[1]["text"] == ["", "late"]


def test_an_array_on_one_long_line_is_read_in_blocks(tmp_path):
    texts = [f"{number} " * 100_000 for number in range(25)]
    (tmp_path / "t.json").write_text(json.dumps([{"text": text} for text in texts]))
    blocks = list(stream_table(tmp_path / "t.json"))
    assert len(blocks) > 1
    assert [text for block in blocks for text in block["text"]] == texts


def test_half_an_emoji_becomes_the_replacement_character(tmp_path):
    assert read(tmp_path, '{"text": "cut \\ud83d"}') == {"text": ["cut \ufffd"]}


@given(st.lists(st.text(), min_size=1, max_size=5), st.booleans())
def test_any_text_comes_back_from_json_lines(tmp_path_factory, texts, escaped):
    lines = [json.dumps({"text": text, "label": 1}, ensure_ascii=escaped) for text in texts]
    assert read(tmp_path_factory.getbasetemp(), "\n".join(lines))["text"] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b\n{"text": "c"}\n', "line 2: this is not valid JSON"),
        ('{"text": "a"}\n\n[1, 2]\n', r"line 3: \[1, 2\] is not a row"),
        ('// note\n{"text": "a"}\n', "line 1: // note is not a row"),
        ('[{"text": "a"},\n{"text": "b"}', "cut short"),
        ('{"text": "a", "text": "b"}', 'line 1: this object has 2 columns named "text"'),
        ('{"text": {"0": "a"}, "label": {"0": "x"}}', "one JSON object, not a list of rows"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
        ("[]", "is empty"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_broken_json_names_the_line_and_cause(tmp_path, content, message):
    with pytest.raises(NewsdeskError, match=message):
        read(tmp_path, content, "data.json")


def test_fasttext_lines_give_a_label_and_a_text(tmp_path):
    content = '__label__007 "Hi, you\n\n__label__b\tsecond\nthird __label__c\nno label\n'
    assert read(tmp_path, content, "train.txt") == {
        "label": ["007", "b", "c", ""],
        "text": ['"Hi, you', "second", "third", "no label"],
    }


def test_several_fasttext_labels_on_a_line_make_a_list(tmp_path):
    columns = read(tmp_path, "__label__a one\n__label__a two __label__é\n", "train.txt")
    assert columns == {"label": ["a", '["a", "é"]'], "text": ["one", "two"]}


@pytest.mark.parametrize("comma", [",", " , ", ";"])
def test_a_comma_may_follow_a_fasttext_label(tmp_path, comma):
    lines = ["__label__1~well, yes", '__label__2~"a ""b"", c"', "__label__1,__label__2~both"]
    assert read(tmp_path, "\n".join(lines).replace("~", comma), "train.txt") == {
        "label": ["1", "2", '["1", "2"]'],
        "text": ["well, yes", 'a "b", c', "both"],
    }


def test_a_text_that_runs_over_a_fasttext_line_is_refused(tmp_path):
    with pytest.raises(NewsdeskError, match="line 2: this line does not start with a label"):
        read(tmp_path, '__label__a,"one\ntwo"\n__label__b,three\n')
