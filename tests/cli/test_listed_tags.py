"""`predict` and `explain`, for a column of tags."""

import csv
import io
import json
from dataclasses import replace

import pytest

from newsdesk import TextClassifier
from newsdesk.model import export
from tests.tagged import tagged

BOTH, NONE = "the parcel crash", "hello there"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    model = TextClassifier().fit(*tagged(300, noise=0.1)).model_
    named = replace(model.task, targets=("Money", "Faults", "Post"))
    export.save(replace(model, task=named), path := tmp_path_factory.mktemp("tags") / "model")
    return path


@pytest.fixture
def answers(newsdesk, folder):
    def run(*arguments):
        output = newsdesk("predict", folder, *arguments, "--format=jsonl")
        return list(map(json.loads, output.splitlines()))

    return run


def test_each_row_gets_a_list_with_the_likeliest_tag_first(answers):
    both, none, unknown = answers(BOTH, NONE, "🙂")
    assert dict(zip(both["tags"], both["names"], strict=True)) == {
        "bugs": "Faults",
        "shipping": "Post",
    }
    assert both["confidences"][0] >= both["confidences"][1] > 0.5
    assert (none["tags"], none["confidences"], none["status"]) == ([], [], "ok")
    assert (unknown["tags"], unknown["status"]) == (None, "unknown")


@pytest.mark.parametrize(("top", "count"), [(1, 1), (2, 2), (9, 3)])
def test_top_gives_the_likeliest_whatever_their_thresholds(answers, top, count):
    [given], [ranked, none] = answers(BOTH), answers(BOTH, NONE, "--top", top)
    assert ranked["tags"] == [*given["tags"], "billing"][:count]
    assert len(none["tags"]) == count


def test_a_row_that_loses_all_its_tags_is_unsure(answers):
    [given] = answers(BOTH)
    [fewer] = answers(BOTH, "--min-confidence", sum(given["confidences"]) / 2)
    assert (fewer["tags"], fewer["status"]) == (given["tags"][:1], "ok")
    assert [row["status"] for row in answers(BOTH, NONE, "--min-confidence=1")] == ["unsure", "ok"]


def test_csv_holds_the_lists_as_json_and_the_table_joins_them(newsdesk, folder, answers):
    [row] = csv.DictReader(io.StringIO(newsdesk("predict", folder, BOTH, "--format=csv")))
    [given] = answers(BOTH)
    assert [json.loads(row[key]) for key in ("tags", "confidences")] == [
        given["tags"],
        given["confidences"],
    ]
    assert ", ".join(given["names"]) in newsdesk("predict", folder, BOTH)


def test_explain_shows_the_probability_that_each_tag_must_pass(newsdesk, folder):
    names, *_, found, needed = map(str.split, newsdesk("explain", folder, BOTH).splitlines())
    pairs = zip(names, found[-3:], needed[-3:], strict=True)
    assert {name for name, has, needs in pairs if float(has) > float(needs)} == {"Faults", "Post"}
