from dataclasses import replace

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.sweep.space import Space
from newsdesk.sweep.state import open_state, state_key


def test_saved_trials_come_back_except_a_damaged_one(tmp_path, unbroken):
    with open_state(tmp_path, "a", "key", ["a"]) as state:
        for trial in unbroken:
            state.save(trial)
    next(tmp_path.rglob("00000.json")).write_text('{"number": 0, "poi')
    with open_state(tmp_path, "a", "key", ["a"]) as state:
        assert state.trials() == unbroken[1:]


def test_old_sweeps_are_neither_resumed_nor_kept(tmp_path, unbroken):
    for name in ("a", "b", "removed"):
        with open_state(tmp_path, name, "old", ["a", "b", "removed"]) as state:
            state.save(unbroken[0])
    with open_state(tmp_path, "a", "new", ["a", "b"]) as state:
        assert state.trials() == []
    assert [path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.json")] == ["b"]


def test_a_variant_has_one_sweep_at_a_time(tmp_path):
    with (
        open_state(tmp_path, "a", "key", ["a"]),
        pytest.raises(NewsdeskError, match="Another sweep of a"),
        open_state(tmp_path, "a", "other", ["a"]),
    ):
        pass


def test_the_key_follows_everything_but_the_number_of_trials(plan, data, variant, monkeypatch):
    relabelled = replace(data, train=replace(data.train, targets=data.train.targets[::-1]))
    keys = [
        state_key(plan, data, b"features"),
        state_key(plan, data, b"other features"),
        state_key(plan, relabelled, b"features"),
        state_key(replace(plan, seed=1), data, b"features"),
    ]
    other_variant = replace(plan.space, variant=replace(variant, seed=1))
    for space in (other_variant, Space(variant, {"lr": (1.0,)})):
        keys.append(state_key(replace(plan, space=space), data, b"features"))
    assert state_key(replace(plan, trials=999), data, b"features") == keys[0]
    monkeypatch.setattr("newsdesk.sweep.state.code_hash", lambda _: "other code")
    keys.append(state_key(plan, data, b"features"))
    assert len(set(keys)) == len(keys)
