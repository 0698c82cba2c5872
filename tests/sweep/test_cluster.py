"""Real `dask scheduler` and `dask worker` processes on loopback, each in a folder of its own."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.sweep.run import sweep
from newsdesk.sweep.search import search
from newsdesk.sweep.trial import ranked
from tests.projects import environment

distributed = pytest.importorskip("distributed", reason="the extra `cluster` is not installed")

from newsdesk.sweep import cluster, remote  # noqa: E402

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        scheduler = self.start("scheduler", "scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.02)
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def start(self, name, *arguments):
        home = self.folder / name
        home.mkdir()
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
            cwd=home,
            env=environment(DASK_TEMPORARY_DIRECTORY=str(home)),
            stderr=subprocess.DEVNULL,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def add_worker(self, name):
        count = len(self.client.nthreads()) + 1
        process = self.start(name, "worker", self.address, "--no-nanny", "--nthreads", "1")
        self.client.wait_for_workers(count, timeout=120)
        return process

    def plugins(self):
        """Each worker's copies of features."""
        names = self.client.run(lambda dask_worker: list(dask_worker.plugins)).values()
        return [[name for name in each if name.startswith("newsdesk")] for each in names]


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:
        yield Dask(tmp_path, stack)


def test_killing_the_worker_that_got_the_features_first_loses_no_trial(dask, plan, data, unbroken):
    first, ended = dask.add_worker("first"), []

    def kill_midway(trial):
        ended.append(trial.number)
        if len(ended) == 10:
            first.kill()

    with cluster.cluster_workers(dask.address, data) as workers:
        dask.add_worker("second")
        assert list(map(len, dask.plugins())) == [1, 1]
        trials = search(plan, data, workers, [], kill_midway)

    assert first.poll() is not None
    assert sorted(ended) == list(range(plan.trials))
    assert trials == [
        replace(each, outcome=replace(each.outcome, remote=True)) for each in unbroken
    ]
    assert dask.plugins() == [[]]


def test_the_command_needs_workers_with_its_own_newsdesk(dask, tickets, data, unbroken):
    def refused(message):
        with (
            pytest.raises(NewsdeskError, match=message),
            cluster.cluster_workers(dask.address, data),
        ):
            pass

    refused("has no workers")
    dask.add_worker("worker")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(remote, "_VERSION", "0.0.0")
        refused(r"worker tcp://127\.0\.0\.1:\d+ has newsdesk .* but this machine has 0\.0\.0")

    dask.client.register_plugin(remote.Features(data), "newsdesk-Client-that-was-killed")
    project = tickets.copy(dask.folder / "project")
    done = project.run("newsdesk", "sweep", "ngrams", "--trials", "12", "--cluster", dask.address)
    assert (
        f"with valid loss {ranked(unbroken[:12], 'loss')[0].outcome.scores['loss']}," in done.stdout
    )
    assert "On this machine" not in done.stdout
    assert dask.plugins() == [[]]


def test_an_address_that_does_not_answer_is_named(data, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with (
            pytest.raises(NewsdeskError, match=f"No Dask scheduler answers at {address}"),
            cluster.cluster_workers(address, data),
        ):
            pass


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:port", "tpc://127.0.0.1:port"])
def test_a_malformed_address_is_refused(data, address):
    with pytest.raises(NewsdeskError, match="HOST:8786"), cluster.cluster_workers(address, data):
        pass


def test_without_dask_the_extra_is_named(tickets, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, cluster.__name__)
    with pytest.raises(NewsdeskError, match=r"\.\[cluster\]"):
        sweep(tickets.root, "ngrams", 5, cluster="unused")
