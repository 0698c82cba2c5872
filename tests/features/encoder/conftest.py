import pytest

from tests.encoders import tiny_encoder


@pytest.fixture
def tiny(tmp_path):
    return tiny_encoder(tmp_path / "tiny")
