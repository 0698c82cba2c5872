"""Finding a revision, and what differs from it."""

import shutil

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.review.assessment import review
from newsdesk.review.changes import Change
from newsdesk.review.output import render
from tests.review.sketches import Sketch


@pytest.fixture
def sketch(tmp_path):
    return Sketch(tmp_path).worsened()


def verdict(project, revision="HEAD"):
    return review(project.root, revision).variants[0].comparison.verdict


def test_commits_branches_and_tags_are_revisions(sketch):
    sketch.run("git", "branch", "plots")  # which is also the name of a folder
    sketch.run("git", "tag", "--annotate", "--message", "One", "v1")
    commit = sketch.run("git", "rev-parse", "--short", "HEAD").stdout.strip()
    sketch.commit()
    assert verdict(sketch) == "identical"
    assert {verdict(sketch, name) for name in (commit, "plots", "v1", "HEAD~1")} == {"worse"}


@pytest.mark.parametrize("name", ["--output=made", "-h", "", "^HEAD", "HEAD:plots", "HEAD..main"])
def test_anything_else_is_refused(sketch, name):
    with pytest.raises(NewsdeskError, match="is not a commit, branch, tag or DVC experiment"):
        review(sketch.root, name)
    assert not (sketch.root / "made").exists()


def test_a_misspelled_branch_gets_a_suggestion(sketch):
    with pytest.raises(NewsdeskError, match="Did you mean main"):
        review(sketch.root, "mian")


def test_an_experiments_name_that_is_used_twice_must_be_told_apart(sketch):
    for start in ("aa/" + "a" * 38, "bb/" + "b" * 38):
        sketch.run("git", "update-ref", f"refs/exps/{start}/try", "HEAD")
    with pytest.raises(NewsdeskError, match="Several experiments"):
        review(sketch.root, "try")


def test_a_project_may_be_a_subfolder_of_its_repository(tmp_path):
    sketch = Sketch(tmp_path / "teams/news desk").start(repository=tmp_path).predict(0)
    sketch.commit()
    assert verdict(sketch.predict(35)) == "worse"


def test_the_first_steps_of_a_project_are_each_explained(tmp_path):
    sketch = Sketch(tmp_path).start()
    with pytest.raises(NewsdeskError, match="no commit"):
        review(sketch.root)
    sketch.commit()
    with pytest.raises(NewsdeskError, match="no results to review"):
        review(sketch.root)
    found = review(sketch.predict(3).root)
    assert found.variants[0].comparison.status == "added"
    assert "That revision has no results" in found.notes[0]


def test_a_variant_that_left_the_parameters_is_removed_though_its_files_remain(sketch):
    sketch.set("models", {"second": {"features": "words"}})
    sketch.set("benchmark.models", ["second"])
    found = review(sketch.predict(3, "second").root)
    statuses = {each.name: each.comparison.status for each in found.variants}
    assert statuses == {"second": "added", "first": "removed"}
    for form in ("terminal", "markdown", "json", "html"):
        assert "removed" in render(found, form, 3)


def test_a_variant_is_told_only_the_changes_that_reach_it(sketch):
    sketch.set("models.second", {"features": "words", "lr": 0.1})
    sketch.predict(0, "second").commit()
    sketch.set("train.lr", 1e-5)
    sketch.set("train.seed", 0)  # which is the default
    sketch.set("models.second.epochs", 2)
    sketch.set("features.unused", {"needs": "split", "ngrams": {"words": 1}})
    assert {each.name: each.parameters for each in review(sketch.root).variants} == {
        "first": [Change("train.lr", 0.5, 1e-5)],
        "second": [Change("models.second.epochs", 100, 2)],
    }


def test_giving_classes_readable_names_changes_no_prediction(sketch):
    sketch.set("corpus.classes", {"cat": "Felis"})
    assert verdict(sketch.predict(0, names=("Felis", "dog"))) == "identical"


def test_a_revision_with_unreadable_parameters_is_still_judged(sketch):
    params = sketch.root / "params.yaml"
    good = params.read_text()
    params.write_text("train: [")
    sketch.commit()
    params.write_text(good)
    found = review(sketch.predict(0).root)
    assert found.variants[0].comparison.verdict == "better"
    assert "cannot be read" in found.notes[0]


def test_without_the_split_examples_are_shown_by_key(sketch):
    shutil.rmtree(sketch.root / "data")
    shown = render(review(sketch.root), "terminal", 1)
    assert "first: worse" in shown
    assert "Examples have no text" in shown
    assert "    row " in shown
