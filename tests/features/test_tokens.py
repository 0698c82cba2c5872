import re
import string
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.features import tokens
from newsdesk.features.keys import Index, distinct


def listed(cut):
    strings = cut.strings()
    return [
        [strings[at] for at in cut.ids[a:b]]
        for a, b in zip(cut.starts[:-1], cut.starts[1:], strict=True)
    ]


@given(st.lists(st.text(string.printable + "\0")))
def test_ascii_words_are_those_of_a_regular_expression(texts):
    expected = [re.findall(r"[a-z0-9]+|[^a-z0-9\s\0]", text.lower()) for text in texts]
    assert listed(tokens.words(texts)) == expected


@given(st.lists(st.text(st.characters(exclude_characters="’"))))
def test_chunks_are_those_of_str_split(texts):
    assert listed(tokens.chunks(texts)) == [
        unicodedata.normalize("NFKC", text).split() for text in texts
    ]


@given(st.text())
def test_unicode_forms_give_the_same_words(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert listed(tokens.words([composed])) == listed(tokens.words([decomposed]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ＡＢＣ　１２３", ["abc", "123"]),
        ("Straße don’t", ["strasse", "don", "'", "t"]),
        ("東京のiPhone", ["東", "京", "の", "iphone"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("ok❤️👍", ["ok", "❤", "👍"]),
    ],
)
def test_words_in_other_scripts(text, words):
    assert listed(tokens.words([text])) == [words]


@pytest.mark.parametrize("count", [0, 1, 5000, 300_000])
def test_keys_are_numbered_as_a_dict_would(count):
    random = np.random.default_rng(0)
    pool = random.integers(0, 2**64, count + 1, np.uint64)
    keys = random.choice(pool, count)
    expected = {}
    ids = [expected.setdefault(key, len(expected)) for key in keys.tolist()]
    unique, found = distinct(keys)
    assert (unique.tolist(), found.tolist()) == (list(expected), ids)
    assert Index(unique).find(pool).tolist() == [expected.get(key, -1) for key in pool.tolist()]
