import json

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.tables.reader import read_table
from tests.tables.forms import CASES, CLEAN, ROWS, parquet, read, records

POST = {"post": {"body": "hi", "by": {"age": 7}}, "tags": [{"name": "a"}, {"name": "b"}]}


def task(text, *answers, **more):
    """A task of Label Studio, with an annotation for each mapping of questions to values."""
    results = [
        [{"from_name": key, "value": value} for key, value in each.items()] for each in answers
    ]
    return {
        "id": 1,
        "data": {"text": text},
        "annotations": [{"result": each, **more} for each in results],
    }


def chose(*choices):
    return {"topic": {"choices": choices}}


@pytest.mark.parametrize(
    "content",
    [json.dumps([POST, POST]), parquet({key: [value] * 2 for key, value in POST.items()})],
    ids=["json", "parquet"],
)
def test_nested_objects_give_dotted_names_unless_they_are_wanted_whole(tmp_path, content):
    assert read(tmp_path, content, wanted=()) == {
        "post.body": ["hi"] * 2,
        "post.by.age": ["7"] * 2,
        "tags": ['[{"name": "a"}, {"name": "b"}]'] * 2,
    }
    assert read(tmp_path, content, wanted=("post.by",))["post.by"] == ['{"age": 7}'] * 2


def test_a_number_in_a_dotted_name_leads_into_a_list(tmp_path):
    content = json.dumps([POST, POST | {"tags": []}])
    assert read(tmp_path, content, wanted=("tags.1.name",))["tags.1.name"] == ["b", ""]


@pytest.mark.parametrize(
    "document", [ROWS, {"version": 2, "rows": records()}, {"rows": ROWS}], ids=range(3)
)
@pytest.mark.parametrize("indent", [None, 2])
def test_rows_may_be_lists_and_may_stand_under_a_key(tmp_path, document, indent):
    assert read(tmp_path, json.dumps(document, indent=indent), "a.json") == CLEAN


def test_a_list_of_another_length_is_refused_with_its_row(tmp_path):
    with pytest.raises(NewsdeskError, match="row 7: this row has 3 cells"):
        read(tmp_path, json.dumps([*ROWS, ["a", "b", "c"]]), "a.json")


def test_label_studios_export_gives_its_data_and_its_label():
    table = read_table(CASES / "nested_export.json")
    assert list(table.columns) == ["id", "text", "label"]
    assert table["label"] == ['["billing"]', '["bugs"]', '["shipping"]'] * 20


def test_the_ground_truth_counts_then_the_commonest_answer_then_the_latest(
    tmp_path,
):
    settled = task("c", chose("x"), chose("y"), chose("y"))
    settled["annotations"][0]["ground_truth"] = True
    tasks = [
        task("a", chose("x"), chose("x"), chose("y")),
        task("b", chose("x"), chose("y")),
        settled,
        task("d", chose("x"), was_cancelled=True),
        task("e"),
    ]
    assert read(tmp_path, json.dumps(tasks))["label"] == ['["x"]', '["y"]', '["x"]', "", ""]


def test_each_of_several_questions_is_a_column_and_spans_are_left_out(tmp_path):
    answers = chose("x", "y") | {"stars": {"rating": 4}, "names": {"start": 0, "choices": ["z"]}}
    assert read(tmp_path, json.dumps([task("a", answers)]), wanted=()) == {
        "id": ["1"],
        "text": ["a"],
        "stars": ["4"],
        "topic": ['["x", "y"]'],
    }


def test_an_object_whose_keys_are_data_stays_one_column(tmp_path):
    rows = [{"text": "a", "counts": {f"word{at}": 1}} for at in range(300)]
    assert list(read(tmp_path, json.dumps(rows))) == ["text", "counts"]
