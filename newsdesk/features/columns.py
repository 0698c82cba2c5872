"""Numeric and categorical columns as dense features."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from newsdesk.cells import Columns, Names, Table, folded
from newsdesk.features.block import Block, Context, Documents
from newsdesk.features.inputs import Inputs, dense_inputs
from newsdesk.numerals import decimal_mark, parse_numbers

OUTLIER_RANGES = 10  # how far past the middle 90% a value is an outlier, in widths of that range
MOST_LEVELS = 256  # of one categorical column; rarer values count as unknown


@dataclass(frozen=True)
class ColumnSettings:
    standardize: bool = True


@dataclass(frozen=True)
class Numeric:
    name: str
    decimal: str | None
    point_groups: bool  # whether training had a point between thousands, as in 1.234,5
    bounds: tuple[float, ...]  # low and high, if training had outliers
    mean: float  # stands in for a missing value
    center: float
    spread: float
    flags_missing: bool  # whether training had missing values to learn from

    @property
    def width(self) -> int:
        return 1 + self.flags_missing

    def encode(self, cells: list[str], out: np.ndarray) -> np.ndarray:
        """Fill `out`, `(rows, width)`, and say which rows have a value."""
        decimal = self.decimal
        if decimal == "," and not self.point_groups:  # then 5.125 is no thousands either
            cells, decimal = (
                [cell if "." in cell else cell.replace(",", ".") for cell in cells],
                ".",
            )
        values = parse_numbers(cells, self.name, decimal).clip(*self.bounds or (None, None))
        missing = np.isnan(values)
        scaled = (np.where(missing, self.mean, values) - self.center) / self.spread
        out[:, 0] = np.clip(scaled, -1e15, 1e15)  # so that float32 products stay finite
        out[:, 1:] = missing[:, None]
        return ~missing


@dataclass(frozen=True)
class Categorical:
    name: str
    levels: Names  # the `level_key` of each value

    @property
    def width(self) -> int:
        return len(self.levels)

    def encode(self, cells: list[str], out: np.ndarray) -> np.ndarray:
        index = {level: at for at, level in enumerate(self.levels)}
        of_cell = {cell: index.get(level_key(folded(cell)), -1) for cell in set(cells)}
        levels = np.array([of_cell[cell] for cell in cells], np.int64)
        out[levels >= 0, levels[levels >= 0]] = 1
        return levels >= 0


@dataclass(frozen=True)
class ColumnFeatures(Block):
    numeric: tuple[Numeric, ...]
    categorical: tuple[Categorical, ...]
    factor: float

    kind = "columns"
    reads_text = False

    @classmethod
    def fit(
        cls, settings: ColumnSettings, rows: Documents, context: Context
    ) -> tuple[Self, Inputs]:
        table, reads = rows.table, rows.reads
        numeric = tuple(_fit_numeric(table, name, reads, settings) for name in reads.numeric)
        categorical = tuple(_fit_categorical(table, name) for name in reads.categorical)
        # N-gram rows have length 1, and their learning rate counts on that.
        factor = 0.5 / len(numeric + categorical) ** 0.5 if "ngrams" in context.beside else 1.0
        block = cls(numeric, categorical, factor)
        return block, block.transform(rows)

    @property
    def dense_width(self) -> int:
        return sum(column.width for column in self._all())

    def transform(self, rows: Documents) -> Inputs:
        values, known = (
            np.zeros((len(rows), self.dense_width), np.float32),
            np.zeros(len(rows), bool),
        )
        at = 0
        for column in self._all():
            known |= column.encode(rows.table[column.name], values[:, at : at + column.width])
            at += column.width
        values *= self.factor
        return dense_inputs(values, known)

    def explain(self, row: Documents) -> tuple[list[str], Inputs]:
        columns = self._all()
        owner = np.repeat(np.arange(len(columns)), [column.width for column in columns])
        names = [f"{column.name} = {row.table[column.name][0]}" for column in columns]
        is_own = owner == np.arange(len(columns))[:, None]
        return names, dense_inputs(self.transform(row).dense * is_own)

    def is_sound(self, reads: Columns) -> bool:
        return (
            tuple(each.name for each in self.numeric) == reads.numeric
            and tuple(each.name for each in self.categorical) == reads.categorical
            and all(len(each.bounds) in (0, 2) for each in self.numeric)
            and all(each.spread > 0 and each.decimal in (".", ",", None) for each in self.numeric)
        )

    def _all(self) -> list[Numeric | Categorical]:
        return [*self.numeric, *self.categorical]


def level_key(level: str) -> str:
    """What a model stores of a category, which may be a person's name or address."""
    return hashlib.blake2b(level.encode(errors="replace"), digest_size=8).hexdigest()


def _fit_categorical(table: Table, name: str) -> Categorical:
    counts: Counter[str] = Counter()
    for cell, count in Counter(table[name]).items():
        counts[folded(cell)] += count
    levels = sorted(level for level, _ in counts.most_common(MOST_LEVELS))
    return Categorical(name, tuple(map(level_key, levels)))


def _fit_numeric(table: Table, name: str, columns: Columns, settings: ColumnSettings) -> Numeric:
    decimal = decimal_mark(table[name], name, columns.decimal) or columns.decimal
    values = parse_numbers(table[name], name, decimal)
    present = values[~np.isnan(values)]
    bounds = _outlier_bounds(present) if settings.standardize and len(present) else ()
    present = present.clip(*bounds or (None, None))
    mean, spread = (float(present.mean()), float(present.std())) if len(present) else (0.0, 0.0)
    varies = spread > 1e-12 * abs(mean)
    center, spread = (mean, spread if varies else 1.0) if settings.standardize else (0.0, 1.0)
    point_groups = decimal == "," and any("." in cell for cell in table[name])
    return Numeric(
        name, decimal, point_groups, bounds, mean, center, spread, len(present) < len(values)
    )


def _outlier_bounds(values: np.ndarray) -> tuple[float, ...]:
    """One 999999 among prices would otherwise squeeze all the others to nothing."""
    low, high = np.quantile(values, [0.05, 0.95]).tolist()
    reach = OUTLIER_RANGES * (high - low)
    has_outliers = reach and (values.min() < low - reach or values.max() > high + reach)
    return (low - reach, high + reach) if has_outliers else ()
