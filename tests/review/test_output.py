"""The terminal, Markdown and JSON. The HTML page has tests of its own."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from newsdesk.escapes import for_terminal
from newsdesk.review.assessment import review
from newsdesk.review.markdown import prose
from newsdesk.review.output import render
from tests.review.sketches import HOSTILE, Sketch

GITHUB = MarkdownIt().enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Every text, class and changed setting tries to be markup."""
    sketch = Sketch(tmp_path_factory.mktemp("hostile"), HOSTILE, HOSTILE).worsened()
    sketch.set("corpus.keep", {HOSTILE[0]: list(HOSTILE)})
    return sketch


def inline(markdown):
    return [child for token in GITHUB.parse(markdown) for child in token.children or []]


def test_markdown_holds_users_text_only_in_code_spans(hostile):
    tokens = inline(render(review(hostile.root), "markdown", 35))
    kinds = {"text", "code_inline", "strong_open", "strong_close", "softbreak"}
    assert {token.type for token in tokens} <= kinds
    spans = {token.content for token in tokens if token.type == "code_inline"}
    assert spans >= {for_terminal(each) for each in (*HOSTILE, *map(hostile.text, range(35)))}
    assert not re.search("[@#`]|script", "".join(t.content for t in tokens if t.type == "text"))


@pytest.mark.parametrize("name", [*HOSTILE, "GH-12", "www.example.org", "_x_", "&lt;", "$a$"])
def test_a_name_inside_a_sentence_stays_text(name):
    tokens = inline(prose(f"The file {name} changed (for {name})."))
    shown = "".join(token.content for token in tokens)
    assert shown.split() == for_terminal(f"The file {name} changed (for {name}).").split()
    assert not re.search(r"[@#$&]|GH-|www", "".join(t.content for t in tokens if t.type == "text"))


@pytest.mark.parametrize("form", ["terminal", "markdown", "json", "html"])
def test_no_control_character_is_written(hostile, form):
    assert not re.search("[\x1b\x9b\u202e]", render(review(hostile.root), form, 35))


@pytest.mark.parametrize("form", ["terminal", "markdown", "json"])
def test_staleness_comes_first(hostile, form):
    """A sketch has no dvc.lock."""
    assert "stale" in render(review(hostile.root), form, 3)[:60]


def test_json_gives_the_verdict_and_each_example_with_its_own_text(hostile):
    found = json.loads(render(review(hostile.root), "json", 100))["variants"]["first"]
    assert (found["verdict"], found["judged_on"]) == ("worse", "valid")
    assert (found["difference"], found["p"]) == pytest.approx((-35 / 154, 4 * 0.5**35))
    assert {
        (each["text"], each["actual"], each["after"]) for each in found["examples"]["broken"]
    } == {(hostile.text(row), HOSTILE[row % 7], HOSTILE[(row + 1) % 7]) for row in range(35)}


@pytest.mark.parametrize("form", ["terminal", "markdown", "json", "html"])
def test_text_can_be_left_out(tmp_path, form):
    sketch = Sketch(tmp_path, texts=("confidential",)).worsened()
    assert "confidential" in render(review(sketch.root), form, 3)
    assert "confidential" not in render(review(sketch.root, text=False), form, 3)


def test_a_file_with_text_that_git_would_take_gets_a_warning(tmp_path):
    sketch = Sketch(tmp_path).worsened()
    assert "Git does not ignore" in sketch.run("newsdesk", "review", "--output", "r.html").stderr
    assert (tmp_path / "r.html").read_text().startswith("<!doctype html>")
    assert "Git" not in sketch.run("newsdesk", "review", "--output", "data/r.html").stderr


def test_every_format_gives_coverage_and_precision_once_rows_are_handed_off(tmp_path):
    sketch = Sketch(tmp_path).start().predict(35)
    sketch.commit()
    assert "coverage" not in render(review(sketch.root), "markdown", 0)
    found = review(sketch.predict(35, handed_off=14).root)
    for form in "terminal", "markdown", "html":
        assert "1.0000 → 0.9091" in (text := render(found, form, 0))  # 140 of 154
        assert "0.7727 → 0.8500" in text  # 119 of 154, and of 140
        assert "Other rows are handed off" in text
    found = review(sketch.predict(35, handed_off=154).root)
    assert "It hands off every row" in render(found, "terminal", 0)
