import pytest

from tests.fuzz.driver import TARGETS, run


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_input_is_read_or_refused_without_a_crash(target):
    done, accepted = run(target, cases=400, seed=1)
    assert done == 400
    assert accepted > 20
