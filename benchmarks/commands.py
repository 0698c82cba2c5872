"""Whole commands, from process start to exit, beside what a peer needs for the same job."""

import pickle
import shutil
import sys
from pathlib import Path

from benchmarks import corpora
from benchmarks.epochs import plain_seconds
from benchmarks.measure import ROOT, Done, command, duration, table, times, typical_command
from benchmarks.peers import TUNED, FastText, svm
from benchmarks.projects import NO_ENCODER, news_copy, news_project, scratch

HEADLINE = "Central bank holds rates as inflation cools"
_ASK_SVM = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).predict(sys.argv[2:]))"
_ASK_FASTTEXT = """
import itertools, sys, fasttext
from benchmarks.peers import FastText
peer = FastText()
peer.model = fasttext.load_model(sys.argv[1])
while lines := sys.argv[2:] or [line[:-1] for line in itertools.islice(sys.stdin, 20000)]:
    print(*peer.predict(lines), sep="\\n")
    if sys.argv[2:]:
        break
"""
_FIT = """
import csv, sys
from benchmarks.peers import CLASSIFIERS
texts, labels = zip(*list(csv.reader(open(sys.argv[1], encoding="utf-8")))[1:])
CLASSIFIERS[sys.argv[2]]().fit(list(texts), list(labels)).predict(["a first text"])
"""


def run() -> str:
    rows = [*_experiment(), *_predict(), *_cold_fit(), *_others()]
    return (
        table(["Command", "Time", "Peak MB", "Peer", "Its time", "Ratio"], rows)
        + "\n\n"
        + _banking()
    )


def _row(title: str, ours: Done, peer: str = "", theirs: float | None = None) -> list[str]:
    compared = [duration(theirs), times(theirs / ours.seconds)] if theirs else ["", ""]
    return [title, duration(ours.seconds), f"{ours.megabytes:.0f}", peer, *compared]


def _experiment() -> list[list[str]]:
    plain = 100 * sum(map(plain_seconds, ("linear", "linear_bias", "mlp")))
    root = news_copy("experiments")
    nothing = typical_command("dvc", "repro", cwd=root, repeats=3)
    # Each rate is new, so nothing comes from the run cache.
    runs = [
        command("dvc", "exp", "run", "-S", f"train.lr={lr}", cwd=root)
        for lr in (0.05, 0.049, 0.051, 0.048, 0.052)
    ]
    middle = sorted(runs, key=lambda done: done.seconds)[2]
    return [
        _row("`dvc exp run -S train.lr=0.05`", middle, "plain torch loop, 300 epochs", plain),
        _row("`dvc repro`, nothing to do", nothing),
        _row(
            "`newsdesk review`, four variants changed",
            typical_command("newsdesk", "review", cwd=root),
        ),
    ]


def _predict() -> list[list[str]]:
    root, texts, folder = news_project(), corpora.news(), scratch()
    (folder / "svm.pickle").write_bytes(pickle.dumps(svm().fit(texts.train, texts.labels)))
    FastText(**TUNED).fit(texts.train, texts.labels).model.save_model(str(folder / "tuned.bin"))
    lines, unseen = (
        folder / "lines.txt",
        texts.test + corpora.news_split().tables["valid"]["TITLE"],
    )
    lines.write_text(
        "".join(f"{unseen[at % len(unseen)]} {at}\n" for at in range(1_000_000)), "utf-8"
    )

    one = typical_command("newsdesk", "predict", "ngrams", HEADLINE, cwd=root)
    ask_svm = typical_command(sys.executable, "-c", _ASK_SVM, folder / "svm.pickle", HEADLINE)
    ask_fasttext = typical_command(
        sys.executable, "-c", _ASK_FASTTEXT, folder / "tuned.bin", HEADLINE
    )
    streamed = command(sys.executable, "-c", _ASK_FASTTEXT, folder / "tuned.bin", stdin=lines)
    rows = [
        _row("`newsdesk predict ngrams TEXT`", one, "pickled SVM", ask_svm.seconds),
        _row("the same", one, "fastText tuned, from Python", ask_fasttext.seconds),
    ]
    for variant, form in (
        ("ngrams", "table"),
        ("ngrams", "csv"),
        ("ngrams", "jsonl"),
        ("hybrid", "table"),
    ):
        done = command("newsdesk", "predict", variant, "--format", form, cwd=root, stdin=lines)
        assert done.output.count("\n") >= 1_000_000
        rows.append(
            _row(
                f"`predict {variant}`, a million lines as {form}",
                done,
                "fastText tuned",
                streamed.seconds,
            )
        )
    return rows


