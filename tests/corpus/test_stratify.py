import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.corpus.stratify import grouped_split, join_groups, published_split, text_groups

SHARES = st.sampled_from([0.0, 0.1, 0.25, 0.4])


def parts_of(*arguments):
    dealt = grouped_split(*arguments)
    return [np.flatnonzero(dealt == part) for part in range(3)]


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 60)), min_size=1, max_size=300),
    SHARES,
    SHARES,
    st.integers(0, 9),
)
def test_parts_are_disjoint_and_complete_and_keep_groups_whole(rows, valid, test, seed):
    strata, groups = np.array(rows).T
    parts = parts_of(strata, groups, valid, test, seed)
    assert sorted(np.concatenate(parts)) == list(range(len(rows)))
    assert sum(len(set(groups[part])) for part in parts) == len(set(groups))
    assert set(strata[parts[0]]) == set(strata)


@given(st.lists(st.integers(20, 300), min_size=2, max_size=8), SHARES, SHARES, st.integers(0, 9))
def test_every_class_is_within_a_row_of_its_share(sizes, valid, test, seed):
    strata = np.repeat(np.arange(len(sizes)), sizes)
    _, *held_out = parts_of(strata, np.arange(len(strata)), valid, test, seed)
    for part, share in zip(held_out, (valid, test), strict=True):
        assert (
            np.abs(np.bincount(strata[part], minlength=len(sizes)) - share * np.array(sizes)).max()
            <= 1.001
        )
        assert abs(len(part) - share * len(strata)) <= 1


def test_many_small_classes_still_fill_valid_and_test():
    strata = np.repeat(np.arange(100), 4)
    assert [len(part) for part in parts_of(strata, np.arange(400), 0.1, 0.1, 0)] == [
        320,
        40,
        40,
    ]


def test_the_published_recipe_stands_aside_for_a_class_that_it_cannot_split():
    assert published_split(np.array([0] * 50 + [1]), 0.1, 0.1, 0) is None


def test_texts_that_differ_in_case_spacing_or_form_are_one_group():
    assert text_groups(["Café open", "other", " cafe\u0301  OPEN", "", ""]).tolist() == [
        0,
        1,
        0,
        3,
        4,
    ]


def test_two_groupings_chain():
    joined = join_groups(np.array([0, 0, 2, 3]), np.array([0, 1, 1, 3]))
    assert joined[0] == joined[1] == joined[2] != joined[3]
