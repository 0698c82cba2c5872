"""Labels as people type and export them, from `init`'s guess to the split's targets."""

import json
from collections import Counter

import pytest

from newsdesk.corpus.collect import collect_corpus, collected
from newsdesk.corpus.split import split_corpus
from newsdesk.errors import NewsdeskError
from newsdesk.project.init.blueprint import dump, override
from newsdesk.project.init.own_data import from_data
from newsdesk.project.init.survey import Roles
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.params import check_params
from newsdesk.tasks.classes import Classes
from tests.tables.forms import CASES, WANTED, delimited, zipped

NAMED, NUMBERED, UNNAMED = Roles(("label",), ("text",)), Roles(("2",), ("1",)), Roles()
TEAMS = ("billing", "bugs", "shipping")
TAGS = [["a"], ["b"], ["c"], ["a", "b"], ["c", "b"], ["a", "b", "c"]]


def split(sources, roles=NAMED, **stated):
    """The `corpus` section that `init` writes, what it says, and the split that follows."""
    overrides = {f"corpus.{key}": value for key, value in stated.items()}
    blueprint = from_data(sources, roles, overrides)
    override(blueprint.params, overrides)
    params = check_params(parse_yaml(dump(blueprint.params), "params.yaml"))
    return (
        params.corpus,
        "\n".join(blueprint.notes),
        split_corpus(sources, params.corpus, params.split),
    )


def counts(found):
    """The rows of each class, or of each tag."""
    task = found.targets.task
    rows = [row for part in found.targets.parts.values() for row in task.spelled(part.targets)]
    if isinstance(task, Classes):
        return Counter(label for [label] in rows)
    return Counter(tag for [cell] in rows for tag in cell.split("|") if cell != "(none)")


@pytest.fixture
def saved(tmp_path):
    def save(labels, name="train"):
        rows = [(f"text {name} {at}", label) for at, label in enumerate(labels * 10)]
        (path := tmp_path / f"{name}.csv").write_text(delimited([WANTED, *rows]))
        return {name: path}

    return save


@pytest.mark.parametrize(
    ("name", "roles", "expected"),
    [
        ("label_lists.jsonl", UNNAMED, dict.fromkeys(TEAMS, 16)),
        ("float_mixed.csv", NAMED, dict.fromkeys("012", 20)),
        ("labels_joined.csv", NAMED, dict.fromkeys(TEAMS, 25)),
        ("ft_multi.txt", UNNAMED, dict.fromkeys(TEAMS, 25)),
        ("ft_comma.txt", UNNAMED, dict.fromkeys(TEAMS, 20)),
        ("nested_export.json", UNNAMED, dict.fromkeys(TEAMS, 20)),
        ("by_class", UNNAMED, dict.fromkeys(TEAMS, 14)),
        ("parts_object.json", NUMBERED, dict.fromkeys(TEAMS, 20)),
        ("one_word_label.csv", NAMED, {"0": 19, "1": 20, "2": 20, "unsure": 1}),
    ],
)
def test_published_shapes_give_their_labels(name, roles, expected):
    corpus, _, found = split({"train": CASES / name}, roles)
    assert (counts(found), len(corpus.inputs)) == (expected, 1)


def test_parts_inside_a_file_are_kept_and_a_file_of_its_own_replaces_one(tmp_path):
    sources = {"train": CASES / "parts_object.json"}
    tests = json.loads(sources["train"].read_text())["test"]
    assert split(sources, NUMBERED)[2].tables["test"]["1"] == [text for text, _ in tests]
    (tmp_path / "t.csv").write_text(delimited(tests[:6]))
    _, said, found = split(sources | {"test": tmp_path / "t.csv"}, NUMBERED)
    assert (len(found.tables["test"]), "did not read test" in said) == (6, True)


@pytest.mark.parametrize("above", [("",), ("train/", "test/")])
def test_folders_of_classes_are_collected_whole_even_if_one_is_called_training(tmp_path, above):
    for name in (f"{a}{b}/{n}.txt" for a in above for b in ("training", "pay") for n in range(9)):
        (path := tmp_path / "mail" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"about {name}")
    collect_corpus(str(tmp_path / "mail"), tmp_path / "copy")
    sources = {
        part.replace("all", "train"): path for part, path in collected(tmp_path / "copy").items()
    }
    found = split(dict(sorted(sources.items(), reverse=True)), UNNAMED)[2]
    assert counts(found) == dict.fromkeys(("training", "pay"), 9 * len(above))


@pytest.mark.parametrize("packed", [False, True])
def test_a_legacy_encoding_is_said_and_recorded(tmp_path, packed):
    content = (CASES / "turkish_cp1254.csv").read_bytes()
    (tmp_path / "a").write_bytes(
        zipped({"train.csv": content, "test.csv": content}) if packed else content
    )
    corpus, said, found = split({"train": tmp_path / "a"})
    assert (corpus.encoding, "encoding: cp1254" in said) == ("cp1254", True)
    assert any("güzel beğendim hızlı başarılı" in part["text"] for part in found.tables.values())


def test_whole_numbers_are_one_class_across_files_and_codes_stay_as_typed(saved):
    sources = saved(["1", "7", "007", "NA", "1.5"]) | saved(["1.0", "1.0", "7,0"], "test")
    found = split(sources, task="classification")[2]
    assert counts(found) == {"1": 30, "7": 20, "007": 10, "NA": 10, "1.5": 10}


@pytest.mark.parametrize(
    "labels",
    [["['a']", "['b']", "[]"], ['{"choices": ["a"]}', "b", ""], ['["a"]', '[" B "]', '[""]']],
)
def test_a_list_of_one_is_that_label_and_an_empty_one_is_none(saved, labels):
    found = counts(split(saved(labels))[2])
    assert {label.lower(): rows for label, rows in found.items()} == {"a": 10, "b": 10}


