"""The mutation loop. A target's `case` may raise NewsdeskError; anything else is a crash."""

import random
import tempfile
import time
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from newsdesk.errors import NewsdeskError

TARGETS = ("tables", "vectors", "models", "params", "texts")
TOKENS = [
    *(bytes([byte]) for byte in b'"\t\n\r,;| \0\\{}[]:.-+e%$()019\x81\xe9\xff'),
    *(word.encode() for word in ["\ufeff", "__label__", "sep=", "text", "\\ud83d", "null", "あ"]),
]


def mutate(content, rng):
    data = bytearray(content)
    for _ in range(rng.choice([0, 1, 1, 2, 4, 12])):
        at, span = rng.randrange(len(data) + 1), rng.choice([1, 1, 2, 8, 64])
        match rng.randrange(6):
            case 0 | 1:
                data[at:at] = rng.choice(TOKENS) * rng.choice([1, 1, 1, 2, 50])
            case 2:
                data[at : at + 1] = rng.randbytes(1)
            case 3:
                del data[at : at + span]
            case 4:
                data[at:at] = data[rng.randrange(len(data) + 1) :][:span]
            case 5:
                data = data[:at] if rng.random() < 0.5 else data[at:]
    return bytes(data)


def change_a_value(data, values, rng):
    """Replace or delete one value somewhere in nested dicts and lists."""
    while True:
        key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
        if not (isinstance(data[key], dict | list) and data[key]) or rng.random() < 0.2:
            break
        data = data[key]
    if rng.random() < 0.2:
        del data[key]
    else:
        data[key] = rng.choice(values)


@contextmanager
def never_refused():
    """Around steps that must work on whatever was accepted, where `run` would pass a refusal."""
    try:
        yield
    except NewsdeskError as error:
        raise AssertionError(f"refused after it was accepted: {error}") from error


def run(target, seconds=None, cases=None, seed=0):
    """Try cases until either bound is reached. Returns how many were tried, and accepted."""
    case, start, done, accepted = import_module(f"tests.fuzz.{target}").case, time.monotonic(), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        while done != cases and (seconds is None or time.monotonic() - start < seconds):
            try:
                with suppress(NewsdeskError):
                    case(random.Random(f"{seed} {done}"), Path(folder))
                    accepted += 1
            except Exception as error:
                error.add_note(f"{target}: seed {seed}, case {done}")
                raise
            done += 1
    return done, accepted
