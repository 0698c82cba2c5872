import csv
import json

import numpy as np
import pytest

from newsdesk.cells import Table
from newsdesk.corpus.parts import save_split
from newsdesk.corpus.split import split_corpus
from newsdesk.evaluation.audit.findings import audit, write_findings
from newsdesk.features.embeddings import Embedded
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.settings.audit import Audit, AuditPlan
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split
from newsdesk.tables.clean import write_csv
from tests.tagged import tagged


@pytest.fixture
def audited(tmp_path):
    def run(train, test=None, group=None, task="classification", embed=None, **columns):
        sources = {"train": tmp_path / "train.csv"} | (
            {"test": tmp_path / "test.csv"} if test else {}
        )
        for path, table in zip(sources.values(), (train, test), strict=False):
            write_csv(Table(table), path)
        corpus = Corpus(**columns or {"text": ("text",)}, source="", label=("label",), task=task)
        split = split_corpus(sources, corpus, Split(0, 0))
        save_split(tmp_path / "split", split.tables, split.targets)
        parts = embed and {part: embed(table["text"]) for part, table in split.tables.items()}
        plan = AuditPlan(corpus.input_columns(), Audit(group), corpus.naming)
        findings = audit(tmp_path / "split", plan, embed and Embedded(Encoder(), parts))
        write_findings(findings, tmp_path)
        with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
            return findings, list(csv.DictReader(file))

    return run


def test_leaks_and_conflicts_are_counted_listed_and_scored_without(audited):
    train = {
        "text": ["=red fox", "blue hen", "red cat", "blue cow", "RED  cat"],
        "label": [*"ababb"],
        "story": [*"12345"],
    }
    test = {"text": ["=Red fox", "red fox cub", "blue blue"], "label": [*"aaa"], "story": [*"119"]}
    findings, rows = audited(train, test, "story")
    assert findings.counts["leakage"] == {
        "same_text": 1,
        "same_group": 2,
        "accuracy": 0.66667,
        "accuracy_without_same_text": 0.5,
        "accuracy_without_same_group": 0.0,
    }
    listed = {(row["finding"], row["part"], row["text"]) for row in rows}
    assert ("text also in train", "test", "'=Red fox") in listed
    assert {text for finding, _, text in listed if "other label" in finding} == {
        "red cat",
        "RED  cat",
    }
    assert findings.counts["class_share"] == {"smallest": 0.4, "largest": 0.6}


def test_flipped_labels_lead_the_suspects_and_more_labels_would_help(audited, headlines):
    texts, labels = headlines[0], list(headlines[1])
    for row in range(80):
        labels[row] = "btem"[("btem".index(labels[row]) + 1 + row % 3) % 4]
    findings, rows = audited({"text": texts, "label": labels})
    first = [row for row in rows if row["finding"] == "likely wrong label"][:30]
    assert sum(row["text"] in texts[:80] for row in first) >= 24
    assert list(findings.curve.points) == [40, 80, 160, 320, 640, 1280]
    assert findings.curve.answer().startswith("More labels should help")


def test_embeddings_find_flipped_labels_that_ngrams_cannot(audited):
    random = np.random.default_rng(0)
    texts = ["".join(random.choice([*"abcdefghij"], 8)) for _ in range(200)]
    meaning = dict(
        zip(texts, np.eye(4)[np.arange(200) % 2] + random.normal(0, 0.1, (200, 4)), strict=True)
    )
    labels = ["ab"[(row + (row < 8)) % 2] for row in range(200)]

    def embed(some):
        return np.array([meaning[text] for text in some], np.float32).reshape(-1, 4)

    _, rows = audited({"text": texts, "label": labels}, embed=embed)
    assert {row["text"] for row in rows} == set(texts[:8])


def test_a_mistyped_number_leads_the_suspects_and_more_labels_would_not_help(audited):
    x = np.random.default_rng(0).standard_normal(600)
    y = 3 * x
    y[7] += 8
    table = {"x": list(map(str, x)), "label": list(map(str, y))}
    findings, rows = audited(table, task="regression", numeric=("x",))
    assert [row["x"] for row in rows] == [table["x"][7]]
    assert findings.curve.answer().startswith("More labels may not help")


def test_wrong_tags_are_disputed_and_a_tag_that_cannot_be_learnt_is_not(audited):
    texts, lists = tagged(600)
    wrong = set(range(0, 600, 30))
    lists = [
        [*(set(tags) ^ ({"bugs"} if row in wrong else set())), *(["luck"] if row % 7 < 3 else [])]
        for row, tags in enumerate(lists)
    ]
    texts = [f"{text} {row}" for row, text in enumerate(texts)]
    _, rows = audited({"text": texts, "label": list(map(json.dumps, lists))}, task="multilabel")
    disputed = {int(row["text"].split()[-1]) for row in rows if "wrong" in row["finding"]}
    assert len(disputed & wrong) >= 16
    assert len(disputed - wrong) <= 6
