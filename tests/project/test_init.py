import gzip
import re
from dataclasses import replace

import numpy as np
import pytest

from newsdesk.cells import Table
from newsdesk.corpus.split import split_corpus
from newsdesk.errors import NewsdeskError
from newsdesk.project.init.blueprint import dump, parse_overrides
from newsdesk.project.init.bundled import from_preset
from newsdesk.project.init.create import create
from newsdesk.project.init.own_data import from_data
from newsdesk.project.init.survey import Roles, assign_roles, choose_id, guess_task
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.params import check_params
from newsdesk.tables.clean import write_csv
from tests.tables import forms

RANDOM = np.random.default_rng(0)
NAMED = Roles(label=("label",), text=("text",))


def table(**columns):
    return Table({name: list(map(str, cells)) for name, cells in columns.items()})


def params_of(blueprint):
    return check_params(parse_yaml(dump(blueprint.params), "params.yaml"))


def test_with_no_input_named_every_column_but_ids_gets_a_role(headlines):
    found, _ = assign_roles(
        table(
            row=range(200),
            ticket=[f"T-{at}" for at in range(200)],
            title=headlines[0][:200],
            price=[f"{each:.2f}".replace(".", ",") for each in RANDOM.random(200)],
            plan=["free", "pro"] * 100,
            zip=["00501", "00544"] * 100,
            customer_id=[at % 50 for at in range(200)],
            created=[f"2026-03-{1 + at % 28:02} 10:{at % 60:02}:00" for at in range(200)],
            constant=["x"] * 200,
            Label=headlines[1][:200],
        ),
        Roles(),
        None,
        (),
    )
    assert found == Roles(("Label",), ("title",), ("price",), ("plan", "zip"))


@pytest.mark.parametrize(
    ("columns", "task"),
    [
        ({"y": ["a", "b", "c"] * 20}, "classification"),
        ({"y": [1, 2, 3, 4, 5] * 20}, "classification"),
        ({"y": ["0.0", "1.0"] * 20}, "classification"),
        ({"y": ["1.1", "1.2", "2.1"] * 30}, "classification"),
        ({"y": [100 + 7 * at for at in range(40)] * 1}, "regression"),
        ({"y": RANDOM.random(50)}, "regression"),
        ({"y": ["yes", "No", "no"] * 9, "z": [0, 1, 1] * 9}, "multilabel"),
        ({"y": RANDOM.random(9), "z": RANDOM.random(9)}, "regression"),
    ],
)
def test_the_task_follows_from_the_labels(columns, task):
    assert guess_task(table(**columns), tuple(columns), None) == task


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y": list(range(150)) * 10}, "--task classification or"),
        ({"y": [*"abc"], "z": [1, 2, 3]}, "a project for each"),
    ],
)
def test_labels_that_fit_no_one_task_are_asked_about(columns, message):
    with pytest.raises(NewsdeskError, match=message):
        guess_task(table(**columns), tuple(columns), None)


def test_an_id_chosen_as_the_label_is_refused(tmp_path):
    write_csv(table(text=["some words"] * 50, label=range(1000, 1050)), tmp_path / "a.csv")
    with pytest.raises(NewsdeskError, match="looks like an ID"):
        from_data({"train": tmp_path / "a.csv"}, NAMED, {})


def test_odd_column_names_survive_params_yaml(tmp_path):
    names = ["no", "007", "a: b, [c] #d", '$(touch x) it\'s "q"']
    write_csv(table(**dict.fromkeys(names, ("one two", "three four") * 3)), tmp_path / "a.csv")
    corpus = params_of(
        from_data({"train": tmp_path / "a.csv"}, Roles((names[0],), tuple(names[1:])), {})
    ).corpus
    assert [*corpus.label, *corpus.text] == names


