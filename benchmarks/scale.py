"""Each stage on 100,000 and on a million generated headlines."""

import shutil

from benchmarks import corpora
from benchmarks.measure import Done, command, duration, table, times
from benchmarks.projects import NO_ENCODER, scratch

READ = (
    "import pathlib, sys; from newsdesk.tables.reader import read_table;"
    "read_table(pathlib.Path(sys.argv[1]))"
)
STAGES = (
    "split",
    "featurize@tfidf",
    "train@ngrams",
    "evaluate@ngrams",
    "featurize@counts",
    "train@bow",
    "benchmark",
    "audit",
)


def run() -> str:
    small, large = _project(100_000), _project(1_000_000)
    rows = [
        [
            name,
            duration(few.seconds),
            duration(many.seconds),
            times(many.seconds / few.seconds),
            f"{few.megabytes:,.0f}",
            f"{many.megabytes:,.0f}",
            times(many.megabytes / few.megabytes),
        ]
        for (name, few), many in zip(small.items(), large.values(), strict=True)
    ]
    return table(
        ["Step", "100,000 rows", "1,000,000", "Growth", "Peak MB", "Peak MB", "Growth"], rows
    )


def _project(rows: int) -> dict[str, Done]:
    path, root = scratch() / "generated.csv", scratch() / "generated"
    corpora.write_corpus(corpora.generated(rows, 4, 10), path)
    arguments = "--data", path, "--text", "text", *NO_ENCODER
    found = {"reading the table": command("python", "-c", READ, path)}
    found["`newsdesk init`"] = command("newsdesk", "init", root, *arguments)
    found["`dvc repro`, all stages"] = command("dvc", "repro", cwd=root)
    for stage in STAGES:
        script, *item = stage.split("@")
        found[stage] = command("python", "-m", f"stages.{script}", *item, cwd=root)
    shutil.rmtree(root)
    return found
