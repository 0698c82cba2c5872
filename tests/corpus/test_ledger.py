"""No edit of the table moves a row."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.cells import Table
from newsdesk.corpus.identity import identities
from newsdesk.corpus.ledger import NEW, Ledger, parse_ledger, recall
from newsdesk.corpus.parts import PARTS
from newsdesk.corpus.split import split_corpus
from newsdesk.errors import NewsdeskError
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split
from newsdesk.tables.clean import write_csv
from tests.projects import Project, run

EDITS = (
    "add rows",
    "add copies",
    "add a column",
    "reorder",
    "correct labels",
    "change inputs",
    "delete rows",
)


def rows_from(random, first, count):
    return [
        {
            "id": str(first + row),
            "text": f"text {random.integers(400)}",
            "title": f"title {random.integers(400)}",
            "customer": str(random.integers(40)),
            "label": "abcd"[min(random.geometric(0.5), 4) - 1],
        }
        for row in range(count)
    ]


def split_rows(folder, rows, corpus, settings):
    """Each row's part and key, by its ID."""
    write_csv(
        Table({name: [row.get(name, "") for row in rows] for name in rows[0]}), folder / "rows.csv"
    )
    split = split_corpus(
        {"all": folder / "rows.csv"}, corpus, settings, partial(recall, folder / "split.lock")
    )
    (folder / "split.lock").write_bytes(split.ledger.to_bytes())
    return {
        row: (part, key)
        for part, table in split.tables.items()
        for row, key in zip(table["id"], split.targets.parts[part].keys.tolist(), strict=True)
    }


CORPUS = Corpus(("text",), source="", label=("label",), task="classification", id=("id",))


@given(
    st.lists(st.sampled_from(EDITS), min_size=1, max_size=5),
    st.sampled_from([Split(), Split(0.2, 0.3, group="customer"), Split(duplicates="anywhere")]),
    st.sampled_from([("id",), ("text", "title", "customer")]),
    st.integers(0, 999),
)
def test_no_edit_moves_a_row_or_changes_its_key(tmp_path_factory, edits, settings, identity, seed):
    folder, random = tmp_path_factory.mktemp("edits"), np.random.default_rng(seed)
    rows, corpus = rows_from(random, 0, random.integers(30, 300)), replace(CORPUS, id=identity)
    seen = split_rows(folder, rows, corpus, settings)
    for turn, edit in enumerate(edits, 1):
        if edit == "add rows":
            rows = rows_from(random, 1000 * turn, 40) + rows
        elif edit == "add copies":
            copies = zip(rows_from(random, 1000 * turn, 20), rows, strict=False)
            rows = [new | {"text": old["text"]} for new, old in copies] + rows
        elif edit == "add a column":
            rows = [row | {f"new {turn}": str(random.random())} for row in rows]
        elif edit == "reorder":
            rows = list(random.permutation(rows))
        elif edit == "correct labels":
            rows = [
                row | {"label": random.choice([*"abcde"])} if random.random() < 0.3 else row
                for row in rows
            ]
        elif edit == "change inputs":
            corpus = replace(corpus, text=("title",) if corpus.text == ("text",) else ("text",))
        else:
            rows = rows[3:]
        now = split_rows(folder, rows, corpus, settings)
        assert len(now) == len(rows)
        assert {row: seen[row] for row in now if row in seen} == {
            row: now[row] for row in now if row in seen
        }
        seen |= now


def test_new_rows_keep_the_shares_and_a_new_small_class_reaches_every_part(tmp_path):
    rows = [{"id": str(row), "text": f"text {row}", "label": "ab"[row % 2]} for row in range(1000)]
    for end in range(100, 1001, 100):
        found = split_rows(tmp_path, rows[:end], CORPUS, Split())
    assert Counter(part for part, _ in found.values()) == {"train": 800, "valid": 100, "test": 100}
    rows += [{"id": f"c{row}", "text": f"new {row}", "label": "c"} for row in range(3)]
    found = split_rows(tmp_path, rows, CORPUS, Split())
    assert {found[f"c{row}"][0] for row in range(3)} == set(PARTS)


def test_rows_with_no_id_are_known_by_their_inputs(tmp_path):
    def keys(texts):
        return identities(Table({"id": [""] * len(texts), "text": texts}), CORPUS).tolist()

    assert keys(["a", "b"]) == keys(["b", "a"])[::-1] != keys(["b", "a"])


def test_going_back_to_the_committed_settings_brings_their_parts_back(tmp_path):
    rows = rows_from(np.random.default_rng(0), 0, 200)
    split_rows(tmp_path, rows[:100], CORPUS, Split())
    committed = split_rows(tmp_path, rows, CORPUS, Split())
    run("git", "init", cwd=tmp_path)
    Project(tmp_path).commit()
    assert split_rows(tmp_path, rows, CORPUS, Split(seed=1)) != committed
    assert split_rows(tmp_path, rows, CORPUS, Split()) == committed


def test_the_lines_of_two_branches_may_be_joined_and_a_damaged_one_is_refused():
    left, right = (
        Ledger("r").extended(np.array(keys, np.uint64), np.array([1, 2]))
        for keys in ([1, 2], [2, 3])
    )
    joined = parse_ledger(left.to_bytes() + right.to_bytes(), "r")
    assert joined.find(np.arange(5, dtype=np.uint64)).tolist() == [NEW, 1, 2, 2, NEW]
    for damage in (b"<<<<<<< HEAD\n", b"tests 00000000000a\n", b"test  00000000000x\n"):
        with pytest.raises(NewsdeskError, match="Restore it with Git"):
            parse_ledger(left.to_bytes() + damage, "r")
