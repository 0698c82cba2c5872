import pytest

from newsdesk.project.leaderboard import Leaderboard
from newsdesk.tasks.classes import Classes
from tests.review.answers import answers


@pytest.mark.parametrize(
    ("wrong", "said"), [(2, "No clear best on valid"), (30, "Best on valid, by macro_f1: good")]
)
def test_a_variant_is_the_best_only_if_the_paired_test_says_so(wrong, said):
    actual = "ab" * 50
    valid = {
        "good": answers(actual, actual),
        "other": answers("ba" * (wrong // 2) + actual[wrong:], actual),
    }
    metrics = {name: {"valid": each.scores(Classes.compared)} for name, each in valid.items()}
    assert said in str(Leaderboard(Classes, metrics, valid))
