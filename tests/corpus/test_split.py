from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from newsdesk.cells import Table
from newsdesk.corpus.split import split_corpus
from newsdesk.errors import NewsdeskError
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.params import read_params
from newsdesk.settings.splitting import Split
from newsdesk.tables.clean import write_csv
from tests.projects import ROOT

CORPUS = Corpus(("text",), source="", label=("label",), task="classification")
HALVES = Split(0.25, 0.25)


@pytest.fixture
def split_up(tmp_path):
    def run(labels, texts=None, test=None, split=HALVES, **settings):
        sources = {"train": tmp_path / "train.csv"}
        texts = texts or [f"text {at}" for at in range(len(labels))]
        write_csv(Table({"text": texts, "label": labels}), sources["train"])
        if test:
            sources["test"] = tmp_path / "test.csv"
            write_csv(
                Table({"Label": test, "TEXT": [f"held {at}" for at in range(len(test))]}),
                sources["test"],
            )
        return split_corpus(sources, replace(CORPUS, **settings), split)

    return run


def test_the_news_split_is_the_published_one(shared):
    params = read_params(ROOT / "params.yaml")
    split = split_corpus(
        {"all": shared / "downloads/news+aggregator.zip"}, params.corpus, params.split
    )
    assert {part: table["ID"][:3] for part, table in split.tables.items()} == {
        "train": ["231980", "194062", "57128"],
        "valid": ["139428", "234410", "230960"],
        "test": ["115331", "91483", "79525"],
    }
    assert [[Counter(table["CATEGORY"])[c] for c in "betm"] for table in split.tables.values()] == [
        [4501, 4235, 1220, 728],
        [563, 529, 153, 91],
        [563, 530, 152, 91],
    ]
    assert split.targets.task.classes == ("b", "t", "e", "m")

    by_story = split_corpus(
        {"all": shared / "downloads/news+aggregator.zip"},
        params.corpus,
        replace(params.split, group="story"),
    )
    assert not set(by_story.tables["train"]["STORY"]) & set(by_story.tables["test"]["STORY"])
    assert abs(len(by_story.tables["test"]) - 1336) < 15


def test_labels_stay_as_they_were_typed(split_up):
    labels = ["NA", "null", "None", "007", "7", "1"]
    assert set(split_up(labels * 4).targets.task.classes) == set(labels)


def test_numbered_classes_are_in_numeric_order(split_up):
    assert split_up(["10", "9", "-1"] * 4).targets.task.classes == ("-1", "9", "10")


def test_labels_that_differ_in_case_or_spaces_merge_and_say_so(split_up):
    split = split_up(["Spam"] * 4 + [" spam ", "SPAM"] + ["ham"] * 6)
    assert split.targets.task.classes == ("ham", "Spam")
    assert {label for table in split.tables.values() for label in table["label"]} == {
        "ham",
        "Spam",
    }
    assert 'Merged the labels "Spam", " spam ", "SPAM" into "Spam".' in split.notes


def test_rows_with_no_text_are_left_out_and_those_with_no_label_kept_apart(split_up):
    split = split_up(["a", "b"] * 4 + ["", "a", "b"], [*"12345678", "9", " ", ""])
    assert sum(map(len, split.tables.values())) == 8
    assert split.notes[0] == "train.csv: left out 2 rows with no text."
    assert split.notes[-1] == "Kept 1 row with no label as the pool."


@pytest.mark.parametrize("duplicates", ["together", "anywhere"])
def test_a_class_too_small_to_split_goes_to_train(split_up, duplicates):
    split = split_up(["a", "b"] * 20 + ["rare"] * 2, split=replace(HALVES, duplicates=duplicates))
    assert split.tables["train"]["label"].count("rare") == 2
    assert "Too few rows or groups to split, so all in train: rare." in split.notes


