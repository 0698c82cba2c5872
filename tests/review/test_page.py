"""The HTML page, in Chromium."""

import os
import pty
import shutil
import subprocess
from collections import Counter

import pytest

from newsdesk.review.assessment import review
from newsdesk.review.page import to_html
from tests.projects import Project, environment
from tests.review.sketches import HOSTILE, Sketch

MANY = tuple(f"a_long_class_name_that_has_no_spaces_{number}" for number in range(77))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a sketch's page, which must ask for nothing else and raise no complaint."""
    page, requests, complaints = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: complaints.append(what))
    file = tmp_path / "review.html"

    def open_page(sketch):
        file.write_text(to_html(review(sketch.root)), "utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert (set(requests), complaints) == ({file.as_uri()}, [])


def visible(page):
    return sorted(page.locator(".mistakes li:visible .text").all_text_contents())


def choose_group(page, name):
    labels = page.locator("[name=group] option").all_text_contents()
    index = [label.rpartition(" (")[0] for label in labels].index(name)
    page.select_option("[name=group]", index=index)


def written(page, title):
    """The texts in a chart."""
    return page.locator(".drawing", has_text=title).locator("text").all_text_contents()


def test_mistakes_can_be_filtered_by_class_outcome_and_text(show, tmp_path):
    sketch = Sketch(tmp_path).start().predict(10)
    sketch.commit()
    page = show(sketch.predict(30))
    assert len(visible(page)) == 30
    choose_group(page, "dog")
    assert visible(page) == sorted(map(sketch.text, range(1, 30, 2)))
    page.select_option("[name=outcome]", "broken")
    assert visible(page) == sorted(map(sketch.text, range(11, 30, 2)))
    page.fill("[name=words]", "TEXT 23")
    assert (visible(page), page.inner_text("output")) == (["text 23"], "1 shown")


def test_the_page_has_curves_and_a_confusion_matrix_below_a_stale_warning(show, tmp_path):
    page = show(Sketch(tmp_path).worsened(30))
    assert "stale" in page.inner_text("main > :first-child")
    assert written(page, "Valid loss")[-3:] == ["train", "before", "now"]
    assert written(page, "Confusion")[-8:] == ["62", "-15", "15", "+15", "15", "+15", "62", "-15"]


def test_of_many_classes_the_matrix_has_the_most_confused_and_a_table_has_their_pairs(
    show, tmp_path
):
    names = tuple(f"class {number:02}" for number in range(77))
    page = show(Sketch(tmp_path, names).worsened(19))  # classes 0 to 18 each lose a row to the next
    assert {text for text in written(page, "Confusion") if text in names} == set(names[:20])
    first = page.locator(".pairs tbody tr").first.locator("td").all_inner_texts()
    assert first == ["class 00", "class 01", "1 +1"]


def test_numbers_are_plotted_against_their_targets_only_where_those_are_at_hand(
    show, built, tmp_path
):
    project = built("diabetes", "--preset", "diabetes")
    page = show(project)
    assert {"actual", "predicted", "300"} <= set(written(page, "Predicted against actual"))

    project.run("git", "clone", "--quiet", ".", tmp_path / "clone")
    page = show(Project(tmp_path / "clone"))
    assert not written(page, "Predicted against actual")
    assert "is off by" in page.inner_text(".mistakes li")


def test_charts_follow_a_dark_screen(show, tmp_path):
    page = show(Sketch(tmp_path).worsened())
    page.emulate_media(color_scheme="dark")
    fills = "all => [...new Set(all.map(each => getComputedStyle(each).fill))]"
    ink = page.evaluate("getComputedStyle(document.body).color")
    assert page.locator(".drawing").first.locator("text").evaluate_all(fills) == [ink]


def test_a_review_in_the_terminal_imports_no_drawing_library(tmp_path):
    done = Sketch(tmp_path).worsened().run("newsdesk", "review", PYTHONPROFILEIMPORTTIME="1")
    assert "numpy" in done.stderr
    assert "matplotlib" not in done.stderr


@pytest.mark.parametrize("classes", [HOSTILE, HOSTILE + MANY[:14]], ids=["few classes", "many"])
def test_markup_in_texts_and_classes_stays_text(show, tmp_path, classes):
    sketch = Sketch(tmp_path, classes, HOSTILE).worsened()
    page = show(sketch)
    tags = Counter(page.eval_on_selector_all("*", "all => all.map(each => each.localName)"))
    assert (tags["script"], tags["img"]) == (1, 0)
    assert page.title() != "ran"
    assert set(visible(page)) >= {sketch.text(row) for row in (0, 1, 2, 3, 4, 6)}
    choose_group(page, HOSTILE[0])
    assert visible(page) == sorted(map(sketch.text, range(0, 35, len(classes))))


@pytest.mark.parametrize("classes", [("cat", "dog"), MANY[:11], MANY, ()], ids=len)
def test_the_page_fits_a_phone_and_a_laptop(show, tmp_path, classes):
    page = show(Sketch(tmp_path, classes, ("long" * 80,)).worsened())
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".drawing svg").last.is_visible()


def test_a_page_meant_for_a_terminal_goes_to_a_file_that_git_ignores(tmp_path):
    sketch = Sketch(tmp_path).worsened()
    sketch.commit()
    ours, theirs = pty.openpty()
    command = ["newsdesk", "review", "--format", "html"]
    subprocess.run(command, cwd=tmp_path, env=environment(), stdout=theirs, check=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert (tmp_path / "data/review.html").is_file()
    assert not sketch.run("git", "status", "--porcelain").stdout
