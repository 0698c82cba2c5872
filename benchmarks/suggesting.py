"""The time of `newsdesk suggest` as the pool grows, and the student's speed."""

from functools import partial

from benchmarks import corpora
from benchmarks.labelling import FIRST, taught
from benchmarks.measure import command, duration, seconds, table, typical_command
from benchmarks.projects import scratch
from newsdesk import TextClassifier
from newsdesk.cells import Table
from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.tables.clean import write_csv

POOLS = 10_000, 100_000


def run() -> str:
    texts, lines = corpora.generated(POOLS[-1] + FIRST, 10, 3), []
    encoder = scratch() / "english.yaml"  # init would take invented words for another language
    encoder.write_text(f"hub: {ENGLISH.hub}\nrevision: {ENGLISH.revision}\n")
    options = "--text=text", "--variant=encoder", f"--set=encoder.source={encoder}"
    for size in POOLS:
        root, path = scratch() / f"pool {size}", scratch() / "pool.csv"
        rows = [f"{text} {row}" for row, text in enumerate(texts.train[: FIRST + size])]
        write_csv(Table({"text": rows, "label": texts.labels[:FIRST] + [""] * size}), path)
        command("newsdesk", "init", root, "--data", path, *options)
        command("dvc", "repro", "train@encoder", cwd=root)
        done = typical_command("newsdesk", "suggest", cwd=root, repeats=3)
        lines.append([f"{size:,}", duration(done.seconds), f"{done.megabytes:,.0f}"])

    news = corpora.draw(corpora.named_news(), POOLS[0], 0)
    student, plain = (
        f"{len(news.test) / seconds(partial(model.predict, news.test)):,.0f}"
        for model in (taught(news), TextClassifier().fit(news.train, news.labels))
    )
    speeds = f"`student` predicts {student} texts a second, and `ngrams` of as many rows {plain}."
    return f"{table(['Pool', '`newsdesk suggest`', 'Peak MB'], lines)}\n\n{speeds}"
