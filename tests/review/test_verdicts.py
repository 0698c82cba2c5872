"""Verdicts, from predictions as the pipeline writes them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, f1_score

from newsdesk.corpus.parts import Part, Targets
from newsdesk.errors import NewsdeskError
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.review.comparison.answers import read_predictions
from newsdesk.review.comparison.caveats import caveats
from newsdesk.review.comparison.movement import class_moves, examples
from newsdesk.review.comparison.verdicts import compare
from newsdesk.tasks.classes import Classes
from tests.models import predicted
from tests.review.answers import answers


def moved(fixed, broken, rows=200):
    same = "a" * (rows - fixed - broken)
    return answers("b" * fixed + "a" * broken + same), answers("a" * fixed + "b" * broken + same)


def judge(before, after, part="valid", metric="accuracy"):
    return compare({"v": {part: before}}, {"v": {part: after}}, metric)["v"]


def said(comparison):
    return " ".join(caveats(comparison))


def round_trip(tmp_path, task, targets, outputs, order=()):
    rows = np.arange(len(targets))
    truth = Targets(task, {"valid": Part(targets.astype(float), rows.astype(np.uint64), rows)})
    write_predictions(tmp_path / "p.csv", truth, {"valid": predicted(task, outputs)})
    return read_predictions((tmp_path / "p.csv").read_text(), "p.csv", task.kind, order)["valid"]


@pytest.mark.parametrize(
    ("fixed", "broken", "verdict"), [(20, 5, "better"), (5, 20, "worse"), (12, 8, "unclear")]
)
def test_the_verdict_follows_mcnemar(fixed, broken, verdict):
    found = judge(*moved(fixed, broken))
    assert found.verdict == verdict
    assert found.p == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue)
    assert found.judged.difference() == pytest.approx((fixed - broken) / 200)
    assert (found.judged.fixed, found.judged.broken) == (fixed, broken)


def test_rows_are_paired_by_key_and_not_by_place():
    before, _ = moved(20, 5)
    assert judge(before, before.take(np.arange(200)[::-1])).verdict == "identical"


def test_equal_scores_from_other_answers_are_not_identical():
    assert judge(*moved(5, 5)).verdict == "unclear"


def test_equal_answers_with_other_confidences_are_not_identical():
    before, _ = moved(5, 5)
    found = judge(before, replace(before, confidence=before.confidence / 2))
    assert found.verdict == "unclear"
    assert "Only the confidences moved" in said(found)


def test_test_rows_never_decide_where_there_are_valid_rows():
    (valid, _), (old, new) = moved(0, 0), moved(60, 0)
    found = compare({"v": {"valid": valid, "test": old}}, {"v": {"valid": valid, "test": new}})["v"]
    assert (found.verdict, found.part) == ("unclear", "valid")
    assert found.parts["test"].difference() == pytest.approx(0.3)


def test_with_no_valid_rows_the_verdict_falls_back_on_test_and_says_so():
    found = judge(*moved(20, 0), part="test")
    assert found.verdict == "better"
    assert "falls back on test" in said(found)


def test_training_rows_give_no_verdict():
    found = judge(*moved(60, 0), part="train")
    assert (found.verdict, found.p) == ("unclear", None)
    assert found.obstacle == "there are no valid or test rows"


def test_rows_that_one_revision_trained_on_are_not_paired():
    old, new = moved(60, 0)
    found = compare({"v": {"train": old}}, {"v": {"valid": new}})["v"]
    assert (found.verdict, found.judged.pair) == ("unclear", None)
    assert "different rows" in said(found)


def test_only_variants_that_differ_count_in_the_correction():
    old, new = moved(14, 4)  # p is 0.031
    before = {name: {"valid": old} for name in "xy"}
    assert (
        compare(before, {"x": {"valid": new}, "y": {"valid": old}}, "accuracy")["x"].verdict
        == "better"
    )

    both = compare(before, {name: {"valid": new} for name in "xy"}, "accuracy")["x"]
    assert both.verdict == "unclear"
    assert both.p == pytest.approx(2 * stats.binomtest(14, 18).pvalue)
    assert "Among 2 tests" in said(both)


def test_an_interval_never_contradicts_the_verdict_in_silence():
    for fixed in range(14):
        for broken in range(1, 7):
            found = judge(*moved(fixed, broken, rows=20))
            low, high = found.judged.evidence.interval
            agrees = (low <= 0 <= high) == (found.verdict == "unclear")
            assert agrees != ("The interval" in said(found))


@pytest.mark.parametrize("side", [0, 1])
def test_rows_that_either_revision_groups_count_once(side):
    sides = list(moved(20, 0))
    sides[side] = replace(sides[side], groups=np.arange(200) // 10)
    found = judge(*sides)
    assert (found.verdict, found.p, found.judged.evidence.units) == ("unclear", 0.5, 20)


def test_a_leftover_handful_of_rows_gives_no_verdict():
    found = judge(answers("b" * 400), answers("a" * 400, first=360))
    assert (found.verdict, found.judged.difference()) == ("unclear", None)
    assert "400 before, 400 now, 40 in common" in said(found)
    assert found.obstacle == "the revisions have too few valid rows in common"


def test_a_part_that_grew_is_judged_on_the_common_rows():
    found = judge(answers("b" * 20 + "a" * 80), answers("a" * 100 + "b" * 300))
    assert found.verdict == "better"
    assert (found.judged.before["accuracy"], found.judged.after["accuracy"]) == (0.8, 1)
    assert "Only the common rows" in said(found)


def test_a_corrected_label_is_not_a_fixed_row():
    guesses = "b" * 20 + "a" * 80
    found = judge(answers(guesses), answers(guesses, actual=guesses))
    assert (found.verdict, found.judged.fixed) == ("unclear", 0)
    assert (found.judged.overlap.shared, found.judged.before["accuracy"]) == (100, 1)
    assert "corrected in 20 valid rows. Both models are judged against today's" in said(found)


def test_a_renamed_class_does_not_hide_a_loss():
    found = judge(
        answers("a" * 60 + "b" * 40, "a" * 60 + "b" * 40),
        answers("c" * 40 + "b" * 60, "c" * 60 + "b" * 40),
    )
    assert (found.verdict, found.judged.broken, found.judged.fixed) == ("worse", 20, 0)


def test_labels_that_mostly_changed_ask_another_question():
    found = judge(answers("ab" * 50, "ab" * 50), answers("c" * 100, "c" * 50 + "d" * 50))
    assert found.obstacle == "most valid rows have another label"


def test_a_fall_over_too_few_groups_is_an_obstacle_and_a_rise_is_not():
    good, bad = (answers(each * 200, groups=np.arange(200) % 4) for each in "ab")
    assert "4 independent rows or groups are too few" in judge(good, bad).obstacle
    assert judge(bad, good).obstacle is None


def test_a_change_of_task_pairs_nothing():
    found = judge(answers("a" * 50), answers(np.ones(50), np.zeros(50)))
    assert (found.verdict, found.judged.overlap.shared) == ("unclear", 0)


def test_added_and_removed_variants_get_no_verdict():
    some = {"valid": answers("ab")}
    found = compare({"old": some}, {"new": some})
    assert [(each.status, each.verdict) for each in found.values()] == [
        ("added", "unclear"),
        ("removed", "unclear"),
    ]


def test_a_class_that_collapses_is_worse_unless_one_metric_is_chosen():
    actual = "a" * 995 + "b" * 5
    sides = answers(actual, actual), answers("a" * 1000, actual)
    found = judge(*sides, metric=None)
    assert (found.verdict, judge(*sides).verdict) == ("worse", "unclear")
    assert "all but stopped finding b" in said(found)
    worst = class_moves(found.judged.pair)[0]
    assert (worst.name, worst.rows, worst.before, worst.after) == ("b", 5, 1, 0)


def test_a_loss_of_macro_f1_outweighs_a_gain_of_accuracy():
    actual = "a" * 1900 + "b" * 100
    sides = answers("b" * 120 + actual[120:], actual), answers("a" * 1985 + "b" * 15, actual)
    found = judge(*sides, metric=None)
    assert (found.verdict, found.metric.key, found.judged.collapsed) == ("worse", "macro_f1", ())
    assert judge(*sides).verdict == "better"


def test_regression_is_judged_on_squared_error_and_shown_as_rmse():
    noise = np.random.default_rng(0).normal(size=(2, 300)) * [[1], [2]]
    found = judge(*(answers(each, np.zeros(300)) for each in noise))
    old, new = np.sqrt((noise**2).mean(axis=1))
    resampled = stats.bootstrap(
        noise**2, lambda a, b, axis: b.mean(axis) ** 0.5 - a.mean(axis) ** 0.5, paired=True, rng=0
    ).confidence_interval
    assert found.verdict == "worse"
    assert found.judged.difference() == pytest.approx(new - old)
    assert found.judged.evidence.interval == pytest.approx(tuple(resampled), abs=0.03)


def test_examples_are_sorted_into_broken_fixed_and_still_wrong():
    found = examples(answers("bacca"), answers("abbaa"))
    rows = {outcome: [int(each.row, 16) for each in listed] for outcome, listed in found.items()}
    assert rows == {"broken": [0, 3], "fixed": [1], "wrong": [2]}


def test_class_names_come_back_as_typed_and_scores_equal_scikit_learns(tmp_path):
    names, random = ("=1+1", "'quoted", 'a,"b"\nc', "-1"), np.random.default_rng(0)
    actual, outputs = random.integers(4, size=80), random.dirichlet(np.ones(4), 80)
    read = round_trip(tmp_path, Classes.of_indices("y", names, actual), actual[:, None], outputs)
    assert set(read.spelled()[0].flat) == set(names)
    assert read.scores(read.task.compared) == pytest.approx(
        {
            "accuracy": accuracy_score(actual, outputs.argmax(axis=1)),
            "macro_f1": f1_score(actual, outputs.argmax(axis=1), average="macro"),
        }
    )


@pytest.mark.parametrize(
    "lines",
    [
        "",
        "<<<<<<< HEAD\n",
        "valid,01,0,1\n",
        "valid,01,0,1,one\n",
        "valid,01,0,1,nan\n",
        'valid,"01',
    ],
)
def test_a_damaged_file_is_a_plain_error(lines):
    with pytest.raises(NewsdeskError, match="is not as newsdesk wrote it"):
        read_predictions("part,row,group,actual,predicted\n" + lines, "p.csv")
