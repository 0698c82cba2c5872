import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from newsdesk.cells import Columns, Table
from newsdesk.features.block import Context, Documents
from newsdesk.features.columns import ColumnFeatures, ColumnSettings
from newsdesk.model.frames import as_table


def fitted(train, **columns):
    """A function from a table to its features, and which of its rows are known."""
    reads = Columns(**columns)
    block, _ = ColumnFeatures.fit(ColumnSettings(), Documents(Table(train), reads), Context(2))
    return lambda table: block.transform(Documents(table, reads))[::2]


def test_numbers_are_standardized_by_the_training_rows_alone():
    values, _ = fitted({"x": ["1", "2", "6"]}, numeric=("x",))(Table({"x": ["0", "100"]}))
    assert values == pytest.approx(StandardScaler().fit([[1], [2], [6]]).transform([[0], [100]]))


def test_a_missing_number_is_the_mean_with_a_flag_and_a_constant_column_is_harmless():
    features = fitted({"x": ["1", "NA", "3"], "same": ["7"] * 3}, numeric=("x", "same"))
    values, known = features(Table({"x": ["", "3", ""], "same": ["7", "7", ""]}))
    assert values.tolist() == [[0, 1, 0], [1, 0, 0], [0, 1, 0]]
    assert known.tolist() == [True, True, False]


def test_decimal_commas_in_training_settle_a_lone_ambiguous_value_later():
    commas, points = (
        fitted({"x": ["1,5", "2,25"]}, numeric=("x",)),
        fitted({"x": ["1.5", "2.25"]}, numeric=("x",)),
    )
    assert np.array_equal(commas(Table({"x": ["1,234"]}))[0], points(Table({"x": ["1.234"]}))[0])


def test_categories_are_one_hot_without_regard_to_case_and_a_new_one_is_zeros():
    features = fitted({"c": ["red", "Blue", "RED "]}, categorical=("c",))
    values, known = features(Table({"C": ["blue", "Red", "green"]}))
    assert (values.tolist(), known.tolist()) == ([[1, 0], [0, 1], [0, 0]], [True, True, False])


def test_a_point_marks_thousands_only_if_it_did_in_training():
    plain, grouped = (
        fitted({"x": ["1,5", high]}, numeric=("x",)) for high in ("2000,5", "2.000,5")
    )
    assert np.array_equal(plain(Table({"x": ["5.125"]}))[0], grouped(Table({"x": ["5,125"]}))[0])
    assert np.array_equal(plain(Table({"x": ["5125"]}))[0], grouped(Table({"x": ["5.125"]}))[0])
    floats = as_table({"x": [5.125]}, Columns(numeric=("x",)))
    assert np.array_equal(grouped(floats)[0], plain(floats)[0])


def test_an_outlier_does_not_flatten_its_column():
    features = fitted({"x": [*map(str, range(500)), "999999999"]}, numeric=("x",))
    low, high = features(Table({"x": ["0", "499"]}))[0][:, 0]
    assert high - low > 1.5
