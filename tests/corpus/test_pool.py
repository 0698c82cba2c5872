from dataclasses import replace

import numpy as np
import pytest

from newsdesk import limits
from newsdesk.settings.splitting import Split
from tests.labelling.corpora import CORPUS, Loop


def texts_in(split, part):
    return split.tables[part]["text"]


@pytest.mark.parametrize("duplicates", ["together", "anywhere"])
def test_copies_of_held_out_rows_stay_out_of_the_pool(tmp_path, duplicates):
    loop = Loop(tmp_path, settings=Split(duplicates=duplicates))
    first = loop.split()
    held, learnt = texts_in(first, "test")[0], texts_in(first, "train")[0]
    loop.append(text=[f" {held.upper()}", learnt, "new", "New"], label=[""] * 4)
    split = loop.split()
    assert split.pool.table["text"] == [*first.pool.table["text"], "new"]
    assert "Left out 1 for copying a held-out row" in split.notes[-1]
    assert "Left out 2 for copying another row" in split.notes[-1]
    assert split.tables == first.tables


def test_the_pool_has_no_held_out_group_and_knows_the_folds_of_the_others(tmp_path):
    split = Loop(tmp_path, settings=Split(group="customer")).split()
    pool = split.pool.table["customer"]
    assert pool
    assert not set(pool) & set(split.tables["test"]["customer"])
    learnt = np.array(split.tables["train"]["customer"] + split.tables["valid"]["customer"])
    for fold, (_, held) in split.targets.fold_rows().items():
        usable = set(np.array(pool)[split.pool.apart_from(fold)])
        assert usable == set(pool) - set(learnt[held]) != set(pool)


def test_a_test_row_that_loses_its_label_stays_out(tmp_path):
    loop = Loop(tmp_path)
    row = loop.split().tables["test"]["id"][0]
    loop.type_label(row, "")
    assert row not in loop.split().pool.table["id"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pool.txt", "one more\n\nand, another\n"),
        ("pool.csv", "Export\n\nWhen;TEXT;label\n1;one more;bugs\n2;and, another;\n3;;\n"),
    ],
)
def test_a_file_of_unlabelled_rows_joins_the_pool_and_moves_no_row(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    loop = Loop(tmp_path, replace(CORPUS, id=()))
    first = loop.split()
    loop.corpus = replace(loop.corpus, unlabelled=str(tmp_path / name))
    split = loop.split()
    assert split.pool.table["text"] == [*first.pool.table["text"], "one more", "and, another"]
    assert set(split.pool.table["label"]) == {""}
    assert split.tables == first.tables


def test_a_large_pool_is_a_sample_that_sorting_does_not_change(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "POOL_ROWS", 10)
    loop = Loop(tmp_path)
    first = loop.split().pool.table["id"]
    loop.save(loop.table.take(reversed(range(len(loop.table)))))
    assert len(first) == 10
    assert loop.split().pool.table["id"] == first[::-1]
