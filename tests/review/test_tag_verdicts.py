"""Verdicts on tags, from predictions as the pipeline writes them."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

from newsdesk.corpus.parts import Part, Targets
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.review.comparison.answers import read_predictions
from newsdesk.review.comparison.movement import examples
from newsdesk.review.comparison.verdicts import compare
from newsdesk.tasks.tag_sets import places_of, targets_of
from newsdesk.tasks.tags import Tags
from tests.models import predicted

ROWS = np.arange(80)
ACTUAL, NOISE = np.random.default_rng(0).random((2, 80, 3))
ACTUAL = ACTUAL < 0.3
GOOD, POOR = (np.where(ACTUAL ^ (share > NOISE), 0.75, 0.125) for share in (0.05, 0.35))


@pytest.fixture
def written(tmp_path):
    def write(outputs, actual=ACTUAL, names=("x", "=y", "a|b")):
        task = Tags.of_targets(tuple(names), targets := targets_of(places_of(actual)))
        truth = Targets(task, {"valid": Part(targets, ROWS.astype(np.uint64), ROWS)})
        write_predictions(tmp_path / "p.csv", truth, {"valid": predicted(task, outputs)})
        text = (tmp_path / "p.csv").read_text()
        assert len(text.splitlines()) == 1 + len(ROWS)
        return read_predictions(text, "p.csv")

    return write


def judge(before, after):
    return compare({"v": before}, {"v": after})["v"]


def test_both_f1s_are_scikit_learns_and_are_tested(written):
    found = judge(written(GOOD), written(POOR))
    assert found.verdict == "worse"
    assert [metric.key for metric in found.corrected] == ["micro_f1", "macro_f1"]
    assert found.judged.after == pytest.approx(
        {f"{kind}_f1": f1_score(ACTUAL, POOR > 0.5, average=kind) for kind in ("micro", "macro")}
    )


def test_a_rows_tags_are_swapped_as_one_and_shown_as_one(written):
    every, worse = np.ones((80, 3), bool), np.where(ROWS[:, None] < [3, 3, 0], 0.25, 0.75)
    found = judge(written(0.75 * every, every, "abc"), written(worse, every, "abc")).judged
    assert found.evidence.p == 2 * 0.5**3
    broken = examples(found.pair.after, found.pair.before)["broken"]
    assert [(each.actual, each.before, each.after) for each in broken] == [
        ("a|b|c", "a|b|c", "c")
    ] * 3
    assert found.task.subjects("", "a|b|c", "a|b|c", "c") == ("a", "b")


@pytest.mark.parametrize("names", [("x", "y", "z"), ("x",)])
def test_a_file_of_format_1_is_paired_and_judged(written, names):
    spelled = dict(zip(names, [("ham", "spam"), ("no", "yes"), ("0", "1")], strict=False))
    count = len(names)
    lines = [["part", "row", "group", "target", "actual", "predicted", "confidence"]] + [
        [
            "valid",
            f"{row:012x}",
            str(row),
            name,
            words[int(ACTUAL[row, at])],
            words[int(GOOD[row, at] > 0.5)],
            str(max(GOOD[row, at], 1 - GOOD[row, at])),
        ]
        for at, (name, words) in enumerate(spelled.items())
        for row in ROWS
    ]
    text = "\n".join(",".join(line if count > 1 else line[:3] + line[4:]) for line in lines)
    old = read_predictions(text, "p.csv", "multilabel")
    same, poor = (written(each[:, :count], ACTUAL[:, :count], names) for each in (GOOD, POOR))
    assert (judge(old, same).verdict, judge(old, poor).verdict) == ("identical", "worse")


def test_a_renamed_tag_is_followed_and_a_dropped_one_counts_against_neither(written):
    before = written(GOOD, names=("x", "y", "z"))
    assert judge(before, written(GOOD, names=("x", "why", "z"))).verdict == "identical"
    found = judge(before, written(GOOD[:, :2], ACTUAL[:, :2], ("x", "y"))).judged
    assert (found.difference(), found.overlap.relabelled) == (0, 0)
