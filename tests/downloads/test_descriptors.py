import pytest

from newsdesk.corpus.collect import collect_corpus, collected
from newsdesk.downloads.descriptors import describe
from newsdesk.errors import NewsdeskError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("url: http://me:hunter2@127.0.0.1/a.csv", "holds a password or token"),
        ("url: http://127.0.0.1/a.csv?token=hunter2", "holds a password or token"),
        ("url: [http://me:hunter2@127.0.0.1/a.csv]", "url"),
        ("url: http://me:hunter2@127.0.0.1/a.csv: x", "not valid YAML on line 1"),
        ("urll: http://me:hunter2@127.0.0.1/a.csv", "Did you mean url"),
        ("hub: a/b", "exactly one of: url"),
    ],
)
def test_a_bad_descriptor_is_refused_without_showing_its_secret(tmp_path, content, message):
    (tmp_path / "source.yaml").write_text(content)
    with pytest.raises(NewsdeskError, match=message) as raised:
        describe(str(tmp_path / "source.yaml"), "corpus")
    assert "hunter2" not in str(raised.value)


def test_a_url_in_params_points_to_descriptors():
    with pytest.raises(NewsdeskError, match=r"data/sources/vectors\.yaml"):
        describe("http://127.0.0.1/vectors.gz", "vectors")


def test_a_folder_gives_ready_made_parts(tmp_path):
    for name in ("train.csv", "test.csv.gz", "notes.md"):
        (tmp_path / name).write_text(name)
    collect_corpus(str(tmp_path), tmp_path / "out")
    assert {part: path.read_text() for part, path in collected(tmp_path / "out").items()} == {
        "train": "train.csv",
        "test": "test.csv.gz",
    }
