import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.cells import Table
from newsdesk.corpus.split import split_corpus
from newsdesk.errors import NewsdeskError
from newsdesk.project.init.blueprint import numbered_names
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split
from newsdesk.tables.clean import write_csv
from newsdesk.tasks.tag_sets import marks_of, names_in, spell, targets_of

NAMES = st.text('a|[(none)"', min_size=1) | st.just("(none)")


@given(st.sets(NAMES, max_size=3))
def test_any_set_of_tags_is_read_back_as_it_was_spelled(tags):
    assert names_in(spell([tags]).item()) == tuple(sorted(tags))


def test_targets_grow_with_a_rows_tags_and_not_with_all_tags():
    targets = targets_of([{9999, 0}, set(), {4}])
    assert targets.shape == (3, 2)
    assert np.argwhere(marks_of(targets, 10_000)).tolist() == [[0, 0], [0, 9999], [2, 4]]


@pytest.mark.parametrize("is_joined", [True, False])
def test_the_split_gives_each_part_its_share_of_every_tag(tmp_path, is_joined):
    random, names = np.random.default_rng(0), np.array(list("abcdef"))
    marks = np.column_stack([random.permutation(1000) < rows for rows in (10, 10, 20, 20, 50, 300)])
    labels = {
        name: list(map(str, each.astype(int))) for name, each in zip("abcdef", marks.T, strict=True)
    }
    if is_joined:
        labels = {"tags": [json.dumps(names[row].tolist()) for row in marks]}
    write_csv(Table({"text": [f"row {at}" for at in range(1000)]} | labels), tmp_path / "rows.csv")
    corpus = Corpus(("text",), source="", label=tuple(labels), task="multilabel")
    for seed in range(3):
        targets = split_corpus(
            {"all": tmp_path / "rows.csv"}, corpus, Split(0.2, 0.2, seed)
        ).targets
        for part in ("valid", "test"):
            counts = targets.task.marks(targets.parts[part].targets).sum(axis=0)
            np.testing.assert_allclose(counts, 0.2 * marks.sum(axis=0), atol=1, rtol=0.1)


def test_a_file_names_numbered_labels_from_zero(tmp_path):
    (path := tmp_path / "labels.txt").write_bytes("\ufeffjoy\r\nfear \r\n\r\n".encode())
    assert numbered_names(path) == {"0": "joy", "1": "fear"}
    path.write_text("joy\n\nfear\n")
    with pytest.raises(NewsdeskError, match="a name on each line"):
        numbered_names(path)
    with pytest.raises(NewsdeskError, match="--classes needs"):
        numbered_names(tmp_path / "nowhere.txt")
