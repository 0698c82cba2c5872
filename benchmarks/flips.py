"""How many flipped labels the audit finds on the news training rows."""

from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.corpora import embedded, news_params, news_split
from benchmarks.measure import table
from newsdesk.evaluation.audit.probe import new_probe
from newsdesk.evaluation.audit.suspects import find_suspects

FLIPPED, SEEDS = 534, range(100, 110)


def run() -> str:
    split, params = news_split(), news_params()
    rows, train = split.tables["train"], split.targets.parts["train"]
    embeddings = embedded(split)
    words, found = (
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(rows["TITLE"]),
        {},
    )
    for seed in SEEDS:
        random, labels = np.random.default_rng(seed), train.targets[:, 0].astype(int)
        flipped = random.choice(len(labels), FLIPPED, replace=False)
        labels[flipped] = (labels[flipped] + random.integers(1, 4, FLIPPED)) % 4
        part = replace(train, targets=labels[:, None].astype(float))
        plain, mixed = (
            new_probe(rows, part, split.targets.task, params.corpus, each)
            for each in (None, embeddings)
        )
        peer = cross_val_predict(
            LogisticRegression(C=10, max_iter=300), words, labels, method="predict_proba"
        )
        rankings = {
            "The audit stage, with an encoder": find_suspects(
                mixed, train.groups, params.audit.folds
            ).rows,
            "The audit stage, with none": find_suspects(
                plain, train.groups, params.audit.folds
            ).rows,
            "TF-IDF and logistic regression": np.argsort(peer[np.arange(len(labels)), labels]),
        }
        for name, ranking in rankings.items():
            hits = np.isin(ranking, flipped)
            found.setdefault(name, []).append((hits[:100].sum(), 100 * hits[:FLIPPED].mean()))
    lines = [
        [
            name,
            *(
                f"{np.mean(each):.1f} ({min(each):.0f} to {max(each):.0f})"
                for each in zip(*pairs, strict=True)
            ),
        ]
        for name, pairs in found.items()
    ]
    return table(["Ranking", "Flipped, of the first 100", f"Percent of the first {FLIPPED}"], lines)
