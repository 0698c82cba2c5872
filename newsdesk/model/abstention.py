"""When a model hands a row to a person: one threshold on sureness, chosen on held-out answers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.messages import plural
from newsdesk.tasks.task import Predicted, Task

# Standard errors between the precision seen and the one promised. That is 99% sure of the true
# precision, and 95% sure of what a new sample as large as the held-out one will show.
MARGIN = 2.326
HOPELESS = 0.1  # of the precision. A row less sure than that is never answered


@dataclass(frozen=True)
class Abstention:
    """One of `precision` and `coverage` is what was asked for."""

    precision: float | None
    coverage: float | None
    threshold: float | None  # the least sureness that is answered; None if none is
    shortfall: str = ""  # why what was asked for cannot be met

    def answers(self, predicted: Predicted) -> np.ndarray:
        """`(rows,)`"""
        least = math.inf if self.threshold is None else self.threshold
        return predicted.known & (predicted.sureness >= least)

    def is_sound(self) -> bool:
        return self.threshold is None or 0 <= self.threshold <= 1


class HeldOut(NamedTuple):
    """Answers for rows that the weights did not see."""

    predicted: Predicted
    right: np.ndarray  # (rows,) bool
    groups: np.ndarray  # (rows,): equal for rows that are not independent
    rows: np.ndarray | None = None  # their places in valid, which may have more

    @classmethod
    def of(
        cls,
        task: Task,
        predicted: Predicted,
        targets: np.ndarray,
        groups: np.ndarray,
        rows: np.ndarray | None = None,
    ) -> "HeldOut":
        """`targets` and `groups` are of all rows. `predicted` is of `rows`, if those are given."""
        if rows is not None:
            targets, groups = targets[rows], groups[rows]
        return cls(
            predicted, task.errors(predicted.decided, targets).sum(axis=1) == 0, groups, rows
        )


class Cuts(NamedTuple):
    """Sums over the rows that each possible threshold would answer, from the strictest on."""

    sureness: np.ndarray  # of the last row answered
    rows: np.ndarray
    right: np.ndarray
    observed: np.ndarray  # the variance of `right`, from how it differs between groups
    crowding: np.ndarray  # the sum of the squares of the groups' sizes

    @classmethod
    def of(cls, held: HeldOut) -> "Cuts":
        order = np.argsort(-held.predicted.sureness, kind="stable")
        order = order[held.predicted.known[order]]
        sureness, right = held.predicted.sureness[order], held.right[order].astype(np.float64)
        ones, groups = np.ones(len(order)), held.groups[order]
        size, hits = _earlier_in_group(ones, groups), _earlier_in_group(right, groups)
        # What each row adds to the sums over groups of size², size * hits and hits².
        steps = [ones, right, 2 * size + 1, (size + 1) * right + hits, (2 * hits + 1) * right]
        ends = np.flatnonzero(np.diff(sureness, append=-1))
        rows, right, sizes, both, squares = np.cumsum(steps, axis=1)[:, ends]
        share = right / rows
        return cls(
            sureness[ends], rows, right, squares - 2 * share * both + share**2 * sizes, sizes
        )

    def proves(self, precision: float) -> np.ndarray:
        """Wilson's test, with the errors that it supposes beyond those seen as whole groups."""
        share, supposed = self.right / self.rows, precision * (1 - precision)
        variance = self.observed + (supposed - share * (1 - share)) * self.crowding
        error = np.sqrt(np.maximum(variance, supposed * self.rows))
        return self.right - precision * self.rows >= MARGIN * error


def choose(held: HeldOut, precision: float | None, coverage: float | None) -> Abstention | None:
    if not (precision or coverage):
        return None
    if not len(held.right):
        raise NewsdeskError(
            f"decision.{'precision' if precision else 'coverage'} is chosen on the valid rows, "
            "and there are none. Set split.valid above 0."
        )
    if precision:
        return _for_precision(Cuts.of(held), precision, held.groups)
    assert coverage
    return _for_coverage(Cuts.of(held), coverage, len(held.right))


def _for_precision(cuts: Cuts, precision: float, groups: np.ndarray) -> Abstention:
    floor = HOPELESS * precision
    if len(enough := np.flatnonzero(cuts.proves(precision) & (cuts.sureness >= floor))):
        return Abstention(precision, None, _threshold(cuts, enough[-1], floor))

    rows = plural(len(groups), "held-out row")
    if (count := len(np.unique(groups))) < len(groups):
        rows += f" in {plural(count, 'group')}"
    lower = (each / 100 for each in range(math.ceil(precision * 100) - 1, 0, -1))
    best = next(
        (each for each in lower if cuts.proves(each)[cuts.sureness >= HOPELESS * each].any()), None
    )
    shortfall = (
        f"A precision of {precision} cannot be met, so every row is handed off. On {rows}, "
        + (f"the most that can be promised is {best}." if best else "none can be promised.")
        + " Ask for less, or label more rows."
    )
    return Abstention(precision, None, None, shortfall)


def _for_coverage(cuts: Cuts, coverage: float, rows: int) -> Abstention:
    """A new row is as likely to fall into any of the `rows + 1` gaps between these."""
    at = int(np.searchsorted(cuts.rows, round(coverage * (rows + 1), 6)))
    if at < len(cuts.rows):
        return Abstention(None, coverage, _threshold(cuts, at, 0.0))
    known = cuts.rows.max(initial=0) / rows
    shortfall = (
        f"A coverage of {coverage} cannot be met: the model knows no feature of {1 - known:.1%} of "
        "the held-out rows. It answers all the others."
    )
    return Abstention(None, coverage, 0.0, shortfall if known < coverage else "")


def _threshold(cuts: Cuts, at: int, floor: float) -> float:
    """Halfway to the next row, so that rounding moves no row across it."""
    return float(cuts.sureness[at] + cuts.sureness[at + 1 :].max(initial=floor)) / 2


def _earlier_in_group(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`(rows,)`: the sum of the values of the earlier rows of each row's group."""
    order = np.argsort(groups, kind="stable")
    before, found = np.cumsum(values[order]) - values[order], np.empty(len(values))
    found[order] = before - before[np.searchsorted(groups[order], groups[order])]
    return found
