import pytest

from newsdesk.errors import NewsdeskError
from tests.fuzz.driver import TARGETS, never_refused, run


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_input_is_read_or_refused_without_a_crash(target):
    done, accepted = run(target, cases=400, seed=1)
    assert 20 < accepted < done - 20  # the mutations reach both outcomes


@pytest.mark.parametrize(
    ("error", "reported"), [(ValueError, ValueError), (NewsdeskError, AssertionError)]
)
def test_a_crash_or_a_late_refusal_fails_the_run_and_names_its_case(monkeypatch, error, reported):
    def case(*_):
        with never_refused():
            raise error("planted")

    monkeypatch.setattr("tests.fuzz.vectors.case", case)
    with pytest.raises(reported, match="vectors: seed 7, case 0"):
        run("vectors", cases=1, seed=7)
