import re

import pytest
from typer.main import get_command

from newsdesk.cli.main import app
from newsdesk.errors import NewsdeskError


@pytest.mark.parametrize("command", ["", *get_command(app).commands])
def test_every_help_has_an_example(newsdesk, command):
    assert re.search(rf"Examples?:\n.*newsdesk {command}", newsdesk(*command.split(), "--help"))


def test_the_lines_of_an_explanation_add_up_to_its_score(newsdesk, folders):
    header, *lines = newsdesk(
        "explain", folders["ngrams"], "Doctors trial a cancer drug", "--top", 2
    ).splitlines()
    first = {line.rsplit(maxsplit=4)[0]: float(line.split()[-4]) for line in lines}
    assert header.split()[0] == "m"
    assert list(first)[2:] == ["(3 more)", "(baseline)", "= score", "probability"]
    assert sum(list(first.values())[:4]) == pytest.approx(first["= score"], abs=0.003)


def test_explain_shows_a_word_and_each_classs_strongest(newsdesk, folders):
    assert newsdesk("explain", folders["ngrams"], "--word", "Film").splitlines()[1].startswith("e ")
    assert re.search("^m .*patients", newsdesk("explain", folders["ngrams"]), re.MULTILINE)
    assert "does not know" in newsdesk("explain", folders["ngrams"], "--word", "🙂")
    assert "knows nothing" in newsdesk("explain", folders["ngrams"], "🙂")


def test_explain_takes_columns_for_a_model_that_reads_them(newsdesk, folders):
    assert "words = 12" in newsdesk("explain", folders["regression"], "words=12", "case=title")
    with pytest.raises(NewsdeskError, match="reads no text"):
        newsdesk("explain", folders["regression"])


def test_a_variant_is_found_from_anywhere_in_its_project(newsdesk, tickets, monkeypatch):
    monkeypatch.chdir(tickets.root / "plots")  # which has a folder named like the variant
    assert (
        newsdesk("predict", "ngrams", "New film tops the box office")
        .splitlines()[1]
        .startswith("e ")
    )
    assert f"{tickets.metrics('bow')['test']['macro_f1']:.4f}" in newsdesk("scores")
    with pytest.raises(NewsdeskError, match="Did you mean ngrams"):
        newsdesk("predict", "ngram", "text")
    with pytest.raises(NewsdeskError, match=r"train\.checkpoints"):
        newsdesk("predict", "ngrams", "text", "--checkpoint", 1)
