"""The benchmarks' inputs: public data from NEWSDESK_TEST_DATA, and generated rows."""

import os
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.measure import ROOT
from newsdesk.cells import Table
from newsdesk.corpus.split import SplitCorpus, split_corpus
from newsdesk.features.embeddings import Embedded
from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.features.names import embed_names
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.params import Params, read_params
from newsdesk.settings.splitting import Split
from newsdesk.tables.clean import write_csv
from newsdesk.tables.reader import read_table

_SYLLABLES = [
    c + v for c in [*"bcdfghjklmnprstvwz", "st", "tr"] for v in ("a", "e", "i", "o", "un")
]


@dataclass(frozen=True)
class Texts:
    train: list[str]
    labels: list[str]
    test: list[str]
    truth: list[str]


def shared(name: str) -> Path:
    if not (folder := os.environ.get("NEWSDESK_TEST_DATA")):
        sys.exit("Set NEWSDESK_TEST_DATA to the folder of public data. See docs/architecture.md.")
    return Path(folder).resolve() / name


def sample_vectors() -> Path:
    return shared("vectors/GoogleNews-sample-44k.bin.gz")


@cache
def news_params() -> Params:
    return read_params(ROOT / "params.yaml")


@cache
def news_split(seed: int = 0, group: str | None = None) -> SplitCorpus:
    params = news_params()
    split = replace(params.split, seed=seed, group=group)
    return split_corpus({"all": shared("downloads/news+aggregator.zip")}, params.corpus, split)


def news(seed: int = 0, group: str | None = None) -> Texts:
    return _texts(news_split(seed, group), "TITLE", "CATEGORY")


def sms(seed: int = 0) -> Texts:
    corpus = Corpus(("2",), source="", label=("1",), task="classification")
    return _texts(
        split_corpus({"all": shared("datasets/sms_spam.tsv")}, corpus, Split(0, 0.2, seed)),
        "2",
        "1",
    )


def banking(seed: int | None = None) -> Texts:
    """Its own test file; or, with a seed, a fifth of all its rows."""
    paths = {part: shared(f"datasets/banking77_{part}.csv") for part in ("train", "test")}
    if seed is None:
        train, test = map(read_table, paths.values())
        return Texts(train["text"], train["category"], test["text"], test["category"])
    from sklearn.model_selection import train_test_split

    whole = banking()
    labels = whole.labels + whole.truth
    parts = train_test_split(
        whole.train + whole.test, labels, test_size=0.2, stratify=labels, random_state=seed
    )
    return Texts(parts[0], parts[2], parts[1], parts[3])


def draw(texts: Texts, labels: int, seed: int) -> Texts:
    """A random sample of the training rows, blind to their classes, with all the test rows."""
    rows = np.random.default_rng(seed).permutation(len(texts.train))[:labels].tolist()
    train, known = ([column[row] for row in rows] for column in (texts.train, texts.labels))
    return replace(texts, train=train, labels=known)


def embedded(split: SplitCorpus) -> Embedded:
    """What the embed stage gives for a split of the news."""
    encoder = ENGLISH.encoder()
    parts = {
        part: encoder.embed(table["TITLE"], cached=True) for part, table in split.tables.items()
    }
    return Embedded(encoder, parts, embed_names(encoder, split.targets.task.meanings))


def emotions() -> Texts:
    """GoEmotions' rows that have one tag, from its own train and test files."""
    names = shared("datasets/goemotions/labels.txt").read_text("utf-8").split()
    parts = []
    for part in "train", "test":
        lines = shared(f"datasets/goemotions/{part}.tsv").read_text("utf-8").splitlines()
        rows = [cells for line in lines if "," not in (cells := line.split("\t"))[1]]
        parts += [[cells[0] for cells in rows], [names[int(cells[1])] for cells in rows]]
    return Texts(*parts)


def named_news(seed: int = 0, group: str | None = None) -> Texts:
    """Labelled `business` and so on, by `corpus.classes`, in place of `b`."""
    texts, names = news(seed, group), news_params().corpus.classes
    labels, truth = ([names[label] for label in each] for each in (texts.labels, texts.truth))
    return replace(texts, labels=labels, truth=truth)


def generated(rows: int, classes: int, words: int, seed: int = 0) -> Texts:
    """Zipf-distributed invented words, so the vocabulary grows with the rows. For time only."""
    random, tests = np.random.default_rng(seed), min(max(rows // 4, 50), 20_000)
    labels = random.permutation(np.arange(rows + tests) % classes)
    ranks = np.minimum(random.zipf(1.25, (rows + tests, words)), 10**8 // classes)
    on_topic = random.random(ranks.shape) < 0.3
    ids = np.where(on_topic, ranks * classes + labels[:, None], ranks) + len(_SYLLABLES)
    distinct, inverse = np.unique(ids, return_inverse=True)
    spelled = np.array([_spell(each) for each in distinct.tolist()], object)
    texts = [" ".join(row).capitalize() for row in spelled[inverse.reshape(ids.shape)].tolist()]
    names = [f"c{label}" for label in labels.tolist()]
    return Texts(texts[:rows], names[:rows], texts[rows:], names[rows:])


def write_corpus(texts: Texts, path: Path) -> Path:
    write_csv(Table({"text": texts.train, "label": texts.labels}), path)
    return path


def _texts(split: SplitCorpus, text: str, label: str) -> Texts:
    train, test = split.tables["train"], split.tables["test"]
    return Texts(train[text], train[label], test[text], test[label])


def _spell(number: int) -> str:
    word = ""
    while number:
        number, digit = divmod(number, len(_SYLLABLES))
        word += _SYLLABLES[digit]
    return word
