"""Input past a limit is refused within a cap on memory and processor time."""

import gzip
import shlex

import pytest

from newsdesk import limits
from tests.projects import run

CONVERT = """
import pathlib
from newsdesk.errors import without_traceback
from newsdesk.features.vectors.convert import convert
with without_traceback():
    convert(pathlib.Path("input"), pathlib.Path("store"))
"""
INIT = ["newsdesk", "init", "project", "--data", "input", "--text", "text", "--label", "label"]


def sparse_file(path):
    with path.open("wb") as file:
        file.write(b"text,label\n")
        file.truncate(limits.TABLE_BYTES + 1)


def bomb(path):
    path.write_bytes(gzip.compress(b"text,label\n") + gzip.compress(b"a,b\n" * 2**22) * 300)


CASES = {
    "table": (sparse_file, INIT),
    "unpacked table": (bomb, INIT),
    "text": (
        lambda path: path.write_text(f"text,label\n{'x' * limits.TEXT_CHARACTERS}x,a\n"),
        INIT,
    ),
    "columns": (
        lambda path: path.write_text(
            ",".join(["text", "label", *map("c{}".format, range(limits.COLUMNS))]) + "\n"
        ),
        INIT,
    ),
    "classes": (
        lambda path: path.write_text(
            "text,label\n" + "".join(f"t,c{at // 2}\n" for at in range(2 * limits.CLASSES + 2))
        ),
        INIT,
    ),
    "vectors": (
        lambda path: path.write_text(f"{limits.VECTOR_WORDS + 1} 300\n"),
        ["python", "-c", CONVERT],
    ),
    "dimensions": (
        lambda path: path.write_text(f"1 {limits.VECTOR_DIMENSIONS + 1}\n"),
        ["python", "-c", CONVERT],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_past_a_limit_the_refusal_is_cheap(tmp_path, case):
    write, command = CASES[case]
    write(tmp_path / "input")
    capped = f"ulimit -v 1000000; ulimit -t 30; {shlex.join(command)}"
    refused = run("sh", "-c", capped, cwd=tmp_path, check=False, OPENBLAS_NUM_THREADS="1")
    assert refused.stderr.startswith("error: ")
    assert "limit" in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["input"]
