import gzip
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.errors import NewsdeskError
from newsdesk.features.vectors import binary
from newsdesk.features.vectors.convert import convert
from tests.vectors import as_binary, as_text

WORDS = ["the", "Café", "##th", "New_York", "日本"]
VALUES = np.random.default_rng(0).standard_normal((5, 3)).astype(np.float32)
BINARY, TEXT = as_binary(WORDS, VALUES), as_text(WORDS, VALUES)


@pytest.fixture
def read(tmp_path):
    def run(content):
        (tmp_path / "vectors").write_bytes(content)
        return convert(tmp_path / "vectors", tmp_path / "store")

    return run


def looked_up(store, words):
    rows = store.find(words)
    assert (rows >= 0).all()
    return store.take(rows)


def test_the_real_sample_reads_as_gensim_reads_it(shared, tmp_path):
    from gensim.models import KeyedVectors

    path = shared / "vectors/GoogleNews-sample-44k.bin.gz"
    expected = KeyedVectors.load_word2vec_format(str(path), binary=True)
    assert np.array_equal(
        looked_up(convert(path, tmp_path / "store"), expected.index_to_key), expected.vectors
    )


@pytest.mark.parametrize("form", [{"binary": True}, {}, {"write_header": False}])
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_what_gensim_writes_is_read_back(tmp_path, form, suffix):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, VALUES)
    vectors.save_word2vec_format(str(tmp_path / f"vectors{suffix}"), **form)
    assert np.array_equal(
        looked_up(convert(tmp_path / f"vectors{suffix}", tmp_path / "store"), WORDS), VALUES
    )


@pytest.mark.parametrize(
    "content",
    [
        as_binary(WORDS, VALUES, end=b"\n"),
        TEXT.replace(b"\n", b" \r\n"),
        b"\xef\xbb\xbf" + TEXT + b"\n\n",
        TEXT.partition(b"\n")[2].rstrip(),
        as_binary([*WORDS, "the"], np.vstack([VALUES, VALUES[1]])),
        as_binary([b"cut\xe6\x97", *WORDS], np.vstack([VALUES[1], VALUES])),
        as_text([b"cut\xe6\x97", *WORDS], np.vstack([VALUES[1], VALUES])),
    ],
    ids=[
        "newline after each",
        "CRLF",
        "mark and blank lines",
        "no header",
        "repeated word",
        "cut character",
        "cut character in text",
    ],
)
def test_files_as_tools_write_them_give_the_same_vectors(read, content):
    assert np.array_equal(looked_up(read(content), WORDS), VALUES)


def test_a_word_may_hold_spaces_in_a_text_file(read):
    words = ["at home", ". . .", "route 66", "1", "2.5"]
    assert np.array_equal(
        looked_up(read(as_text(words, VALUES).partition(b"\n")[2]), words), VALUES
    )


@pytest.mark.parametrize("kept_bits", [0xFFFFFFFF, 0xFFFF0000])
def test_a_word_may_hold_spaces_in_a_binary_file(read, kept_bits):
    words = ["New York", "a b", "in the", "at home again", "to be", "plain", "route 66", "last one"]
    values = np.random.default_rng(0).standard_normal((8, 50)).astype(np.float32)
    values.view(np.uint32)[:] &= kept_bits
    assert np.array_equal(looked_up(read(as_binary(words, values)), words), values)


def test_a_zip_of_one_file_is_read_in_place(tmp_path):
    with zipfile.ZipFile(tmp_path / "vectors.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../../outside.vec", TEXT)
    assert np.array_equal(
        looked_up(convert(tmp_path / "vectors.zip", tmp_path / "store"), WORDS), VALUES
    )
    assert not (tmp_path.parent.parent / "outside.vec").exists()


@given(st.integers(1, 64), st.integers(0, 5))
def test_blocks_may_end_anywhere_and_the_store_widens_only_when_it_must(
    tmp_path_factory, size, narrow
):
    values, folder = VALUES.copy(), tmp_path_factory.mktemp("blocks")
    values.view(np.uint32)[:narrow] &= 0xFFFF0000
    (folder / "vectors").write_bytes(as_binary(WORDS, values, end=b"\n" * (size % 2)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(binary, "BLOCK_BYTES", size)
        store = convert(folder / "vectors", folder / "store")
    assert np.array_equal(looked_up(store, WORDS), values)
    assert store.values.itemsize == (2 if narrow == 5 else 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<!DOCTYPE html><html>Not found</html>", "an HTML page"),
        (gzip.compress(b"<html>Quota exceeded</html>"), "an HTML page"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 16\n",
            "a Git LFS pointer",
        ),
        (b"", "not word vectors"),
        (BINARY.partition(b"\n")[2], "not word vectors"),
        (BINARY[:-5], "ends after 4 of the 5"),
        (gzip.compress(BINARY)[:-9], "cut off or damaged"),
        (b"19000000" + BINARY[1:], "ends after 5 of the 19,000,000"),
        (b"999999999999 300\n", "The limits are"),
        (b"4" + BINARY[1:], "holds more than the 4"),
        (b"1 3\n" + b"x" * 20_000, "runs past 10,000 bytes"),
        (as_binary(WORDS, np.where(VALUES[3, 1] == VALUES, np.nan, VALUES)), "vector 4 holds NaN"),
        (b"2 2\na 0.5 0.5\nb nan 0.5\n", r"vector 2 \('b'\)"),
        (b"3 2\na 0.5 0.5\nb 0.5\nc 0.5 0.5\n", r"vector 2 \('b'\) is not 2 finite"),
        (b"a 0.5 0.5\nb 0.5 0.5 0.5\n", "vector 2"),
        (b"a 0.5 0.5\rb 0.5 0.5\r", "vector 1"),
        (b"3 2\na 0.5 0.5\n", "cut off: it holds 1 vectors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(read, tmp_path, content, cause):
    with pytest.raises(NewsdeskError, match=cause):
        read(content)
    assert [path.name for path in tmp_path.iterdir()] == ["vectors"]


def test_the_truncated_real_file_is_refused(shared, tmp_path):
    with pytest.raises(NewsdeskError, match=r"cut off: it ends after 8\d\d of the 3,000,000"):
        convert(shared / "vectors/GoogleNews-first-1000000-bytes.bin", tmp_path / "store")
    assert not list(tmp_path.iterdir())
