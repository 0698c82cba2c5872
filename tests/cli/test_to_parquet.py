import io
import json

import pytest
from pyarrow import parquet
from typer.testing import CliRunner

from newsdesk import TextClassifier
from newsdesk.cli import streams
from newsdesk.cli.main import app


def predicted(folder, lines, *options):
    arguments = ["predict", str(folder), *options, "--format=parquet"]
    result = CliRunner().invoke(app, arguments, lines, catch_exceptions=False)
    return parquet.ParquetFile(io.BytesIO(result.stdout_bytes))


@pytest.mark.parametrize("kind", ["words", "numbers", "tags"])
def test_parquet_has_the_values_of_json_lines_even_after_blocks_with_no_answer(
    newsdesk, table, tmp_path, monkeypatch, kind
):
    labels = {
        "words": table["desk"],
        "numbers": list(map(ord, table["desk"])),
        "tags": [[desk, case] for desk, case in zip(table["desk"], table["case"], strict=True)],
    }
    TextClassifier().fit(table["text"], labels[kind]).save(tmp_path)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 16)
    lines = "🙂\n" * 5 + "=Central bank holds rates\nNew film opens\n"
    found = predicted(tmp_path, lines, "--top=2")
    expected = newsdesk("predict", tmp_path, "--top=2", "--format=jsonl", stdin=lines)
    assert found.num_row_groups > 1
    assert found.read().to_pylist() == list(map(json.loads, expected.splitlines()))
    assert predicted(tmp_path, "", "--top=2").schema_arrow == found.schema_arrow


def test_a_regressions_columns_are_numbers(folders):
    schema = predicted(folders["regression"], "", "words=3", "case=title").schema_arrow
    assert list(map(str, schema.types)) == ["string", "string", "double", "double", "string"]
