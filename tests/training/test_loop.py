import numpy as np
import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.settings.training import Training
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.examples import prepare
from newsdesk.training.learner import schedule
from tests.problems import assert_same_weights, problem

# Random labels: valid loss soon gets worse.
OVERFITS = {"dense": 30, "rows": 40, "lr": 0.3, "epochs": 12, "init": "normal"}


def stop_after(last):
    def on_epoch(number, _):
        if number == last:
            raise KeyboardInterrupt

    return on_epoch


def names(folder):
    return sorted(path.stem for path in folder.rglob("*.safetensors"))


def test_the_model_is_the_best_epoch_on_valid_or_else_the_last():
    task = problem(**OVERFITS)
    best, run = task.train(15)
    assert run.chosen == 1 + np.argmin([epoch.valid_loss for epoch in run.curves]) < 12
    assert_same_weights(best, task.train(15, epochs=run.chosen, select="last")[0])
    assert task.train(15, select="last")[1].chosen == task.train(0)[1].chosen == 12


def test_training_stops_when_patience_runs_out_and_only_with_valid_rows():
    task = problem(**OVERFITS, patience=2)
    _, run = task.train(15)
    assert len(run.curves) == run.chosen + 2
    assert len(task.train(0)[1].curves) == 12


def test_the_seed_decides_the_row_order():
    task = problem(init="zeros")
    assert_same_weights(task.train()[0], task.train()[0])
    assert not np.array_equal(task.train()[0]["weight0"], task.train(seed=1)[0]["weight0"])


@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"schedule": "cosine", "weight_decay": 0.01},
        {"optimizer": "adam"},
        {"momentum": 0.5},
        {"patience": 3},
    ],
)
@pytest.mark.parametrize("last", [1, 4])
def test_an_interrupted_run_goes_on_to_the_same_bytes(tmp_path, chosen, last):
    task, seen = problem(**OVERFITS, sparse=True, **chosen), []
    with pytest.raises(KeyboardInterrupt):
        task.train(15, Checkpoints(tmp_path, "key", 1), stop_after(last))
    resumed, run = task.train(
        15, Checkpoints(tmp_path, "key", 1), lambda number, _: seen.append(number)
    )
    undisturbed, expected = task.train(15, Checkpoints(tmp_path / "other", "key", 1))
    assert seen == list(range(last + 1, len(expected.curves) + 1))
    assert run == expected
    assert_same_weights(resumed, undisturbed)


@pytest.mark.parametrize("harm", ["another key", "torn file"])
def test_a_foreign_or_torn_checkpoint_is_deleted_and_never_resumed(tmp_path, harm):
    with pytest.raises(KeyboardInterrupt):
        problem().train(0, Checkpoints(tmp_path, "key", 1), stop_after(2))
    if harm == "torn file":
        [path] = tmp_path.rglob("*.safetensors")
        path.write_bytes(path.read_bytes()[:-4])
    assert Checkpoints(tmp_path, "key" if harm == "torn file" else "other", 1).latest() is None
    assert names(tmp_path) == []


@pytest.mark.parametrize(
    ("keep", "epochs"),
    [(0, []), (1, [12]), (3, [10, 11, 12]), (99, range(1, 13)), ("all", range(1, 13))],
)
def test_the_setting_says_how_many_checkpoints_are_kept(tmp_path, keep, epochs):
    checkpoints = Checkpoints(tmp_path / "resume", "key", keep)
    problem(**OVERFITS).train(15, checkpoints)
    assert len(names(tmp_path / "resume")) <= max(len(epochs), 1) + 1
    checkpoints.publish(tmp_path / "kept")
    checkpoints.discard()
    assert names(tmp_path) == [f"epoch-{epoch:04}" for epoch in epochs]


@pytest.mark.parametrize("engine", ["fused", "torch"])
@pytest.mark.parametrize(
    "chosen",
    [
        {"lr": 1e6},
        {"lr": 1e38, "loss": "hinge"},
        {"lr": 50.0, "loss": "mse", "hidden": (8,)},
        {"lr": 1e9, "epochs": 1, "batch_size": 24},
    ],
)
def test_divergence_is_an_error_that_names_the_rate(engine, chosen):
    with pytest.raises(NewsdeskError, match=r"diverged.*train\.lr"):
        problem(engine=engine, **chosen).train()


def test_schedules_fall_from_the_rate_toward_zero():
    def rates(kind):
        return np.concatenate(
            [
                schedule(Training(lr=2, epochs=2, batch_size=2, schedule=kind), epoch, 3)
                for epoch in (0, 1)
            ]
        )

    assert rates("constant").tolist() == [2, 2, 2, 2]
    assert rates("linear").tolist() == [2, 1.5, 1, 0.5]
    assert rates("cosine") == pytest.approx([2, 1 + 0.5**0.5, 1, 1 - 0.5**0.5])


def test_class_weights_are_those_of_scikit_learn_or_the_users_own():
    from sklearn.utils.class_weight import compute_sample_weight

    task = problem()
    labels = task.data.targets[:, 0]
    balanced = prepare(task.data, task.task, Training(class_weights="balanced")).weights
    assert balanced == pytest.approx(compute_sample_weight("balanced", labels))
    own = prepare(task.data, task.task, Training(class_weights={"1": 5})).weights
    assert own[labels == 1][0] / own[labels == 0][0] == pytest.approx(5)
    with pytest.raises(NewsdeskError, match="not a class"):
        prepare(task.data, task.task, Training(class_weights={"spam": 5}))
