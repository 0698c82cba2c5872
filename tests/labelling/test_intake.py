from dataclasses import replace

import numpy as np
import pytest

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.settings.splitting import Split
from tests.labelling.corpora import CORPUS, LABELLED, Loop


def scored(split):
    keys = split.targets.as_used().parts["valid"].keys
    return [sorted(keys[held]) for _, held in split.targets.fold_rows().values()]


@pytest.mark.parametrize("group", [None, "customer"])
def test_chosen_rows_are_trained_on_and_never_scored(tmp_path, group):
    loop = Loop(tmp_path, settings=Split(group=group))
    first = loop.split()
    ids = first.pool.table["id"][:60]
    loop.label({"id": ids, "label": ["bugs"] * 60})
    split = loop.split()
    assert split.tables["train"]["id"] == first.tables["train"]["id"] + ids
    assert [split.tables[part] for part in ("valid", "test")] == [
        first.tables[part] for part in ("valid", "test")
    ]
    assert split.pool.table["id"] == first.pool.table["id"][60:]
    assert scored(split) == scored(first)
    groups = split.targets.as_used().parts["train"].groups
    for kept, held in split.targets.fold_rows().values():
        assert not np.isin(groups[kept], groups[held]).any()
        assert len(kept) > LABELLED


def test_a_chosen_row_of_a_held_out_group_is_not_learnt_from(tmp_path):
    loop = Loop(tmp_path, settings=Split(group="customer"))
    first = loop.split()
    row = f"{int(first.tables['test']['id'][0]) + 120:03}"
    loop.label({"id": [row], "label": ["bugs"]})
    assert loop.split().tables == first.tables
    assert "Left out 1 row from sheets, whose groups are held out." in loop.split().notes


def test_chosen_rows_do_not_swell_their_classs_share_of_test(tmp_path):
    loop = Loop(tmp_path)
    loop.label({"id": loop.split().pool.table["id"], "label": ["bugs"] * 110})
    loop.append(text=[f"new {row}" for row in range(10)], label=["bugs"] * 10)
    assert loop.split().tables["test"]["label"].count("bugs") == 4


def test_labels_corrections_and_classes_are_taken_once(tmp_path):
    loop = Loop(tmp_path, replace(CORPUS, classes={"bugs": "Software faults"}))
    sheet = {
        "ID": ["000", "001", "100", "101", "102", "103"],
        "Label ": ["software faults", "bugs", " BILLING ", "refunds", "Refunds", ""],
    }
    intake = loop.label(sheet)
    assert (len(intake.batch.entries), intake.unchanged, intake.new) == (4, 1, ("refunds",))
    labels = loop.labels()
    assert [labels.get(row) for row in sheet["ID"]] == [
        "bugs",
        "bugs",
        "billing",
        "refunds",
        "refunds",
        None,
    ]
    loop.label({"text": ["message number 100"], "label": ["bugs"]})
    assert not loop.label(sheet).batch.entries
    assert loop.labels()["100"] == "bugs"


def test_the_table_wins_later_and_a_new_id_loses_nothing(tmp_path):
    loop = Loop(tmp_path)
    loop.label({"id": ["000", "100", "101"], "label": ["bugs"] * 3})
    loop.type_label("000", "shipping_delay")
    loop.type_label("100", "billing")
    loop.corpus = replace(CORPUS, id=("text",))
    labels = loop.labels()
    assert [labels[row] for row in ("000", "100", "101")] == ["shipping_delay", "billing", "bugs"]
    assert loop.split().targets.chosen.sum() == 2


@pytest.mark.parametrize(
    ("ids", "labels", "said"),
    [
        (["100", "101"], ["bugs", "biling"], '"biling" .* much like "billing"'),
        (["100"], ["bgus"], 'much like "bugs"'),
        (["100"], ["shipping delays"], 'much like "shipping_delay"'),
        (["100", "101", "102"], ["refnud", "refund", "refund"], '"refnud" .* much like "refund"'),
        (["100", "999"], ["bugs", "bugs"], "no such row"),
        (["100", "100"], ["bugs", "billing"], "twice"),
        (["100"], ['["bugs", "billing"]'], "one class"),
        (["100"], [" "], "no answers"),
    ],
)
def test_a_mistake_refuses_the_sheet(tmp_path, ids, labels, said):
    with pytest.raises(NewsdeskError, match=said):
        Loop(tmp_path).label({"id": ids, "label": labels})


def test_codes_and_named_classes_are_no_slips(tmp_path):
    loop = Loop(tmp_path, label=["b", "level 1", "bug"])
    sheet = {"id": ["100", "101", "102"], "label": ["m", "level 2", "bugs"]}
    assert loop.label(sheet, ("Bugs",)).new == ("m", "level 2", "bugs")


def test_an_id_that_rows_share_is_refused(tmp_path):
    with pytest.raises(NewsdeskError, match="different inputs"):
        Loop(tmp_path, replace(CORPUS, id=("customer",))).label(
            {"customer": ["c1"], "label": ["bugs"]}
        )


@pytest.mark.parametrize(
    ("settings", "cells", "typed", "wanted"),
    [
        (
            {"tag_separator": "#"},
            ["aa#bb", "cc, dd"],
            ["bb, AA", "cc, dd#aa", "[]"],
            ['["aa", "bb"]', '["aa", "cc, dd"]', "[]"],
        ),
        ({}, ["[1, 0, 1]", "[0, 1, 0]"], ["2", "0; 1", "[]"], ['["2"]', '["0", "1"]', "[]"]),
        ({"task": "regression"}, ["1,5", "2,25"], ["1.125", "2,5", "3"], ["1.125", "2.5", "3"]),
    ],
)
def test_tags_and_numbers_are_taken_in_any_form(tmp_path, settings, cells, typed, wanted):
    loop = Loop(tmp_path, replace(CORPUS, **{"task": "multilabel"} | settings), label=cells)
    loop.label({"id": ["000", "100", "101"], "label": typed})
    labels = loop.labels()
    assert [labels[row] for row in ("000", "100", "101")] == wanted


def test_an_empty_yes_or_no_keeps_its_answer_or_is_a_no(tmp_path):
    corpus = replace(CORPUS, task="multilabel", label=("urgent", "paid"))
    loop = Loop(tmp_path, corpus, urgent=["1", "0"], paid=["yes", "no", "no"])
    loop.label(Table({"id": ["000", "100"], "urgent": ["no", "x"], "paid": ["", ""]}))
    found = [loop.labels(column)[row] for row in ("000", "100") for column in corpus.label]
    assert found == ["0", "yes", "1", "no"]
