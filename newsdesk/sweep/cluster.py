"""Trials on an existing Dask cluster. Dask itself runs again what a dead worker had."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress

from newsdesk.errors import NewsdeskError
from newsdesk.sweep.workers import Workers
from newsdesk.training.data import Data

try:
    from distributed import Client, KilledWorker
    from distributed.comm import get_address_host_port

    from newsdesk.sweep import remote
except ImportError:
    raise NewsdeskError(
        "--cluster needs Dask. In newsdesk's checkout, run: pip install '.[cluster]'"
    ) from None

CONNECT_SECONDS = 10.0
NO_WORKER_SECONDS = 120.0
_RESUME = "Run the same command to resume."


@contextmanager
def cluster_workers(address: str, data: Data) -> Iterator[Workers]:
    with _connect(address) as client:
        try:
            threads = sum(client.nthreads().values())
            if not threads:
                raise NewsdeskError(
                    f"The cluster at {address} has no workers. Start one with: "
                    f"dask worker {address}"
                )
            _check_versions(client)
            with _features_on_workers(client, data) as plugin:
                pool, version = client.get_executor(pure=False), remote.version()
                yield Workers(
                    threads,
                    lambda job: pool.submit(remote.trial, plugin, version, job),
                    _watchdog(client, address),
                )
        except KilledWorker:
            raise NewsdeskError(
                "One trial has been on several workers that died, perhaps for lack of memory. "
                f"Give them more, or fewer threads. {_RESUME}"
            ) from None
        except (CancelledError, OSError) as error:
            if getattr(error, "filename", None):  # the local disk, not the network
                raise
            raise NewsdeskError(f"Lost contact with the cluster at {address}. {_RESUME}") from None


def _connect(address: str) -> Client:
    for name in ("distributed", "distributed.client"):  # they log what they also raise
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        # A Client that is given a malformed address hangs when it is closed.
        get_address_host_port(address)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # other libraries' versions; ours is checked below
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise NewsdeskError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that "
            "`dask scheduler` prints, as in tcp://HOST:8786."
        ) from None


def _check_versions(client: Client) -> None:
    """The scheduler needs newsdesk too, since it unpacks each task."""
    found = {
        f"worker {address}": version
        for address, version in client.run(remote.version, on_error="return").items()
        if not isinstance(version, OSError)  # one that has just died
    }
    try:
        found["scheduler"] = client.run_on_scheduler(remote.version)
    except (ImportError, AttributeError) as error:
        found["scheduler"] = error
    for who, version in found.items():
        if version != remote.version():
            raise remote.mismatch(who, version, remote.version())


@contextmanager
def _features_on_workers(client: Client, data: Data) -> Iterator[str]:
    def withdraw(name: str) -> None:
        with suppress(OSError, ValueError, KeyError):  # a worker may be gone, or never have had it
            client.unregister_worker_plugin(name)

    for name in client.run_on_scheduler(remote.abandoned):
        withdraw(name)
    name = remote.PREFIX + client.id
    try:
        client.register_plugin(remote.Features(data), name)
        yield name
    finally:
        if client.status == "running":
            withdraw(name)


def _watchdog(client: Client, address: str) -> Callable[[], None]:
    """Dask would wait for ever on a cluster that has lost all its workers."""
    empty_since: float | None = None

    def check() -> None:
        nonlocal empty_since
        if client.status != "running":
            raise ConnectionError
        if client.nthreads():
            empty_since = None
        elif empty_since is None:
            empty_since = time.monotonic()
            print("The cluster has no workers left. Waiting for one.", file=sys.stderr)
        elif time.monotonic() - empty_since > NO_WORKER_SECONDS:
            raise NewsdeskError(f"The cluster at {address} has lost all its workers. {_RESUME}")

    return check
