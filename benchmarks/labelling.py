"""What suggested labels, a student, the audit's forecast and its sheet are worth."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.labels import CORPORA, DRAWS
from benchmarks.measure import command, table
from benchmarks.projects import scratch
from newsdesk import TextClassifier
from newsdesk.cells import Columns, Table
from newsdesk.corpus.parts import PARTS, Part, Pool, Targets, load_part
from newsdesk.evaluation.audit.learning import learning_curve
from newsdesk.evaluation.audit.probe import new_probe
from newsdesk.features.block import Context, Documents
from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.features.names import embed_names
from newsdesk.git import identity_options
from newsdesk.labelling.choice import choose_rows
from newsdesk.model.export import with_merged_words
from newsdesk.model.model import Model
from newsdesk.settings.paths import SPLIT
from newsdesk.settings.recommended import feature_set, ngram_training
from newsdesk.tables.clean import write_csv
from newsdesk.tables.reader import read_table
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.task import Predicted
from newsdesk.training.data import featurized
from newsdesk.training.fit import fit
from newsdesk.training.teaching import teach

POOL, FIRST, ROUND, ROUNDS, STUDENT, FORECAST = 10_000, 200, 100, 4, 500, 800
TEXT = Columns(("text",))


def run() -> str:
    loops, students, forecasts = [], [], []
    for name, read in CORPORA.items():
        pool = corpora.draw(read(), POOL, 0)
        draws = [corpora.draw(pool, POOL, seed) for seed in DRAWS]
        for rows, measure in (loops, _loop), (students, _student), (forecasts, _forecast):
            rows.append(
                [name, *(f"{each:.3f}" for each in np.mean(list(map(measure, draws)), axis=0))]
            )
    return "\n\n".join(
        [
            table(["`encoder`", "600, suggested", "600 at random", "1,200 at random"], loops),
            table(["500 labels", "`student`", "Its teacher", "`ngrams`"], students),
            table(["Macro-F1 from twice the labels", "Forecast", "Gained"], forecasts),
            _corrections(),
        ]
    )


def taught(texts: corpora.Texts) -> Model:
    """The student of the first rows, with the others as its pool."""
    encoder, (task, part) = ENGLISH.encoder(), _labels(texts, STUDENT)
    every = _embedded(texts.train)
    train, pool = map(every.take, np.split(np.arange(len(every)), [STUDENT]))
    context = Context(len(task.outputs), encoder=encoder, names=embed_names(encoder, task.meanings))
    targets = Targets(task, {"train": part, "valid": part})
    lessons = teach(train, targets, Pool(pool.table, np.zeros(len(pool))), pool.embeddings, context)
    rows = {"train": train, "valid": train, "pool": pool}
    data = featurized(rows, targets, feature_set(TEXT, False).blocks, context, lessons=lessons)
    return with_merged_words(fit(replace(data, holdout=None), ngram_training(Classes)).model)


def _loop(texts: corpora.Texts) -> list[float]:
    pool, rows = _embedded(texts.train), np.arange(FIRST)
    for _ in range(ROUNDS):
        model, rest = _encoder(texts, rows), np.setdiff1d(np.arange(len(pool)), rows)
        indecision = model.task.indecision(_answers(model, pool))[rest]
        chosen = choose_rows(pool.embeddings[rest], pool.embeddings[rows], indecision, ROUND)
        rows = np.concatenate([rows, rest[chosen]])
    sets = rows, np.arange(len(rows)), np.arange(2 * len(rows))
    return [_accuracy(_encoder(texts, each), texts) for each in sets]


def _student(texts: corpora.Texts) -> list[float]:
    plain = TextClassifier().fit(texts.train[:STUDENT], texts.labels[:STUDENT]).model_
    models = taught(texts), _encoder(texts, np.arange(STUDENT)), plain
    return [_accuracy(model, texts) for model in models]


def _forecast(texts: corpora.Texts) -> list[float]:
    from sklearn.metrics import f1_score

    task, part = _labels(texts, FORECAST)
    probe = new_probe(Table({"text": texts.train[:FORECAST]}), part, task, TEXT)
    curve = learning_curve(probe, probe.data.none(), part.groups, np.ones(FORECAST, bool))
    before, after = (
        f1_score(
            texts.truth,
            TextClassifier().fit(texts.train[:size], texts.labels[:size]).predict(texts.test),
            average="macro",
        )
        for size in (FORECAST, 2 * FORECAST)
    )
    return [curve.forecast, after - before]


def _corrections() -> str:
    texts, random, root = corpora.banking(), np.random.default_rng(0), scratch() / "flipped"
    true, classes = np.array(texts.labels, object), np.unique(texts.labels).astype(object)
    flipped, labels = random.permutation(len(true))[: len(true) // 20], true.copy()
    labels[flipped] = [random.choice(classes[classes != each]) for each in true[flipped]]
    ids = list(map(str, range(len(true))))
    write_csv(
        Table({"id": ids, "text": texts.train, "label": labels.tolist()}),
        path := scratch() / "flipped.csv",
    )
    command("newsdesk", "init", root, "--data", path, "--text=text", "--variant=ngrams")
    command("dvc", "repro", "evaluate@ngrams", "audit", cwd=root)
    command("git", "add", "--all", cwd=root)
    command("git", *identity_options(), "commit", "--message", "Train", cwd=root)
    before = _parts(root)

    command(
        "newsdesk",
        "suggest",
        "--suspects",
        "--rows=1000",
        "--output",
        path := scratch() / "suspects.csv",
        cwd=root,
    )
    sheet = read_table(path)
    rows = np.array(sheet["id"], int)
    write_csv(Table(sheet.columns | {"label": true[rows].tolist()}), path)
    command("newsdesk", "label", path, cwd=root)
    command("dvc", "repro", "evaluate@ngrams", cwd=root)
    report = scratch() / "review.json"
    command("newsdesk", "review", "--format=json", "--output", report, cwd=root)
    valid = json.loads(report.read_text())["variants"]["ngrams"]["parts"]["valid"]["rows"]
    moved = sum(part != before[row] for row, part in _parts(root).items())
    in_train = sum(before[str(row)] == "train" for row in flipped)
    return (
        f"The sheet's {len(rows):,} rows held {np.isin(rows, flipped).sum()} of the {in_train} "
        f"flipped training labels. Once they were corrected, {moved} rows had changed part, and "
        f"review paired {valid['shared']:,} of {valid['after']:,} valid rows."
    )


def _parts(root: Path) -> dict[str, str]:
    return {row: part for part in PARTS for row in load_part(root / SPLIT, part)["id"]}


def _embedded(texts: list[str]) -> Documents:
    return Documents(Table({"text": texts}), TEXT, ENGLISH.encoder().embed(texts, cached=True))


def _labels(texts: corpora.Texts, count: int) -> tuple[Classes, Part]:
    classes, indices = np.unique(texts.labels[:count], return_inverse=True)
    rows = np.arange(count)
    return Classes.of_indices("label", classes.tolist(), indices), Part(
        indices[:, None], rows, rows
    )


def _encoder(texts: corpora.Texts, rows: np.ndarray) -> Model:
    train, labels = ([column[row] for row in rows] for column in (texts.train, texts.labels))
    return TextClassifier(encoder="auto").fit(train, labels).model_


def _answers(model: Model, rows: Documents) -> Predicted:
    return model.apply(model.featurizer.transform(rows.table, rows.embeddings))


def _accuracy(model: Model, texts: corpora.Texts) -> float:
    said = model.task.labels(_answers(model, _embedded(texts.test)).decided)[:, 0]
    return float(np.mean(said == np.array(texts.truth, object)))
