import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.tables import decoding
from tests.tables.forms import CLEAN, WANTED, delimited, json_lines, read

RUSSIAN = ["Не могу войти в систему", "Спасибо за помощь"]


def saved(texts, encoding):
    return delimited([WANTED, *[(text, "a") for text in texts]]).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [delimited(), delimited(separator="\t", end="\r\n"), json_lines()],
    ids=["csv", "tsv", "json"],
)
def test_the_usual_encodings_give_the_clean_table(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == CLEAN


def test_big_endian_utf16_is_read(tmp_path):
    assert read(tmp_path, ("\ufeff" + delimited()).encode("utf-16-be")) == CLEAN


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "I don’t have my card yet"),
        ("cp1252", "It costs £5 or €6"),
        ("cp1252", "Größe ändern für Müller"),
        ("utf-8", "😀😀😀✅✅ ¯\\_(ツ)_/¯"),
        ("utf-8", "itâ€™s garbled already"),
        ("utf-8", "the page says charset=cp1252, é"),
    ],
)
@pytest.mark.parametrize("before", [0, 120], ids=["first", "after a megabyte"])
def test_one_line_is_enough_to_show_the_encoding(tmp_path, encoding, text, before):
    assert read(tmp_path, saved(["plain " * 1500] * before + [text], encoding))["text"][-1] == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize("words", ["請求書が届きません", "請求書が 届きません"])
def test_a_line_of_megabytes_shows_its_encoding(tmp_path, encoding, words):
    assert read(tmp_path, saved([words * 130_000], encoding))["text"] == [words * 130_000]


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp1250", ["Zażółć gęślą jaźń, proszę", "Przesyłka nie dotarła, chcę zwrot pieniędzy"]),
        ("cp1251", RUSSIAN),
        ("koi8-r", RUSSIAN),
        ("cp1253", ["Η παραγγελία μου δεν έφτασε ακόμα", "Ευχαριστώ για τη βοήθεια"]),
        ("cp1254", ["Siparişim hâlâ gelmedi, yardım eder misiniz", "Ürünü çok beğendim"]),
        ("cp932", ["請求書が届きません"]),
        ("cp932", ["ｶｰﾄﾞが使えません①", "請求書が届きません", "注文を取り消したいです"]),
        ("cp949", ["주문한 상품이 아직 도착하지 않았습니다", "환불을 받고 싶습니다"]),
        ("gbk", ["我无法登录系统", "谢谢你们的帮助"]),
        ("big5", ["我無法登入系統", "謝謝你們的幫助"]),
    ],
)
def test_legacy_encodings_are_recognized(tmp_path, encoding, texts):
    assert read(tmp_path, saved(texts, encoding))["text"] == texts


def test_utf16_with_no_mark_is_refused_until_it_is_stated(tmp_path):
    content = saved(RUSSIAN, "utf-16-le")
    with pytest.raises(NewsdeskError, match=r"set corpus\.encoding"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding="utf-16-le")["text"] == RUSSIAN


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-8", "utf-16"])
def test_a_stated_encoding_is_for_files_that_are_not_unicode(tmp_path, encoding):
    assert read(tmp_path, delimited().encode(encoding), encoding="mac-roman") == CLEAN


def test_a_byte_order_mark_is_dropped_also_under_a_stated_encoding(tmp_path):
    assert read(tmp_path, delimited().encode("utf-8-sig"), encoding="utf-8") == CLEAN


def test_a_byte_that_breaks_the_encoding_is_reported_with_its_line(tmp_path):
    with pytest.raises(NewsdeskError, match="line 502: this is not utf-8 text"):
        read(tmp_path, saved(["café"] * 500, "utf-8") + b"caf\xe9,a\n", encoding="utf-8")
    with pytest.raises(NewsdeskError, match="line 502: this is not utf-8 text"):
        read(tmp_path, saved(["café " * 1000] * 500, "utf-8") + b"caf\xe9,a\n")


def test_a_file_cut_inside_a_character_is_not_taken_for_another_encoding(tmp_path):
    with pytest.raises(NewsdeskError, match="line 3: this is not utf-8 text"):
        read(tmp_path, "label,text\na,café\nb,café".encode()[:-1])


@pytest.mark.parametrize("encoding", ["latin-99", "base64"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(NewsdeskError, match="is not an encoding"):
        read(tmp_path, delimited(), encoding=encoding)


def test_a_character_across_the_end_of_the_evidence_is_seen_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "EVIDENCE_BYTES", len("text,label\nabc") + 1)
    assert read(tmp_path, saved(["abc請求書"], "utf-8"))["text"] == ["abc請求書"]
