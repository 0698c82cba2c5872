"""A peer behind FastAPI, as a tutorial has it: `python -m benchmarks.peer_server KIND PORT`."""

import sys
from typing import Any

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from benchmarks import corpora, peers


class Body(BaseModel):
    texts: list[str]


def _predictor(kind: str) -> Any:
    if kind == "ngrams":
        news = corpora.named_news()
        return peers.svm().fit(news.train, news.labels).predict
    from sentence_transformers import SentenceTransformer

    from newsdesk.features.encoder.choice import ENGLISH

    encoder = SentenceTransformer(str(ENGLISH.encoder().path()), device="cpu")
    return lambda texts: encoder.encode(texts, prompt="query: ").argmax(axis=1)


def main(kind: str, port: str) -> None:
    app, run = FastAPI(), _predictor(kind)

    @app.post("/predict")
    def predict(body: Body) -> dict[str, Any]:
        return {"predictions": run(body.texts).tolist()}

    uvicorn.run(app, host="127.0.0.1", port=int(port), access_log=False, log_level="warning")


if __name__ == "__main__":
    main(*sys.argv[1:])
