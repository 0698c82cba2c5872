"""Made-up answers, as a review reads them."""

import numpy as np

from newsdesk.review.comparison.answers import Answers
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.numbers import Numbers


def answers(predicted, actual=None, first=0, groups=None):
    """Strings are a class for each row; all are truly "a" unless `actual` says otherwise."""
    rows, is_text = len(predicted), isinstance(predicted, str)
    actual, predicted = (
        np.array(list(each), object if is_text else float)[:, None]
        for each in ("a" * rows if actual is None else actual, predicted)
    )
    keys = np.array([f"{first + row:012x}" for row in range(rows)], object)
    groups = np.arange(rows) if groups is None else np.array(groups)
    task = (Classes if is_text else Numbers).of_answers(("",), np.vstack([actual, predicted]))
    return Answers(
        task, keys, groups, task.numbered(actual), task.numbered(predicted), np.full((rows, 1), 0.9)
    )
