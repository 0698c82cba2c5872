"""The command itself, in real projects."""

import csv
import re
import signal
import subprocess
import time

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.sweep.run import sweep
from tests.projects import environment


def trials_of(project):
    with (project.root / "data/sweeps/ngrams/trials.csv").open() as file:
        return list(csv.DictReader(file))


def test_the_printed_line_reproduces_the_winner_even_from_stale_features(tickets, tmp_path):
    project = tickets.copy(tmp_path / "project")
    project.set("features.tfidf.ngrams.characters", [4])
    project.set("models.ngrams.lr", 0.001)
    space = {
        "lr": {"low": 0.1, "high": 2, "log": True},
        "weight_decay": [0.00001, 5],  # 5 is invalid beside most rates
        "hidden": [[4, 4], [8]],
        "init": ["uniform"],
    }
    project.set("sweep.ngrams", space)
    done = project.run("newsdesk", "sweep", "ngrams", "--trials", "12")
    assert "featurize@tfidf" in done.stderr
    assert "sweeps" not in project.run("git", "status", "--porcelain", "-uall").stdout
    assert (project.root / "data/sweeps/ngrams/chart.png").exists()
    assert any("weight_decay times lr" in trial["reason"] for trial in trials_of(project))

    line = done.stdout.splitlines()[-1]
    assert "+models.ngrams.weight_decay=1e-05" in line
    project.run("sh", "-c", line)
    valid = project.metrics("ngrams")["valid"]
    assert f"valid loss {valid['loss']}, accuracy {valid['accuracy']}. " in done.stdout
    assert valid["loss"] == min(float(each["valid_loss"] or "inf") for each in trials_of(project))


def test_a_sweep_resumes_after_ctrl_c_and_a_kill(tickets, tmp_path, unbroken):
    project = tickets.copy(tmp_path / "project")

    def saved():
        return len(list(project.root.glob("data/sweeps/ngrams/*/trials/0*.json")))

    def interrupt(how):
        wanted = saved() + 5
        with subprocess.Popen(
            ["newsdesk", "sweep", "ngrams", "--trials", "100000"],
            cwd=project.root,
            env=environment(),
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
        ) as process:
            while saved() < wanted and process.poll() is None:
                time.sleep(0.005)
            process.send_signal(how)
            return process.communicate()[1], process.returncode

    said, code = interrupt(signal.SIGINT)
    assert (code, "to resume" in said, "Traceback" in said) == (130, True, False)
    assert "Resuming ngrams" in interrupt(signal.SIGKILL)[0]

    done = project.run("newsdesk", "sweep", "ngrams", "--trials", len(unbroken))
    assert int(re.search(r"Resuming ngrams with (\d+)", done.stderr)[1]) >= 10
    losses = [str(trial.outcome.scores.get("loss", "")) for trial in unbroken]
    assert [trial["valid_loss"] for trial in trials_of(project)] == losses


def test_a_split_with_no_valid_rows_is_refused(tickets, tmp_path):
    project = tickets.copy(tmp_path / "project")
    project.set("split.valid", 0)
    with pytest.raises(NewsdeskError, match=r"Set split\.valid"):
        sweep(project.root, "ngrams", 5)


def test_features_that_cannot_be_made_stop_the_sweep(tickets, tmp_path):
    project = tickets.copy(tmp_path / "project")
    project.set("corpus.source", "gone.csv")
    with pytest.raises(NewsdeskError, match="dvc repro featurize@tfidf"):
        sweep(project.root, "ngrams", 5)


def test_a_misspelt_variant_gets_a_hint(tickets):
    with pytest.raises(NewsdeskError, match="Did you mean ngrams"):
        sweep(tickets.root, "ngram", 5)
