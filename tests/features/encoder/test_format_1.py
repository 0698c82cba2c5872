"""format-1/ was exported by newsdesk 0.1.0, and format-1.json has the answers that it gave.

Its encoder's folder asks for a prompt and CLS pooling, which that version did not obey.
"""

from pathlib import Path

import numpy as np

import newsdesk
from newsdesk.files import read_json
from newsdesk.model import export

OLD = Path(__file__).with_name("format-1")


def test_a_format_1_model_keeps_its_answers_and_so_does_its_export(tmp_path):
    expected = read_json(OLD.with_suffix(".json"))
    export.save(newsdesk.load(OLD), tmp_path / "again")
    for folder in (OLD, tmp_path / "again"):
        found = newsdesk.load(folder).predict_proba(list(expected))
        np.testing.assert_allclose(found, list(expected.values()), atol=1e-4)
