import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.errors import NewsdeskError
from newsdesk.tables.layout import Layout
from newsdesk.tables.reader import read_table, stream_table
from tests.tables.forms import CASES, CLEAN, ROWS, WANTED, delimited, read

SAVED = {
    "commas": delimited(),
    "tabs": delimited(separator="\t"),
    "semicolons": delimited(separator=";"),
    "bars": delimited(separator="|"),
    "Excel's sep line": "sep=;\n" + delimited(separator=";"),
    "a sep line with an unusual separator": "sep=^\r\n" + delimited(separator="^"),
    "CRLF": delimited().replace("\n", "\r\n"),
    "CR": delimited().replace("\n", "\r"),
    "doubled CR": delimited(end="\r\r\n"),
    "no final line end": delimited().rstrip(),
    "every cell quoted": delimited(quoting=csv.QUOTE_ALL),
    "every cell quoted, between tabs": delimited(separator="\t", quoting=csv.QUOTE_ALL),
    "a title": "Tickets\n" + delimited(),
    "a padded title and a gap": "Tickets,\n,\n" + delimited(),
    "a title with other separators": "Tickets, March\n\n" + delimited(separator=";"),
    "empty rows": "\n" + delimited([ROWS[0], [], *ROWS[1:3], ["", " "], [""] * 4, *ROWS[3:], []]),
    "a separator after each row": delimited([[*row, ""] for row in ROWS]),
    "a separator after each row of data": delimited([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "an empty first column": delimited([["", *row] for row in ROWS]),
    "spaces around names": delimited([[" text", "label "], *ROWS[1:]]),
    "a space after each comma": delimited(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "backslashes before quotes": delimited(
        doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL
    ),
    "single quotes": delimited(quotechar="'"),
    "every cell in single quotes": delimited(separator=";", quotechar="'", quoting=csv.QUOTE_ALL),
    "an unusual separator": delimited(separator="~"),
    "rows without the unnamed cells": delimited([[*row, "", ""] for row in ROWS[:3]] + ROWS[3:]),
    "two files joined": delimited([*ROWS[:3], ROWS[0], *ROWS[3:]]),
}


@pytest.mark.parametrize("wanted", [WANTED, ("label",), ()])
@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path, form, wanted):
    assert read(tmp_path, SAVED[form], wanted=wanted) == CLEAN


def test_names_in_another_case_are_found_below_a_title_as_wide_as_the_table(tmp_path):
    content = "Exported,today\n" + delimited([["TEXT", "Label"], *ROWS[1:]])
    assert read(tmp_path, content) == {"TEXT": CLEAN["text"], "Label": CLEAN["label"]}


def test_published_dialects_give_every_row():
    spark = read_table(CASES / "backslash_quotes.csv", WANTED)
    assert spark["text"][1] == 'Help blank my screen error today "now", ok'
    at = read_table(CASES / "at_separator.txt", ("1", "2"))
    assert at["1"][0] == "Fee , my price payment since please ."
    short = read_table(CASES / "short_rows.csv", WANTED)
    fasttext = read_table(CASES / "ft_comma.txt")
    for labels in spark["label"], at["2"], short["label"], fasttext["label"]:
        assert labels == ["billing", "bugs", "shipping"] * 20


@pytest.mark.parametrize("separator", ",\t")
def test_backslashes_are_judged_on_the_whole_file_and_others_stay(tmp_path, separator):
    lines = ["text~label", *["in C:\\new folder~a"] * 25_000, r'"say \"no\", to \\"~b']
    texts = read(tmp_path, "\n".join(lines).replace("~", separator))["text"]
    assert texts[-2:] == ["in C:\\new folder", 'say "no", to \\']


def test_a_backslash_before_a_quote_is_text_in_a_standard_file(tmp_path):
    texts = ["a, C:\\", 'say \\"no\\"']
    assert read(tmp_path, delimited([WANTED, *zip(texts, "ab", strict=True)]))["text"] == texts


def test_an_apostrophe_may_be_escaped_between_single_quotes(tmp_path):
    columns = read(tmp_path, "'it\\'s late, again',a\n'fine',b\n", wanted=("1", "2"))
    assert columns["1"] == ["it's late, again", "fine"]


@pytest.mark.parametrize("separator", ",\t")
def test_a_few_texts_in_single_quotes_keep_them(tmp_path, separator):
    texts = ["'Jaws'", "'Tis late", "the dogs'", "plain"]
    content = delimited([WANTED, *zip(texts, "abab", strict=True)], separator)
    assert read(tmp_path, content)["text"] == texts


@pytest.mark.parametrize("wanted", [("1",), ()])
def test_a_mark_in_every_text_of_a_list_is_no_separator(tmp_path, wanted):
    texts = ["thanks @ann for it", "ask @bob about that", "hi @cy"]
    assert read(tmp_path, "\n".join(texts), "a.txt", wanted, header=False) == {"1": texts}


def test_settings_are_spelt_as_flags_where_they_are_flags(tmp_path):
    with pytest.raises(NewsdeskError, match=r"add --quoting\. .* add --no-quoting\."):
        read(tmp_path, 'text,label\n"open,x\nsize 5",x\n', as_flags=True)
    with pytest.raises(NewsdeskError, match=r'"see corpus\.header"\..* check --separator'):
        read(tmp_path, "text,label\nsee corpus.header\n", as_flags=True)


def test_decimal_commas_between_semicolons_stay_in_their_cells(tmp_path):
    columns = read(tmp_path, "1,5;2,5;a\n3,5;4,5;a\n", wanted=("3",))
    assert columns == {"1": ["1,5", "3,5"], "2": ["2,5", "4,5"], "3": ["a", "a"]}


@pytest.mark.parametrize("wanted", [("text",), ()])
def test_the_index_that_pandas_saves_is_named_by_its_place(tmp_path, wanted):
    columns = read(tmp_path, ",text\n0,a\n1,b\n", wanted=wanted)
    assert columns == {"column 1": ["0", "1"], "text": ["a", "b"]}


def test_commas_in_a_single_column_are_punctuation(tmp_path):
    columns = read(tmp_path, 'text\nwell, yes\n"no, sir"\n', wanted=("text",))
    assert columns == {"text": ["well, yes", "no, sir"]}


def test_a_plain_list_of_texts_keeps_every_line_as_typed(tmp_path):
    lines = ['"Hi" she said', "", "text", "a, b\tc"]
    columns = read(tmp_path, "\n".join(lines), "texts.txt", columns=("text",))
    assert columns == {"text": [line for line in lines if line]}


def test_a_header_alone_gives_one_empty_block(tmp_path):
    (tmp_path / "t.csv").write_text("text,label\n")
    blocks = list(stream_table(tmp_path / "t.csv", WANTED))
    assert [block.columns for block in blocks] == [{"text": [], "label": []}]


@pytest.mark.parametrize(
    "texts",
    [
        ['"never closed', "second", "third"],
        ['"opens', "between", 'closes 5"'],
        ['"opens', 'closes"', "last"],
        ['"Hi" she said', 'a 5" disk', "last"],
        ['"A whole quotation"', "second", "third"],
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_stray_quotes_between_tabs_are_text(tmp_path, texts, order):
    rows = [WANTED, *zip(texts, "abc", strict=True)]
    content = "".join("\t".join(row[::order]) + "\n" for row in rows)
    assert read(tmp_path, content, "data.tsv") == {"text": texts, "label": ["a", "b", "c"]}


def test_the_quotes_that_excel_puts_around_commas_between_tabs_are_removed(tmp_path):
    columns = read(tmp_path, 'text\tlabel\n"a, b"\tx\nc\ty\nd\tz\n', "data.txt")
    assert columns["text"] == ["a, b", "c", "d"]


def test_quoting_is_judged_on_the_whole_file(tmp_path):
    rows = [WANTED, *[("plain", "a")] * 25_000, ("late\nbreak", "b")]
    assert read(tmp_path, delimited(rows, "\t"))["text"][-2:] == ["plain", "late\nbreak"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,label\na,x\n"open,y\nb,x\n', "line 3: a quote opens.*corpus.quoting"),
        ('text,label\n"open,y\nb,x\n"c, d",x\n', "line 2: a quote opens.*corpus.quoting"),
        ('text,label\na,x\n"open,x\nb,y\nsize 5",y\n', "line 3: .*rows of their own"),
        ('label,text\nx,"open\nx,size 5"\n', "line 2: .*rows of their own"),
        ('text\tlabel\n"a ""b"""\tx\n"c\ty\nd"\tz\n', "line 3: .*rows of their own"),
        ('text,label\n"a\nb",x\nc,d,y\n', "line 4: this row has 3 cells, but the table has 2"),
        ("text,label\na,b,x\nc,d,y\n", "line 2: this row has 3 cells"),
        ("text,label\na,x\nbroken\nline,y\n", 'line 3: this row has 1 cell.*"broken"'),
        ("sep=;\ntext;label\na\n", "line 3: this row has 1 cell"),
        ("text,label,\n" + "a,x,\n" * 25_000 + "b,c,x\n", 'line 25002: "x" .* has no name'),
        ("text,label,text\na,x,b\n", '2 columns named "text"'),
        ("a,x\nb,y\n", 'no column "text". Its first row is: a, x. .* by number'),
        ("txt,lable\na,x\n", "Did you mean txt?"),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_a_file_that_cannot_be_read_for_certain_names_the_line_and_cause(
    tmp_path, content, message
):
    with pytest.raises(NewsdeskError, match=message):
        read(tmp_path, content)


def test_the_stated_quoting_settles_an_ambiguous_file(tmp_path):
    content = 'text,label\n"open,x\nsize 5",x\n'
    assert read(tmp_path, content, quoting=True)["text"] == ["open,x\nsize 5"]
    assert read(tmp_path, content, quoting=False)["text"] == ['"open', 'size 5"']


def test_a_letter_with_commas_and_line_breaks_is_one_cell(tmp_path):
    assert read(tmp_path, 'text,label\n"Hi,\nthanks",x\nb,x\n')["text"] == ["Hi,\nthanks", "b"]


@pytest.mark.parametrize(("stated", "separator"), [("tab", "\t"), ("\\t", "\t"), ("~", "~")])
def test_a_stated_separator_is_used(tmp_path, stated, separator):
    assert read(tmp_path, delimited(separator=separator), separator=stated) == CLEAN


@pytest.mark.parametrize("separator", ["", "::", '"'])
def test_an_impossible_separator_is_refused(tmp_path, separator):
    with pytest.raises(NewsdeskError, match=r"corpus\.separator"):
        read(tmp_path, delimited(), separator=separator)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text,id\na,1\n,\n\nb,2\n,\n\n", ["a", "", "b", ""]),
        ("text\na\n\nb\n\n\n", ["a", "", "b"]),
        ('text\na\n""\n', ["a", ""]),
        ("text\na\n" + "\n" * 45_000 + "b\n", ["a", *[""] * 45_000, "b"]),
    ],
    ids=["empty cells", "blank lines", "a quoted empty cell", "blank lines across blocks"],
)
def test_empty_rows_are_kept_on_request(tmp_path, content, texts):
    (tmp_path / "t.csv").write_text(content)
    blocks = stream_table(tmp_path / "t.csv", ["text"], keep_empty=True)
    assert [cell for block in blocks for cell in block["text"]] == texts
    assert read_table(tmp_path / "t.csv", ["text"])["text"] == list(filter(None, texts))


@pytest.mark.parametrize(
    ("text", "rows"), [("short", 45_000), ("a line\n" * 10_000, 100)], ids=["short", "long"]
)
def test_blocks_are_bounded_in_rows_and_in_size(tmp_path, text, rows):
    (tmp_path / "t.csv").write_text(delimited([WANTED, *[(text, n) for n in range(rows)]]))
    blocks = list(stream_table(tmp_path / "t.csv", WANTED))
    assert max(map(len, blocks)) <= min(20_000, 3e6 / len(text))
    assert [cell for block in blocks for cell in block["label"]] == list(map(str, range(rows)))


TEXTS = st.text(st.sampled_from('ab ,;|"\n\0é😀'), max_size=8)


@given(st.lists(TEXTS, max_size=6), st.sampled_from(",;|\t"), st.sampled_from(["\n", "\r\n"]))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, separator, end):
    labels = [f"class {number}" for number in range(len(texts))]
    content = delimited([WANTED, *zip(texts, labels, strict=True)], separator, end)
    assert read(tmp_path_factory.getbasetemp(), content) == {"text": texts, "label": labels}


@given(st.lists(st.text(st.sampled_from('a ,"'), max_size=4), max_size=8))
def test_unquoted_text_between_tabs_never_loses_a_row(tmp_path_factory, texts):
    content = "text\tlabel\n" + "".join(f"{text}\t{n}\n" for n, text in enumerate(texts))
    try:
        labels = read(tmp_path_factory.getbasetemp(), content)["label"]
    except NewsdeskError:
        labels = read(tmp_path_factory.getbasetemp(), content, quoting=False)["label"]
    assert labels == [str(number) for number in range(len(texts))]


@pytest.mark.parametrize(
    ("name", "wanted", "rows"),
    [
        ("banking77_train.csv", ("text", "category"), 10_003),
        ("banking77_test.csv", ("text", "category"), 3_080),
        ("english_spanish.csv", ("text", "language"), 2_000),
    ],
)
def test_public_csv_files_have_their_published_sizes(shared, name, wanted, rows):
    assert len(read_table(shared / "datasets" / name, wanted)) == rows


@pytest.mark.parametrize("wanted", [("2", "1"), ()])
def test_the_sms_messages_are_read_as_typed(shared, wanted):
    path = shared / "datasets" / "sms_spam.tsv"
    lines = path.read_text("utf-8").removesuffix("\n").split("\n")
    assert read_table(path, wanted)["2"] == [line.split("\t")[1] for line in lines]
    assert len(lines) == 5_574


@pytest.mark.parametrize("stated", [{"separator": "\t", "quoting": False}, {}])
def test_the_news_archive_keeps_the_rows_with_unclosed_quotes(shared, stated):
    names = ("ID", "TITLE", "URL", "PUBLISHER", "CATEGORY", "STORY", "HOSTNAME", "TIMESTAMP")
    layout = Layout(columns=names, member="newsCorpora.csv", **stated)
    assert len(read_table(shared / "downloads" / "news+aggregator.zip", (), layout)) == 16_024
