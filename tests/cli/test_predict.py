import csv
import io
import json
import subprocess

import pytest

from newsdesk.cli import streams
from newsdesk.errors import NewsdeskError
from tests.projects import environment
from tests.tables import forms

HEALTH, BUSINESS = "Doctors trial cancer drug on patients", "Bank shares fall as profit drops"


@pytest.fixture
def answers(newsdesk, folders):
    def run(kind, *arguments, stdin=None):
        output = newsdesk("predict", folders[kind], *arguments, "--format", "jsonl", stdin=stdin)
        return [json.loads(line) for line in output.split("\n")[:-1]]

    return run


def test_each_line_of_standard_input_gets_one_answer_in_order(answers, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 7)
    lines = [HEALTH, "", "🙂", f"{BUSINESS}\u2028\x0c\0", "TITLE"]
    found = answers("ngrams", stdin=("\ufeff" + "\r\n".join(lines)).encode())
    assert [row["text"] for row in found] == lines
    assert [(row["label"], row["status"]) for row in found[:4]] == [
        ("m", "ok"),
        (None, "unknown"),
        (None, "unknown"),
        ("b", "ok"),
    ]
    assert found[1]["confidence"] is None


def test_top_k_gives_the_models_own_probabilities(answers, models):
    [row] = answers("ngrams", HEALTH, "--top", 9)
    given = {row[f"label{rank}"]: row[f"confidence{rank}"] for rank in ("", "_2", "_3", "_4")}
    assert given == pytest.approx(
        dict(zip("bemt", models["ngrams"].predict_proba([HEALTH])[0], strict=True)), abs=1e-5
    )
    assert list(given.values()) == sorted(given.values(), reverse=True)


def test_below_the_minimum_confidence_there_is_no_label(answers):
    sure, unsure = answers("ngrams", HEALTH, "the", "--min-confidence", 0.8)
    assert (sure["label"], unsure["label"], unsure["status"]) == ("m", None, "unsure")
    assert unsure["confidence"] < 0.8


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", f"id,Text\n1,{HEALTH}\n,\n3,{BUSINESS}\n".encode(), []),
        ("a.csv", f"Report\n\ntext;id\n{HEALTH};1\n;2\n{BUSINESS};3\n".encode("utf-16"), []),
        ("a.csv", f"id,body\n1,{HEALTH}\n2,\n3,{BUSINESS}\n".encode(), ["--column", "body"]),
        ("a.tsv", f"1\t{HEALTH}\n2\t\n3\t{BUSINESS}\n".encode(), ["--column", "2"]),
        ("a.txt", f"{HEALTH}, again\n\n{BUSINESS}".encode(), []),
        ("a.txt", f"text\n{HEALTH}\n\n{BUSINESS}".encode(), []),
        ("a.parquet", forms.parquet({"text": [HEALTH, None, BUSINESS]}), []),
    ],
    ids=[
        "csv",
        "as Excel saves it",
        "another name",
        "no header",
        "lines",
        "lines with a header",
        "parquet",
    ],
)
def test_a_files_rows_each_get_an_answer(answers, tmp_path, name, content, options):
    (tmp_path / name).write_bytes(content)
    assert [row["label"] for row in answers("ngrams", "--input", tmp_path / name, *options)] == [
        "m",
        None,
        "b",
    ]


def test_columns_may_come_in_any_order_with_extras_but_none_may_be_missing(answers, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text(f"label,CASE,text,words\nold,sentence,{HEALTH},6\n")
    [row] = answers("hybrid", "--input", path, "--keep", "label")
    [typed] = answers("hybrid", "words=6", f"text={HEALTH}", "case=sentence")
    assert row == {"input_label": "old"} | typed
    path.write_text(f"text,words\n{HEALTH},6\n")
    with pytest.raises(NewsdeskError, match='no column "case"'):
        answers("hybrid", "--input", path)


def test_several_targets_each_get_a_column(answers):
    [numbers] = answers("regression", "words=9", "case=title")
    assert numbers["spaces"] == pytest.approx(8, abs=0.6)
    [labels] = answers("multilabel", f"text={HEALTH}", "words=6", "case=sentence")
    assert (labels["health"], labels["long"], labels["health_confidence"] > 0.5) == (
        "yes",
        "False",
        True,
    )


def test_texts_stay_text_in_a_spreadsheet_and_a_terminal(newsdesk, folders):
    text = '=cmd|"bank",\x1b[2J\nshares'
    [row] = csv.DictReader(
        io.StringIO(newsdesk("predict", folders["ngrams"], text, "--format", "csv"))
    )
    assert row["text"] == f"'{text}"
    header, line = newsdesk("predict", folders["ngrams"], text).splitlines()
    assert header.split() == ["label", "confidence", "status", "text"]
    assert line.endswith(r'=cmd|"bank",\x1b[2J\nshares')


def test_bytes_that_are_not_utf8_need_their_encoding(answers):
    with pytest.raises(NewsdeskError, match="--encoding"):
        answers("ngrams", stdin="café".encode("cp1252"))
    assert (
        answers("ngrams", "--encoding", "cp1252", stdin="café".encode("cp1252"))[0]["text"]
        == "café"
    )


def test_answers_come_as_lines_arrive_and_a_closed_pipe_ends_it_quietly(folders):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = ["newsdesk", "predict", folders["ngrams"], "--format", "jsonl"]
    with subprocess.Popen(command, env=environment(), text=True, bufsize=1, **pipes) as process:
        print(HEALTH, file=process.stdin)
        assert json.loads(process.stdout.readline())["label"] == "m"
        process.stdout.close()
        print(BUSINESS, file=process.stdin)
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [("LINES.TXT", [], 5), ("header_sorted_in.csv", [], 60), ("by_class", ["--keep", "id"], 42)],
)
def test_files_as_people_export_them_get_an_answer_for_each_row(answers, name, options, rows):
    assert len(answers("ngrams", "--input", forms.CASES / name, *options)) == rows


@pytest.mark.parametrize("encoding", ["cp1254", "utf-8"])
def test_a_file_too_short_to_show_its_encoding_is_read_as_the_projects_corpus_is(
    answers, tmp_path, monkeypatch, encoding
):
    (tmp_path / "stages").mkdir()
    (tmp_path / "params.yaml").write_text("corpus: {encoding: cp1254}")
    (tmp_path / "a.csv").write_text("text\nthe dağ\n", encoding)
    monkeypatch.chdir(tmp_path)
    assert answers("ngrams", "--input", "a.csv")[0]["text"] == "the dağ"


def test_layout_options_without_a_file_are_refused(answers):
    with pytest.raises(NewsdeskError, match="Name it with --input"):
        answers("ngrams", HEALTH, "--no-header")