@pytest.mark.parametrize(
    "join",
    [
        *(mark.join for mark in ("#", "|", ", ", ";")),
        json.dumps,
        repr,
        lambda tags: repr(tags).replace(",", ""),
    ],
)
def test_tags_in_one_cell_are_read_however_they_are_joined(saved, join):
    corpus, said, found = split(saved(list(map(join, TAGS))))
    assert (corpus.task, counts(found)) == ("multilabel", {"a": 30, "b": 40, "c": 30})
    assert "30 rows with more than one" in said
    assert {cell for part in found.tables.values() for cell in part["label"]} == {
        json.dumps(sorted(tags)) for tags in TAGS
    }


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["0", "12", "3", "0,12", "3,12", "0,3,12"], {"0": 30, "3": 30, "12": 40}),
        (["[0 12]", "[3]", "[]"], {"0": 10, "3": 10, "12": 10}),
        (["[1, 0, 1]", "[0, 1, 1]"], {"0": 10, "1": 10, "2": 20}),
        (["[1, 0, 0]", "[0, 0, 1]"], {"0": 10, "2": 10}),
        (["C#", "F#", "Go", "C#|Go", "F#|C#"], {"C#": 30, "F#": 20, "Go": 20}),
        (["Food, Drink", "Arts, Crafts", "Toys"], None),
        (["pay", "pay|late", "pay|twice", "bug|crash"], None),
        (["good", "bad", "very good", "very bad"], None),
    ],
)
def test_tags_are_told_from_classes_whose_names_hold_a_separator(saved, labels, expected):
    assert counts(split(saved(labels))[2]) == (expected or dict.fromkeys(labels, 10))


@pytest.mark.parametrize(
    "labels",
    [["1", "5", "1,5", "2", "2,5"], ["1", "2", "1,2", "2,1", "1,05"], ["1", "2", "1,2", "2,2"]],
)
def test_decimal_commas_are_not_tags(saved, labels):
    assert split(saved(labels))[0].task != "multilabel"


@pytest.mark.parametrize(
    ("labels", "other", "tags"),
    [
        (["0", "12", "3", "0,12", "3,12"], "regression", 3),
        (["bug", "idea", "bug, idea"], "classification", 2),
        (["food#price", "food#taste", "wine#price", "wine#taste"], "classification", 4),
        (["a", "b", "c", "a b", "b c", "a c"], "classification", 3),
    ],
)
def test_what_may_be_tags_or_not_is_asked_about(saved, labels, other, tags):
    with pytest.raises(NewsdeskError, match=f"Add --task {other} or --task multilabel"):
        split(saved(labels))
    assert split(saved(labels), task=other)[2].targets.task.targets == ("label",)
    assert len(split(saved(labels), task="multilabel")[2].targets.task.targets) == tags


def test_several_labels_in_a_list_are_no_class_but_ranges_are(saved):
    with pytest.raises(NewsdeskError, match=r"several labels in one cell.*multilabel"):
        split(saved(['["a"]', '["a", "b"]']), task="classification")
    ranges = ["[0, 10]", "[10, 20]"]
    assert sorted(counts(split(saved(ranges), task="classification")[2])) == ranges


def test_numbered_tags_take_their_names_from_the_settings(saved):
    found = split(saved(["0|1", "1"]), tag_separator="|", classes={"0": "joy", "1": "fear"})[2]
    assert counts(found) == {"joy": 10, "fear": 20}


def test_flat_exports_of_labelling_tools_need_no_column_named(tmp_path):
    notes = [{"text": f"ticket {at}", "id": at} for at in range(40)]
    studio = [
        note
        | {"topic": TEAMS[at % 3], "annotator": at % 2, "annotation_id": at, "lead_time": at / 7}
        for at, note in enumerate(notes)
    ]
    doccano = [
        note | {"labels": [TEAMS[at % 3]], "Comments": ["hm"] if at < 5 else []}
        for at, note in enumerate(notes)
    ]
    for rows in studio, doccano:
        (tmp_path / "a.json").write_text(json.dumps(rows))
        corpus, _, found = split({"train": tmp_path / "a.json"}, UNNAMED)
        assert (corpus.inputs, sorted(counts(found))) == (("text",), list(TEAMS))


def test_a_word_among_amounts_is_still_named_with_its_row(saved):
    with pytest.raises(NewsdeskError, match='"unsure" in row 31'):
        split(saved([*(f"{at}.5" for at in range(30)), "unsure"]))


def test_a_test_file_with_no_usable_label_is_refused(saved):
    with pytest.raises(NewsdeskError, match=r'hidden_test\.csv has no usable label.*"-1"'):
        split({"train": CASES / "int_train.csv", "test": CASES / "hidden_test.csv"})
    with pytest.raises(NewsdeskError, match=r"test\.csv has no usable label: it has 0, 1"):
        split(saved(["ham", "spam"]) | saved(["0", "1"], "test"))


@pytest.mark.parametrize(("missed", "helps"), [("rare", True), ("common", False), ("new", False)])
def test_a_lift_is_advised_only_for_a_rare_class_that_training_has(missed, helps):
    task = Classes(("y",), (0.9, 0.1), ("common", "rare"), ("common", "rare", "new"), ("new",))
    advice = task.advice(
        {name: {"rows": 3, "recall": float(name != missed)} for name in task.names}
    )
    assert advice[0] == f"It finds no row of {missed}."
    assert any("rare_lift" in line for line in advice) == helps
