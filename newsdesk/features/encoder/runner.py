"""Texts through a network, in batches of one length, on every core."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from newsdesk.features.encoder.contents import Contents, read_contents, refusing
from newsdesk.features.encoder.memory import recall
from newsdesk.features.encoder.pieces import tokenize
from newsdesk.features.encoder.session import foreign_forward, transformer_forward
from newsdesk.features.encoder.weights import Transformer, adapted, rounded, unrounded
from newsdesk.fingerprint import code_hash
from newsdesk.progress import progress
from newsdesk.records import Arrays, flatten

BATCH_TOKENS = 768
CHUNK_TEXTS = 8192  # tokenized at once, and cached before the next ones start
QUIET_TEXTS = 64  # so few show no progress


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Runner:
    tokenizer: Tokenizer
    contents: Contents
    embed_batch: Callable[[np.ndarray], np.ndarray]  # ids `(texts, tokens)` to `(texts, width)`
    batch_tokens: int
    threads: int | None = None

    def embed(self, texts: Sequence[str], cached: bool = False) -> tuple[np.ndarray, int]:
        """`(texts, width)` with rows of length 1, and how many of the texts were cut."""
        distinct: dict[str, int] = {}
        rows = [distinct.setdefault(text, len(distinct)) for text in texts]
        waiting, done = list(distinct), 0
        result = np.empty((len(waiting), len(self.probe)), np.float32)
        cut = np.empty(len(waiting), bool)
        shown = len(waiting) > QUIET_TEXTS
        with progress("embedding", len(waiting)) if shown else nullcontext() as report:

            def advance(count: int) -> None:
                nonlocal done
                done += count
                if report:
                    report(done, f"{done:,} texts")

            compute = partial(self._compute, advance=advance)
            for start in range(0, len(waiting), CHUNK_TEXTS):
                done, chunk = start, slice(start, start + CHUNK_TEXTS)
                pieces = tokenize(self.tokenizer, self.contents.reading, waiting[chunk])
                ids, cut[chunk] = pieces.ids, pieces.cut
                result[chunk] = recall(self.identity, ids, compute) if cached else compute(ids)
        return result[rows], int(cut[rows].sum())

    @cached_property
    def probe(self) -> np.ndarray:
        """The embedding of some arbitrary tokens."""
        tokens = min(self.contents.reading.most_tokens, self.contents.reading.skipped + 24)
        ids = np.linspace(0, self.tokenizer.get_vocab_size() - 1, tokens).astype(np.int64)
        return self.embed_batch(ids[None])[0]

    @cached_property
    def identity(self) -> str:
        """A hash of what decides the embedding of tokens.

        The probe stands for the processor and the libraries, which may each round in their own way.
        """
        arrays: Arrays = {"probe": self.probe}
        described = f"{flatten(self.contents, arrays)} {code_hash(Path(__file__))}"
        digest = hashlib.sha256(described.encode())
        for values in arrays.values():
            digest.update(values.data)
        return digest.hexdigest()[:32]

    def _compute(self, ids: list[list[int]], advance: Callable[[int], None]) -> np.ndarray:
        result = np.zeros((len(ids), len(self.probe)), np.float32)

        def run(rows: list[int]) -> int:
            result[rows] = self.embed_batch(np.array([ids[row] for row in rows], np.int64))
            return len(rows)

        batches = self._batches(ids)
        if len(batches) == 1:
            run(batches[0])
            return result
        with ThreadPoolExecutor(self.threads or cores()) as pool:
            for count in pool.map(run, batches):
                advance(count)
        return result

    def _batches(self, ids: list[list[int]]) -> list[list[int]]:
        """Rows of one length, the longest first. A text with no tokens to pool is in none."""
        by_length = defaultdict(list)
        for row, each in enumerate(ids):
            if len(each) > self.contents.reading.skipped:
                by_length[len(each)].append(row)
        batches = []
        for length, rows in sorted(by_length.items(), reverse=True):
            size = max(self.batch_tokens // length, 1)
            batches += [rows[at : at + size] for at in range(0, len(rows), size)]
        return batches


def open_runner(folder: Path, format_1: bool, exact: bool, adapters: Arrays) -> Runner:
    tokenizer, contents = read_contents(folder, format_1)
    with refusing(folder):
        if isinstance(network := contents.network, Transformer):
            tensors = adapted(network.tensors, adapters)
            network = replace(network, tensors=unrounded(tensors) if exact else rounded(tensors))
            contents = replace(contents, network=network)
            forward, batch_tokens = transformer_forward(network), BATCH_TOKENS
        else:  # one text a call, since the graph may round on a scale that a batch shares
            forward, batch_tokens = foreign_forward(network.tobytes()), 1

        def embed_batch(ids: np.ndarray) -> np.ndarray:
            return np.stack([contents.reading.pool(states) for states in forward(ids)])

        runner = Runner(tokenizer, contents, embed_batch, batch_tokens)
        if not np.isfinite(runner.probe).all():
            raise ValueError("its embeddings are not finite numbers.")
    return runner
