import json

import pytest

from newsdesk.cells import concatenate
from newsdesk.errors import NewsdeskError
from newsdesk.tables.reader import read_table, stream_parts
from tests.tables.forms import CASES, CLEAN, ROWS, WANTED, delimited, read, records, xlsx, zipped

TEXTS = {"good/1.txt": "fine\r\nday\n", "good/old/2.txt": "lovely", "bad/1": "awful", "bad/2": ""}
CLUTTER = {"README.md": "About", "good/.DS_Store": "\0", "urls.txt": "x"}


@pytest.fixture(params=["folder", "zip"])
def saved(request, tmp_path):
    def save(files):
        if request.param == "zip":
            (tmp_path / "a").write_bytes(
                zipped({f"top/{key}": each for key, each in files.items()})
            )
        else:
            for name, content in files.items():
                (path := tmp_path / "a" / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "a"

    return save


def parts_of(path, wanted=WANTED):
    parts, others = stream_parts(path, wanted)
    return {part: concatenate(blocks).columns for part, blocks in parts.items()}, others


def test_a_folder_for_each_class_gives_a_row_for_each_file(saved):
    assert read_table(saved(TEXTS | CLUTTER)).columns == {
        "id": ["bad/1", "bad/2", "good/1.txt", "good/old/2.txt"],
        "text": ["awful", "", "fine\nday", "lovely"],
        "label": ["bad", "bad", "good", "good"],
    }


@pytest.mark.parametrize("prefix", ["", "reviews-"])
def test_folders_above_the_classes_are_parts(saved, prefix):
    files = {f"{prefix}train/{name}": text for name, text in (TEXTS | CLUTTER).items()}
    files |= {f"{prefix}train/unsup/1.txt": "so so", f"{prefix}test/bad/9.txt": "dire"}
    parts, others = parts_of(saved(files))
    assert parts["train"]["label"] == ["bad", "bad", "good", "good", ""]
    assert (parts["test"]["text"], parts["test"]["label"], others) == (["dire"], ["bad"], [])


def test_the_files_of_classes_settle_their_encoding_together(saved):
    texts = ["Siparişim hâlâ gelmedi, yardım eder misiniz", "Ürünü çok beğendim", "kış", "şık"]
    files = {name: text.encode("cp1254") for name, text in zip(sorted(TEXTS), texts, strict=True)}
    assert read_table(saved(files))["text"] == texts


def test_a_file_of_a_class_that_is_not_text_is_named(saved):
    with pytest.raises(NewsdeskError, match=r"good/3\.png in a.* is not"):
        read_table(saved(TEXTS | {"good/3.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}))


def test_files_named_as_parts_are_parts(saved):
    files = {"train.csv": delimited(), "dev.tsv": delimited(ROWS[:2], "\t"), "extra.csv": "x"}
    parts, [other] = parts_of(saved(files))
    assert (parts["train"], parts["valid"]["label"]) == (CLEAN, ["business"])
    assert other.endswith("extra.csv")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"Train": records(), "val": records()[:1], "oos_train": records()}).encode(),
        zipped({"a.json": json.dumps({"train": ROWS, "val": ROWS[:2], "oos_train": ROWS})}),
        xlsx(train=ROWS, validation=ROWS[:2], oos_train=ROWS),
    ],
    ids=["json", "zipped json", "xlsx"],
)
def test_keys_and_sheets_named_as_parts_are_parts(tmp_path, content):
    assert read(tmp_path, content, member="oos_train") == CLEAN
    parts, others = parts_of(tmp_path / "data.csv")
    assert (parts["train"], parts["valid"]["label"], others) == (CLEAN, ["business"], ["oos_train"])


def test_members_that_are_not_parts_must_be_chosen_from(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"en": records(), "fr": records()}))
    with pytest.raises(NewsdeskError, match=r"keys are: en, fr\. Set corpus\.member"):
        stream_parts(tmp_path / "a.json", WANTED)


def test_the_published_shapes_give_their_rows():
    assert read_table(CASES / "by_class")["label"] == sorted(["billing", "bugs", "shipping"] * 14)
    parts, _ = parts_of(CASES / "parts_object.json", ("1", "2"))
    assert {part: len(columns["2"]) for part, columns in parts.items()} == {"train": 48, "test": 12}


def test_a_zips_table_goes_before_the_folders_beside_it(tmp_path):
    assert read(tmp_path, zipped(TEXTS | {"a.csv": delimited()})) == CLEAN
