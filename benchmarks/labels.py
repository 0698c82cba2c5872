"""Test accuracy by the number of labels, with default settings."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks import corpora
from benchmarks.measure import table
from benchmarks.peers import CLASSIFIERS
from newsdesk import TextClassifier
from newsdesk.cells import Table
from newsdesk.features.embeddings import Embeddings
from newsdesk.features.encoder.choice import ENGLISH

SIZES, DRAWS = (300, 1000), range(5)
CORPORA = {
    "News": corpora.named_news,
    "Banking77": corpora.banking,
    "SMS": corpora.sms,
    "GoEmotions": corpora.emotions,
}
SHARE = "Rows that `cascade` embeds"


def run() -> str:
    rows = []
    for name, read in CORPORA.items():
        texts = read()
        for size in *SIZES, len(texts.train):
            drawn = (
                [corpora.draw(texts, size, seed) for seed in DRAWS] if size in SIZES else [texts]
            )
            found = [_measure(each) for each in drawn]
            means = {key: np.mean([each[key] for each in found]) for key in found[0]}
            cells = (
                f"{mean:.0%}" if key == SHARE else f"{mean:.3f}" for key, mean in means.items()
            )
            rows.append([name, f"{size:,}", *cells])
    return table(["Corpus", "Labels", *means], rows)


def _measure(texts: corpora.Texts) -> dict[str, float]:
    train, test = (ENGLISH.encoder().embed(each, cached=True) for each in (texts.train, texts.test))
    answers = {"`ngrams`": TextClassifier().fit(texts.train, texts.labels).predict(texts.test)}
    for name in "encoder", "cascade":
        classifier = TextClassifier(encoder="auto", cascade=name == "cascade")
        model = classifier.fit(texts.train, texts.labels).model_
        inputs = model.featurizer.transform(Table({"text": texts.test}), test)  # embedded once
        answers[f"`{name}`"] = classifier.classes_[model.apply(inputs).decided[:, 0]]
        assert model.featurizer.find(Embeddings).encoder.hub == ENGLISH.hub

    center = train.mean(axis=0)
    logistic = LogisticRegression(C=10, max_iter=1000).fit(normalize(train - center), texts.labels)
    answers["Logistic"] = logistic.predict(normalize(test - center))
    for name, peer in ("SVM", "SVM"), ("fastText", "fastText tuned"):
        answers[name] = CLASSIFIERS[peer]().fit(texts.train, texts.labels).predict(texts.test)
    scores = {name: np.mean(np.array(each) == texts.truth) for name, each in answers.items()}
    return scores | {SHARE: model.needs_encoder(inputs).mean()}
