"""Packaged models, installed anew: their size, their first answer, and their server under load."""

import json
import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.measure import ROOT, command, duration, table, times
from benchmarks.projects import scratch
from benchmarks.traffic import Server, Traffic, started
from newsdesk import TextClassifier
from newsdesk.model.export import standalone
from newsdesk.project.package.assemble import write_package

SECONDS, ENCODER_LABELS = 10, 1000
SOAK_REQUESTS, SOAK_SECONDS = 100_000, 60
PEERS = {"ngrams": "SVM", "encoder": "sentence-transformers"}
MALFORMED = [b"", b'{"texts": ["cut', b"\xff", b"[" * 5000, b'{"texts": [1]}', b'{"rows": [{}]}']
MALFORMED.append(json.dumps({"texts": [""] * 1001}).encode())


def run() -> str:
    news = corpora.named_news()
    bodies = [json.dumps({"texts": [text]}).encode() for text in news.test]
    packages, speeds = [], []
    for variant, peer in PEERS.items():
        texts = news if variant == "ngrams" else corpora.draw(news, ENCODER_LABELS, 0)
        venv = _installed(variant, texts)
        size = sum(path.lstat().st_size for path in venv.rglob("*"))
        first = command(venv / "bin/newsdesk", "predict", variant, news.test[0], PYTHONPATH="")
        count = len(list(venv.glob("lib/*/site-packages/*.dist-info")))
        packages.append([f"`{variant}`", count, f"{size / 1e6:.0f} MB", duration(first.seconds)])

        with started(sys.executable, "-m", "benchmarks.peer_server", variant) as server:
            theirs = _measured(server, bodies)
        with started(venv / "bin/newsdesk", "serve", variant, "--port", PYTHONPATH="") as server:
            ours = _measured(server, bodies)
            if variant == "ngrams":
                soak = _soak(server, news.test)
        speeds += [
            [f"{peer} behind FastAPI", *_figures(theirs), ""],
            [f"`{variant}`", *_figures(ours), times(_rate(ours) / _rate(theirs))],
        ]
    header = ["Server", "Requests a second", "p50", "p99", "CPU a request", "Against the peer"]
    sizes = table(["Package", "Distributions", "The whole venv", "First answer"], packages)
    return f"{sizes}\n\n{table(header, speeds)}\n\n{soak}"


def _installed(variant: str, texts: corpora.Texts) -> Path:
    classifier = TextClassifier(encoder="auto" if variant == "encoder" else None)
    model = standalone(classifier.fit(texts.train, texts.labels).model_)
    package, venv = scratch() / f"{variant}-package", scratch() / f"{variant}-venv"
    write_package(replace(model, about={"variant": variant, "scores": {}}), package)
    command(sys.executable, "-m", "venv", venv)
    pins = "--constraint", ROOT / "constraints.txt"
    command(venv / "bin/pip", "install", *pins, package, PYTHONPATH="")
    return venv


def _measured(server: Server, bodies: list[bytes]) -> Traffic:
    server.send(cycle(bodies), SECONDS / 10)
    traffic = server.send(cycle(bodies), SECONDS)
    if set(traffic.codes) != {200}:
        raise RuntimeError(f"The server answered with {traffic.codes}")
    return traffic


def _rate(traffic: Traffic) -> float:
    return len(traffic.waits) / traffic.seconds


def _figures(traffic: Traffic) -> list[str]:
    spans = *np.quantile(traffic.waits, [0.5, 0.99]), traffic.cpu_seconds / len(traffic.waits)
    return [f"{_rate(traffic):,.0f}", *map(duration, spans)]


def _soak(server: Server, texts: list[str]) -> str:
    """No text comes twice, so that nothing which is kept for each could hide."""
    bodies = (
        json.dumps({"texts": [f"{text} {at}"]}).encode()
        if at % 10
        else MALFORMED[at // 10 % len(MALFORMED)]
        for at, text in enumerate(cycle(texts))
    )
    server.send(islice(bodies, SOAK_REQUESTS // 20), SOAK_SECONDS)
    before = server.process.memory_info().rss
    codes = server.send(islice(bodies, SOAK_REQUESTS), SOAK_SECONDS).codes
    counts = [sum(codes[code] for code in codes if code // 100 == kind) for kind in (2, 4, 5)]
    memory = [f"{size / 1e6:.1f} MB" for size in (before, server.process.memory_info().rss)]
    header = ["Requests to `ngrams`", "2xx", "4xx", "5xx", "Memory before", "After"]
    return table(header, [[*(f"{each:,}" for each in (codes.total(), *counts)), *memory]])
