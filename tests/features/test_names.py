import numpy as np
import pytest

from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.names import embed_names
from tests.encoders import tiny_encoder


@pytest.mark.parametrize(
    "names", [(), ("0", "1"), ("b", "t", "é"), ("LABEL_0", "LABEL_1"), ("1 star", "2 star", "-")]
)
def test_names_that_say_nothing_are_not_even_embedded(names):
    assert embed_names(Encoder(folder="missing"), names) is None


def test_names_are_read_as_words_and_centred(tmp_path):
    encoder = Encoder(folder=str(tiny_encoder(tmp_path)))
    found = embed_names(encoder, ("bank_shares", "7", "newDrug", "猫"))
    spoken = encoder.embed(["bank shares", "new Drug", "猫"])
    np.testing.assert_allclose(found[[0, 2, 3]], spoken - spoken.mean(axis=0), atol=1e-6)
    assert not found[1].any()