def _cold_fit() -> list[list[str]]:
    rows = []
    for title, texts in ("200 rows", corpora.generated(200, 4, 10)), ("news", corpora.news()):
        path = corpora.write_corpus(texts, scratch() / "cold.csv")
        ours, theirs = (
            typical_command(sys.executable, "-c", _FIT, path, name, repeats=3)
            for name in ("newsdesk", "fastText tuned")
        )
        rows.append(
            _row(
                f"a new Python that fits `TextClassifier`, {title}",
                ours,
                "fastText tuned",
                theirs.seconds,
            )
        )
    first = command(sys.executable, "-c", _FIT, path, "newsdesk", cwd=_uncompiled("first fit"))
    return [*rows, _row("the same, the first time on a machine (compiles)", first)]


def _others() -> list[list[str]]:
    root, exported = news_project(), scratch() / "exported"
    rows = [
        _row(
            "`newsdesk explain ngrams TEXT`",
            typical_command("newsdesk", "explain", "ngrams", HEADLINE, cwd=root),
        )
    ]
    done = typical_command("newsdesk", "export", "ngrams", exported, cwd=root)
    size = sum(path.stat().st_size for path in exported.iterdir()) / 1e6
    return [*rows, _row(f"`newsdesk export ngrams`, which writes {size:.1f} MB", done)]


def _banking() -> str:
    """A first project on a new machine, and then on one that has compiled the kernels."""
    train, test = (corpora.shared(f"datasets/banking77_{part}.csv") for part in ("train", "test"))
    arguments = "--data", train, "--test", test, "--text", "text", "--label", "category"
    arguments += NO_ENCODER
    library, rows = str(_uncompiled("first project")), []
    for title in ("first project on a machine", "later projects"):
        root = scratch() / title
        init = command("newsdesk", "init", root, *arguments, PYTHONPATH=library).seconds
        repro = command("dvc", "repro", cwd=root, PYTHONPATH=library).seconds
        rows.append([title, duration(init), duration(repro), duration(init + repro)])
    stages = [
        ("split",),
        ("featurize", "tfidf"),
        ("featurize", "counts"),
        ("train", "ngrams"),
        ("train", "bow"),
        ("evaluate", "ngrams"),
        ("evaluate", "bow"),
        ("benchmark",),
        ("audit",),
        ("report",),
    ]
    spent = {
        "@".join(stage): command("python", "-m", f"stages.{stage[0]}", *stage[1:], cwd=root).seconds
        for stage in stages
    }
    shares = ", ".join(f"{name} {seconds:.1f}" for name, seconds in spent.items())
    others = repro - sum(spent.values())
    rest = f"Seconds in a later project: {shares}; DVC itself and the small stages {others:.1f}."
    return table(["Banking77", "`newsdesk init`", "`dvc repro`", "Together"], rows) + "\n\n" + rest


def _uncompiled(name: str) -> Path:
    """A copy of the checkout with no compiled kernels."""
    skipped = shutil.ignore_patterns(".venv", ".git", ".dvc", "demo", "tests", ".*_cache")
    copy = Path(shutil.copytree(ROOT, scratch() / f"{name} library", ignore=skipped))
    shutil.rmtree(copy / "newsdesk/__pycache__/kernels")
    return copy