FORMS = {
    "marked.csv": lambda rows: forms.delimited(rows).encode("utf-8-sig"),
    "windows.csv": lambda rows: forms.delimited(rows, ";", "\r\n").encode("cp1252"),
    "excel.txt": lambda rows: forms.delimited(rows, "\t", "\r\n").encode("utf-16"),
    "titled.csv": lambda rows: forms.delimited(
        [["Export", ""], [], ["TEXT", " Label"], *rows[1:9], ["", ""], *rows[9:]]
    ).encode(),
    "raw.tsv": lambda rows: "".join("\t".join(row) + "\n" for row in rows).encode(),
    "packed.csv.gz": lambda rows: gzip.compress(forms.delimited(rows).encode()),
    "packed.zip": lambda rows: forms.zipped({"a.csv": forms.delimited(rows)}),
    "book.xlsx": lambda rows: forms.xlsx(data=rows),
    "lines.jsonl": lambda rows: forms.json_lines(rows).encode(),
    "columns.parquet": lambda rows: forms.parquet(
        {name: cells for name, *cells in zip(*rows, strict=True)}
    ),
    "fasttext.txt": lambda rows: "".join(
        f"__label__{label} {text}\n" for text, label in rows[1:]
    ).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_file_gives_the_clean_files_split_and_so_its_metrics(
    headlines, tmp_path, name
):
    rows = [["text", "label"], *map(list, zip(*headlines, strict=True))][:300]
    rows += [['"Café prices rise', "b"], ["NA", "b"], ['Señor’s 12" record', "e"]]

    def parts(path):
        params = params_of(from_data({"train": path}, NAMED, {}))
        split = split_corpus({"all": path}, params.corpus, params.split)
        keys = [part.keys.tolist() for part in split.targets.parts.values()]
        return (
            [(each["text"], each["label"]) for each in split.tables.values()],
            keys,
            params.models,
        )

    (tmp_path / "clean.csv").write_text(forms.delimited(rows))
    (tmp_path / name).write_bytes(FORMS[name](rows))
    assert parts(tmp_path / name) == parts(tmp_path / "clean.csv")


def test_nothing_is_overwritten_and_a_failure_leaves_nothing(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(NewsdeskError, match=r"already has params\.yaml"):
        create(tmp_path, from_preset("xor"), {})
    with pytest.raises(NewsdeskError, match=r"Did you mean train\.lr"):
        create(tmp_path / "new", from_preset("xor"), parse_overrides(["train.lrr=1"]))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("params.yaml", "mine")
    ]


def test_a_misspelt_preset_is_named():
    with pytest.raises(NewsdeskError, match="Did you mean iris"):
        from_preset("irs")


def test_personal_data_and_copies_of_the_label_are_left_out_with_the_reason(headlines):
    texts, labels = (each[:200] for each in headlines)
    columns = table(
        email=texts,
        contact=[f"user{at % 40}@example.org" for at in range(200)],
        pan=[4111_1111_1111_0000 + 977 * at for at in range(200)],
        code=["betm".index(label) for label in labels],
        queue=[f"{label}{at % 3}" for at, label in enumerate(labels)],
        hint=[label if at % 4 else "e" for at, label in enumerate(labels)],
        label=labels,
    )
    found, reasons = assign_roles(columns, Roles(), None, ())
    assert found.inputs == ("email", "hint")
    assert [re.match(r'Left out "(\w+)": it (\w+)', each).groups() for each in reasons] == [
        ("contact", "looks"),
        ("pan", "looks"),
        ("code", "gives"),
        ("queue", "gives"),
    ]


def test_a_number_to_predict_in_other_units_is_left_out():
    price, size = RANDOM.random((2, 100))
    columns = table(cents=price * 100, size=size + price, label=price)
    assert assign_roles(columns, Roles(), None, ())[0].inputs == ("size",)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"customer_id": [1, 2] * 15, "TicketID": range(30)}, ("TicketID",)),
        ({"note": range(100, 400, 10)}, ("text",)),
        (
            {
                "text": ["a b"] * 30,
                "row": range(30),
                "code": [0, 1] * 15,
                "day": [at // 2 for at in range(30)],
            },
            ("text", "day"),
        ),
    ],
)
def test_a_row_is_known_by_an_id_or_else_by_the_fewest_steady_cells(columns, expected):
    rows = table(**{"text": [f"text {at}" for at in range(30)], "label": "ab" * 15} | columns)
    assert choose_id(rows, NAMED) == expected


def test_an_id_that_rows_share_is_refused():
    with pytest.raises(NewsdeskError, match=r"same in rows that differ.*split\.group"):
        choose_id(table(text="ab", label="ab", customer="xx"), replace(NAMED, id=("customer",)))


def test_a_header_alone_is_refused_for_what_it_is(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\n")
    with pytest.raises(NewsdeskError, match="has a header, but no rows"):
        from_data({"train": tmp_path / "a.csv"}, Roles(), {})
