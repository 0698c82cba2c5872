import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.errors import NewsdeskError
from newsdesk.numerals import decimal_mark, parse_numbers


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("3.5", 3.5),
        (" 3,5 ", 3.5),
        (",5", 0.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("−2", -2),
        ("+2", 2),
        ("2.5-", -2.5),
        ("($1,200.50)", -1200.5),
        ("-$5", -5),
        ("$-5", -5),
        ("3,50 €", 3.5),
        ("USD 12", 12),
        ("１２００円", 1200),
        ("7%", 0.07),
        ("12,5 %", 0.125),
        ("1,5E-3", 0.0015),
    ],
)
@pytest.mark.parametrize("mark", [None, ".", ","])
def test_a_number_as_people_type_it_has_one_value_whatever_the_known_mark(cell, value, mark):
    assert parse_numbers([cell], "price", mark).tolist() == [value]


def test_the_usual_words_for_a_missing_value_are_nan():
    cells = ["", " ", "NA", "n/a", "NULL", "NaN", "None", "?", "-", "–", "#N/A"]
    values = parse_numbers(["1", *cells], "price")
    assert values.dtype == np.float64
    assert np.isnan(values).tolist() == [False] + [True] * len(cells)


@pytest.mark.parametrize(
    ("cells", "mark", "values"),
    [
        (["1,234"], ".", [1234]),
        (["1,234"], ",", [1.234]),
        (["1.234"], ",", [1234]),
        (["1.234"], None, [1.234]),
        (["1,234", "3,5"], None, [1.234, 3.5]),
        (["1.234", "3,5"], None, [1234, 3.5]),
        (["1.234", "3.5"], ",", [1.234, 3.5]),
        (["3,5", "3.5", "1,234"], ".", [3.5, 3.5, 1234]),
    ],
)
def test_a_tie_is_broken_by_the_other_values_and_then_by_the_known_mark(cells, mark, values):
    assert parse_numbers(cells, "price", mark).tolist() == values


@pytest.mark.parametrize("function", [decimal_mark, parse_numbers])
@pytest.mark.parametrize("cells", [["12", "1,234"], ["3,5", "3.5", "1,234"]])
def test_a_tie_that_nothing_breaks_names_the_value_and_the_setting(function, cells):
    with pytest.raises(
        NewsdeskError, match=r'"price" has "1,234".*1\.234 or 1234.*corpus\.decimal'
    ):
        function(cells, "price")


@pytest.mark.parametrize(
    "cell",
    ["inf", "-Infinity", "1e999", "twelve", "1_000", "1,2,3", "10²", "2024-01-15", "--1", "."],
)
def test_a_word_or_infinity_is_refused_with_its_column_and_row(cell):
    with pytest.raises(NewsdeskError, match=f'"price" has "{cell}" in row 3'):
        parse_numbers(["1", "", cell], "price")


@pytest.mark.parametrize(
    ("cells", "mark"),
    [
        (["1", "0", "-2"], "."),
        (["0.5", "NA", "1,200"], "."),
        (["0,5", "", "1.200"], ","),
        (["1", "2", "3", "unknown"], "."),
        (["1", "inf"], "."),
        (["007", "120", "130"], None),
        (["red", "green", "3"], None),
        (["1", "2", "3", "4+", "4+"], None),
        (["15.01.2024", "16.01.2024"], None),
        (["", "NA"], None),
        ([], None),
    ],
)
def test_a_column_is_numeric_unless_it_holds_words_or_codes(cells, mark):
    assert decimal_mark(cells, "price") == mark


@pytest.mark.parametrize("cells", [["1,234"], ["1.234"]])
def test_a_stated_mark_settles_a_column(cells):
    assert decimal_mark(cells, "price", ",") == ","


@given(st.lists(st.floats(allow_infinity=False)))
def test_any_float_comes_back_from_its_repr(values):
    np.testing.assert_array_equal(parse_numbers(list(map(repr, values)), "x"), values)


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_amounts_come_back_from_each_country_s_format(cents, marks):
    cells = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert decimal_mark(cells, "x") == marks[1]
    assert all(map(math.isclose, parse_numbers(cells, "x"), [n / 100 for n in cents]))