def test_identical_texts_stay_on_one_side(split_up):
    tables = split_up(["a", "b"] * 60, [f"text {at % 40}" for at in range(120)]).tables
    assert sum(len(set(table["text"])) for table in tables.values()) == 40
    assert len(tables["test"]) == 30


def test_yes_is_the_tick_or_else_the_rarer_answer(split_up):
    assert split_up(["x", "x", ""] * 4, task="multilabel").targets.task.answers == (("no", "x"),)
    assert split_up(["valid", "valid", "spam"] * 4, task="multilabel").targets.task.answers == (
        ("valid", "spam"),
    )
    assert split_up(["1", "1", "0"] * 4, task="multilabel").targets.task.answers == (("0", "1"),)


def test_a_ready_made_test_file_is_kept_and_may_hold_a_new_class(split_up):
    split = split_up(["b", "c"] * 8, test=["a", "b", "c"])
    assert split.tables["test"]["text"] == ["held 0", "held 1", "held 2"]
    assert (split.targets.task.classes, split.targets.task.unseen) == (("b", "c"), ("a",))
    assert split.targets.parts["test"].targets.ravel().tolist() == [2, 0, 1]
    assert [len(table) for table in split.tables.values()] == [12, 4, 3]


def test_regression_statistics_leave_out_the_test_rows(split_up):
    split = split_up([f"{at},5" for at in range(20)] + ["NA"], task="regression")
    cells = split.tables["train"]["label"] + split.tables["valid"]["label"]
    trained = [float(cell.replace(",", ".")) for cell in cells]
    assert split.targets.task.prior == pytest.approx((sum(trained) / 15,))


@pytest.mark.parametrize(
    ("labels", "settings", "message"),
    [
        (["a", "A "] * 5, {}, "needs two classes"),
        ([str(at) for at in range(50)], {}, "looks like an ID"),
        (["a", "b", "c"] * 3, {"task": "multilabel"}, "needs two"),
        (["1", "2", "high"], {"task": "regression"}, '"high" in row 3'),
        (["a", "b"], {"keep": {"label": ("z",)}}, "matches corpus.keep"),
        (["a", "b"], {"numeric": ("price",)}, "Set corpus.numeric to one of them"),
    ],
)
def test_unusable_labels_are_refused_with_the_cause(split_up, labels, settings, message):
    with pytest.raises(NewsdeskError, match=message):
        split_up(labels, **settings)


def numeric_split(folder, columns):
    write_csv(
        Table({name: list(map(str, cells)) for name, cells in columns.items()}), folder / "a.csv"
    )
    corpus = replace(CORPUS, text=(), numeric=("x", "y"), id=("id",))
    return split_corpus({"all": folder / "a.csv"}, corpus, Split())


def test_copies_of_numeric_rows_stay_on_one_side_and_in_one_fold(tmp_path):
    x, y, labels = np.tile(np.random.default_rng(0).random((3, 400)), 3)
    split = numeric_split(tmp_path, {"id": range(1200), "x": x, "y": y, "label": labels > 0.5})
    assert sum(len(set(table["x"])) for table in split.tables.values()) == 400
    learnt = split.tables["train"]["x"] + split.tables["valid"]["x"]
    assert len(set(zip(learnt, split.targets.folds, strict=True))) == len(set(learnt))


def test_rows_that_agree_by_chance_are_no_copies(tmp_path):
    x, y = np.random.default_rng(0).integers(2, size=(2, 400))
    split = numeric_split(tmp_path, {"id": range(400), "x": x, "y": y, "label": x ^ y})
    assert [len(table) for table in split.tables.values()] == [320, 40, 40]


@pytest.mark.parametrize(
    ("rows", "valid", "folded"), [(200, 0.1, 180), (200, 0, None), (2500, 0.4, None)]
)
def test_a_small_valid_part_gives_way_to_folds(split_up, rows, valid, folded):
    folds = split_up(["a", "b"] * (rows // 2), split=Split(valid)).targets.folds
    assert folds is None if folded is None else np.bincount(folds).tolist() == [folded / 5] * 5
